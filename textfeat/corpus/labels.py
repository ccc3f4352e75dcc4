"""Names that differ only in how they were typed."""

import logging
import unicodedata
from collections import Counter

from textfeat.corpus.listing import first_few

log = logging.getLogger(__name__)

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def fold_name(name: str) -> str:
    """Equal for `Poe`, `poe` and `Poe `, and for Толстой typed on any system."""
    plain = unicodedata.normalize("NFKC", name).translate(_INVISIBLE)
    return " ".join(plain.casefold().replace("ё", "е").split())


def merge_spellings(names: list[str], kind: str, source: str) -> list[str]:
    return respelled(names, usual_spellings(Counter(names), kind, source))


def usual_spellings(counts: Counter[str], kind: str, source: str) -> dict[str, str]:
    """The names that change if each gets its commonest spelling, or the first among equals."""
    spellings: dict[str, list[str]] = {}
    for name, _ in counts.most_common():
        spellings.setdefault(fold_name(name), []).append(name)
    merged = [" = ".join(map(repr, same)) for key, same in spellings.items() if key and same[1:]]
    if merged:
        log.warning("%s: merged spellings of a %s: %s.", source, kind, first_few(merged, 5, "; "))
    return first_spellings(counts, {})


def first_spellings(counts: Counter[str], known: dict[str, str]) -> dict[str, str]:
    """The same changes, where `known` has, and gains, the spellings that are already in use."""
    changes = {}
    for name, _ in counts.most_common():
        key = fold_name(name)
        if key not in known:
            known[key] = unicodedata.normalize("NFC", " ".join(name.split())) if key else ""
        if known[key] != name:
            changes[name] = known[key]
    return changes


def respelled(names: list[str], changes: dict[str, str]) -> list[str]:
    return list(map(changes.get, names, names)) if changes else names

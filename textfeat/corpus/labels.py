"""Names that differ only in how they were typed."""

import logging
import unicodedata
from collections import Counter

log = logging.getLogger(__name__)

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def fold_name(name: str) -> str:
    """Equal for `Poe`, `poe` and `Poe `, and for Толстой typed on any system."""
    plain = unicodedata.normalize("NFKC", name).translate(_INVISIBLE)
    return " ".join(plain.casefold().replace("ё", "е").split())


def merge_spellings(names: list[str], kind: str, source: str) -> list[str]:
    """Give each name its commonest spelling, or the first among equals."""
    spellings: dict[str, list[str]] = {}
    for name, _ in Counter(names).most_common():
        spellings.setdefault(fold_name(name), []).append(name)
    usual = {
        name: unicodedata.normalize("NFC", " ".join(same[0].split())) if key else ""
        for key, same in spellings.items()
        for name in same
    }
    merged = [" = ".join(map(repr, same)) for key, same in spellings.items() if key and same[1:]]
    if merged:
        more = f" and {len(merged) - 5:,} more" if merged[5:] else ""
        log.warning(
            "%s: merged spellings of a %s: %s%s.", source, kind, "; ".join(merged[:5]), more
        )
    if all(name == spelling for name, spelling in usual.items()):
        return names
    return [usual[name] for name in names]

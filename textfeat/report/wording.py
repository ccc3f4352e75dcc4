"""Numbers and names as they stand in a sentence."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePath

from rich.cells import cell_len, set_cell_size

from textfeat.store.tables import printable

_NOT_IN_XML = dict.fromkeys([0xFFFE, 0xFFFF], "\ufffd")


def percent(share: float) -> str:
    """Rounding never makes a thing certain or impossible."""
    if 0.99 < share < 1:
        return "99%" if share < 0.995 else ">99%"
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def probability(value: float) -> str:
    """A model is never certain, even where its arithmetic gives 0 or 1."""
    return percent(min(max(value, 1e-9), 1 - 1e-9))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    stem = re.sub("ry$", "rie", noun).removesuffix("is")
    return stem + ("es" if stem.endswith(("s", "ch", "sh")) else "s")


def series(names: Sequence[str], most: int = 6) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def short(name: str, width: int = 40) -> str:
    """At most `width` letters wide. The end stays too, as it often tells two names apart."""
    name = printable(name).translate(_NOT_IN_XML)
    if cell_len(name) <= width and len(name) <= 2 * width:
        return name
    return f"{_start(name, width * 2 // 3)}…{_start(name[::-1], width // 3 - 1)[::-1]}"


def text_names(ids: Sequence[str], groups: Sequence[str] | None) -> list[str]:
    """An id that is only a number tells a reader less than the text's work does."""
    sizes = Counter(groups or ())

    def named(id: str, group: str) -> str:
        if not id.isdecimal():
            return id
        if not group or group.isdecimal():
            return f"Text {id}"
        return group if sizes[group] == 1 else f"{group} ({id})"

    return list(map(named, ids, groups or [""] * len(ids)))


def source_name(name: str, sources: Sequence[Path] = ()) -> str:
    """A page is for sharing, so it names a file without the folders that it lies in.

    A corpus of several inputs is named after its first. The others are among the files read.
    """
    if not (several := re.fullmatch(r"(.+) and ([\d,]+) more", name)):
        return PurePath(name).name or name
    first, more = Path(several[1]), int(several[2].replace(",", ""))
    others = [own.name for own in sources if not own.absolute().is_relative_to(first.absolute())]
    if len(others) != more or more > 2:
        others = [counted(more, "other input")]
    return series([source_name(several[1]), *others])


def method(name: str) -> str:
    """An evaluation's, which may name the test corpus."""
    return re.sub(r"(?<=^test on ).+", lambda corpus: source_name(corpus[0]), name)


def _start(name: str, width: int) -> str:
    return set_cell_size(name[:width], width).strip()

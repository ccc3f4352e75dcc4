"""Names in a message."""

from collections.abc import Iterable, Sequence


def first_few(names: Sequence[str], most: int, between: str = ", ") -> str:
    return between.join(names[:most]) + and_more(len(names) - most)


def and_more(count: int) -> str:
    return f" and {count:,} more" if count > 0 else ""


def listing(names: Iterable[str], most: int = 40) -> str:
    """For cells, which may be empty or be whole texts."""
    return first_few([name if len(name) <= 40 else name[:39] + "…" for name in names if name], most)

"""Keeping a spreadsheet from running a CSV cell as a formula, and undoing that."""

import re

RISKY_STARTS = r"-=+@\t\r"
# Apostrophes that are already there get one more, so that the escape can always be undone.
_RISKY = re.compile(rf"(?![-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\Z)'*[{RISKY_STARTS}]", re.ASCII)


def escape(cell: str) -> str:
    return "'" + cell if _RISKY.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _RISKY.match(cell, 1) else cell

"""Keeping a spreadsheet from running a CSV cell as a formula, and undoing that."""

import re

# Apostrophes that are already there get one more, so that the escape can always be undone.
_RISKY = re.compile(r"(?![-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\Z)'*[-=+@\t\r]", re.ASCII)


def escape(cell: str) -> str:
    return "'" + cell if _RISKY.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _RISKY.match(cell, 1) else cell

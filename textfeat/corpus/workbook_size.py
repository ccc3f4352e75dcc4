"""How much room a workbook will take, known before the parser asks for it.

The parser holds each sheet as a full rectangle, with a copy of a shared text in every cell that
uses it, and ends the process when memory runs out.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from zipfile import ZipFile

from textfeat.corpus import limits
from textfeat.errors import InputError

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>]*+(?<!/)>')
_SHARED_CELL = re.compile(rb' t="s"[^>]*+><(?:\w+:)?v>(\d+)')


def check_extent(archive: ZipFile, name: str) -> None:
    sizes = _shared_text_sizes(archive)
    copied = 0
    for part in archive.namelist():
        height = width = 0
        for block in _blocks(archive, part) if "worksheets/" in part else ():
            filled = _FILLED_CELL.findall(block)
            height = max([height, *(int(row) for _, row in filled)])
            width = max([width, *map(_column_number, {column for column, _ in filled})])
            copied += sum(sizes.get(int(text), 0) for text in _SHARED_CELL.findall(block))
            limits.check_office(copied, name)
            if height * width > limits.SHEET_CELLS:
                raise InputError(
                    f"{name} has a sheet that reaches {height:,} rows by {width:,} columns, over "
                    f"the limit of {limits.SHEET_CELLS:,} cells. Delete stray cells, or save it "
                    "as CSV."
                )


def _blocks(archive: ZipFile, part: str) -> Iterator[bytes]:
    """Reading a part to its end also tests its checksum, and so the size that it declares."""
    with archive.open(part) as stream:
        while block := stream.read(limits.MB):
            yield block


def _shared_text_sizes(archive: ZipFile) -> dict[int, int]:
    parts = [part for part in archive.namelist() if part.lower().endswith("sharedstrings.xml")]
    xml = b"".join(block for part in parts for block in _blocks(archive, part))
    starts = (match.start() for match in re.finditer(rb"<(?:\w+:)?si\b|\Z", xml))
    # Short texts weigh no more than the cells that hold them.
    return {at: end - start for at, (start, end) in enumerate(pairwise(starts)) if end - start > 99}


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))

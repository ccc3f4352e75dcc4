"""How large an input may be. A small packed file must not be able to fill the memory."""

import sys

from textfeat.errors import InputError

MB = 2**20
WHOLE = sys.maxsize  # As the size of a part: all is read at once, within the limit on unpacking.
DOCUMENT_BYTES = 256 * MB
UNPACKED_BYTES = 1024 * MB
OFFICE_BYTES = 512 * MB
SHEET_CELLS = 20_000_000
EXCEL_CELL_CHARACTERS = 32_767


def check_size(size: int, limit: int, subject: str, fix: str) -> None:
    if size > limit:
        raise InputError(f"{subject} is over the limit of {limit // MB:,} MB. {fix}")


def check_document(size: int, subject: str) -> None:
    check_size(size, DOCUMENT_BYTES, subject, "Split it into several documents.")


def check_office(size: int, name: str) -> None:
    fix = "Split it, or save it as CSV or plain text."
    check_size(size, OFFICE_BYTES, f"{name}, once unpacked,", fix)

"""Excel workbooks."""

import io
import logging
from typing import Any

from textfeat.corpus import limits
from textfeat.corpus.columns import HEADER_ROWS, find_header, note_titles, roles_named
from textfeat.corpus.files import open_office
from textfeat.corpus.listing import listing
from textfeat.corpus.options import Options
from textfeat.corpus.table import Table, as_text
from textfeat.corpus.workbook_size import check_extent
from textfeat.errors import InputError

log = logging.getLogger(__name__)


def read_workbook(data: bytes, name: str, options: Options) -> Table:
    from python_calamine import CalamineWorkbook

    if data.startswith(b"PK"):
        check_extent(open_office(data, name), name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheet = _pick_sheet(book, name, options)
    if len(book.sheet_names) > 1:
        name = f"{name}, sheet {sheet.name}"
    rows = sheet.to_python(skip_empty_area=False)
    top = _top_rows(sheet)
    if not top:
        raise InputError(f"{name} holds no texts.")
    at = find_header(top, options)
    note_titles(name, sum(map(any, top[:at])))
    _fill_merged(rows, sheet.merged_cell_ranges or [], at)
    _note_cut_cells(rows, name)
    header = [cell.strip() for cell in top[at]]
    table = Table(name, header, lambda i: [as_text(row[i]) for row in rows[at + 1 :]])
    return table.without_empty_rows()


def _top_rows(sheet: Any) -> list[list[str]]:
    count = HEADER_ROWS + (sheet.start[0] if sheet.start else 0)
    return [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False, nrows=count)]


def _pick_sheet(book: Any, name: str, options: Options) -> Any:
    """The sheet that was named, or the only visible one with a text column."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if options.sheet is not None:
        for title in book.sheet_names:
            if title.strip().casefold() == options.sheet.strip().casefold():
                return book.get_sheet_by_name(title, load_merged_cells=True)
        found = listing(book.sheet_names)
        raise InputError(f"{name} has no sheet {options.sheet!r} for --sheet (found: {found}).")
    sheets = [
        book.get_sheet_by_name(about.name, load_merged_cells=True)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    tables = [sheet for sheet in sheets if _has_texts(_top_rows(sheet), options)]
    if len(tables) > 1:
        found = listing(sheet.name for sheet in tables)
        raise InputError(f"{name} has texts on several sheets ({found}). Name one with --sheet.")
    return max(tables or sheets, key=lambda sheet: sheet.height)


def _has_texts(top: list[list[str]], options: Options) -> bool:
    return len(top) > 1 and "text" in roles_named(top[find_header(top, options)], options)


def _fill_merged(rows: list[list[Any]], merged: list[Any], header: int) -> None:
    """An author merged down several rows is stored in the first alone, but belongs to all."""
    for (first, column), (last, _) in merged:
        if header < first < len(rows) and column < len(rows[first]):
            for row in rows[first + 1 : last + 1]:
                # A row that is otherwise empty only makes room for a tall cell.
                if any(cell != "" for cell in row):
                    row[column] = rows[first][column]


def _note_cut_cells(rows: list[list[Any]], name: str) -> None:
    full = limits.EXCEL_CELL_CHARACTERS
    cut = [
        str(number)
        for number, row in enumerate(rows, 1)
        if any(isinstance(cell, str) and len(cell) == full for cell in row)
    ]
    if cut:
        log.warning(
            "%s, row %s: a cell has exactly %s characters, so Excel has probably cut it. "
            "Keep long texts in a CSV or as a folder of files.",
            *(name, listing(cut, 5), f"{full:,}"),
        )

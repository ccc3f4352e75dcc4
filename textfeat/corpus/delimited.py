"""CSV, TSV and their kin: where the header is, and what separates the cells."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, takewhile

from textfeat.corpus import limits
from textfeat.corpus.cells import split_cells, strings, written_rows
from textfeat.corpus.columns import HEADER_ROWS, find_header, note_titles, roles_named
from textfeat.corpus.formulas import unescape
from textfeat.corpus.layout import Layout
from textfeat.corpus.lines import after_lines, plain_lines
from textfeat.corpus.options import Options
from textfeat.corpus.pieces import Source
from textfeat.corpus.quoting import QUOTED_CELL, Dialect, has_whole_rows
from textfeat.corpus.table import Table
from textfeat.corpus.text_files import Chunk, LongRowError, Text, TextRows
from textfeat.errors import InputError

_SEPARATORS = b",;\t|"
_HEAD = limits.MB // 4
_UNUSED = b"\x1f"  # Stands in for the separator in a table of one column.


@dataclass(frozen=True)
class DelimitedRows(TextRows):
    dialect: Dialect
    header: list[str]
    repeated: list[int]  # the columns of labels and groups
    first: bool  # and so begins with the header

    def table(self) -> Table:
        dialect, name = self.dialect, self.chunk.name
        data = dialect.unpadded(self.chunk.read())
        place = partial(self.chunk.place_in, data)
        dialect.check_quotes(data, place)
        columns = split_cells(data, dialect, len(self.header), name, place, self.repeated)
        table = Table(
            name, self.header, lambda i: strings(columns[i][int(self.first) :]), escaped=True
        )
        if len(self.header) == 1:
            return table
        table = table.without_empty_rows()
        if (spilled := _first_spilled_row(table)) is not None:
            rows = written_rows(data, dialect.separator, quoted=dialect.quoted)
            empty = rb'"\s*"(?!")|' if dialect.quoted else b""
            blank = re.compile(rb"(?:%s[\s%s])*+" % (empty, re.escape(dialect.separator)))
            filled = (row for row in rows if not blank.fullmatch(row[0]))
            raise InputError(
                f"{place(next(islice(filled, spilled + self.first, None)).start())}: a cell lies "
                "beyond the last named column. Put quotes around a cell that holds "
                f"{dialect.separator.decode()!r}, or give that column a name in the header."
            )
        return table


def open_delimited(text: Text, options: Options, size: int, *, tabs: bool = False) -> Source:
    """`tabs` says that the file's name promises a TSV."""
    name, head = text.name, plain_lines(text.head)[:_HEAD]
    separators = options.separator.encode() if options.separator else _SEPARATORS
    may_quote = options.quoted is not False
    top = list(islice(written_rows(head, separators, quoted=may_quote), HEADER_ROWS))
    if not any(row[0].strip() for row in top):
        raise InputError(f"{name} holds no texts.")
    at = find_header([_split(row[0], separators) for row in top], options)
    note_titles(name, sum(bool(row[0].strip(separators + b" ")) for row in top[:at]))
    start, header = top[at].start(), top[at][0]
    titles = head.count(b"\n", 0, start)
    chunks = partial(text.chunks, size, skip=after_lines(text.head, titles))

    bare = re.sub(QUOTED_CELL, b"", header) if may_quote else header
    if options.separator:
        separator = separators
    else:
        separator = _separator(header, bare, name) or (b"\t" if tabs else _UNUSED)
    padded = 0 < bare.count(separator) == bare.count(separator + b" ")
    dialect = Dialect(separator, may_quote, padded)
    head = dialect.unpadded(head[start:])
    if options.quoted is None and separator == b"\t" and not head.startswith(b'"'):
        tab_count = head.partition(b"\n")[0].count(b"\t")
        dialect = replace(dialect, quoted=_is_quoted_tsv(chunks, dialect, tab_count))

    first = next(written_rows(head, separator, quoted=dialect.quoted))[0] + b"\n"
    header_chunk = Chunk(name, first, len(first), lines_before=titles)
    place = partial(header_chunk.place_in, first)
    dialect.check_quotes(header_chunk.read(), place)
    columns = split_cells(first, dialect, bare.count(separator) + 1, name, place)
    names = [unescape("".join(column.to_pylist()).strip()) for column in columns]

    def pieces(layout: Layout) -> Iterator[DelimitedRows]:
        repeated = [at for role, at in layout.roles.items() if role in ("label", "group")]
        for number, chunk in enumerate(chunks(dialect.last_row_end)):
            yield DelimitedRows(chunk, dialect, names, repeated, first=not number)

    return Source(Table(name, names, lambda _: []), pieces)


def starts_with_header(head: bytes, options: Options) -> bool:
    """Whether a .txt file is a table, as Excel's "Unicode text" is."""
    first = plain_lines(head[:_HEAD]).partition(b"\n")[0]
    roles = roles_named(_split(first, _SEPARATORS), options)
    return "text" in roles and (len(roles) > 1 or b"\t" in first.strip())


def _is_quoted_tsv(chunks: Callable[..., Iterator[Chunk]], dialect: Dialect, tabs: int) -> bool:
    """Spreadsheets quote the cells of a TSV and most other programs do not."""
    if all(dialect.is_tidy(dialect.unpadded(chunk.read())) for chunk in chunks()):
        return True
    # Two stray quotes can pair up across lines, but then each line is still a whole row.
    if tabs and all(has_whole_rows(chunk.read(), tabs) for chunk in chunks()):
        return False
    with suppress(LongRowError):
        rows = (dialect.unpadded(chunk.read()) for chunk in chunks(dialect.last_row_end))
        return all(dialect.misplaced_quote(data) is None for data in rows)
    return False


def _first_spilled_row(table: Table) -> int | None:
    """Excel pads the header when it saves a file in which unquoted commas have split a text."""
    unnamed = takewhile(lambda at: not table.header[at], reversed(range(len(table.header))))
    cells = (cell for column in unnamed for cell in enumerate(table.cells(column)))
    return min((row for row, cell in cells if cell.strip()), default=None)


def _split(row: bytes, separators: bytes) -> list[str]:
    """A rough split at every possible separator, good enough to recognize a header."""
    cells = re.findall(rb" *%s|[^%s]+" % (QUOTED_CELL, re.escape(separators)), row)
    return [cell.strip(b'" ').decode(errors="ignore") for cell in cells]


def _separator(header: bytes, bare: bytes, name: str) -> bytes:
    """Only the header has a say, since prose and decimal commas mislead."""
    present = [chr(mark) for mark in _SEPARATORS if mark in bare]
    if len(present) < 2:
        return "".join(present).encode()
    from clevercsv import Detector

    dialect = Detector().detect(header.decode(errors="ignore"), delimiters=present)
    if dialect is None or not dialect.delimiter:
        marks = " or ".join(map(repr, present))
        raise InputError(f"{name}: the header could be split at {marks}. Name the --separator.")
    return dialect.delimiter.encode()

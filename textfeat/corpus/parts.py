"""A run of a corpus's rows that can be read alone, in any thread or process."""

import pickle
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from textfeat.corpus import limits
from textfeat.corpus.files import reading
from textfeat.corpus.kinds import read_values
from textfeat.corpus.layout import Layout
from textfeat.corpus.listing import listing
from textfeat.corpus.options import Options
from textfeat.corpus.pieces import Piece
from textfeat.corpus.tallies import SHOWN_EMPTY, Cells, Tally
from textfeat.corpus.text_files import TextRows
from textfeat.corpus.values import Values, with_table
from textfeat.corpus.where import select_rows
from textfeat.steps import Column


@dataclass(frozen=True)
class Batch:
    """The rows of a part that --where keeps. `settle` takes the tallies, and names the `cells`."""

    texts: list[str]
    cells: Cells
    tally: Tally


class Selection(NamedTuple):
    """A batch before its table columns are understood."""

    batch: Batch
    named: dict[str, list[str]]
    typed: bool


class Share(NamedTuple):
    """What one input gives to a part."""

    piece: Piece
    layout: Layout
    files: tuple[Path, ...]  # All of an input's files go with its first piece.


@dataclass(frozen=True)
class Part:
    name: str  # of the whole corpus
    size: int
    options: Options
    shares: tuple[Share, ...]
    values: Values | None = None  # where its table columns were read with those of other parts
    spool: Path | None = None

    @property
    def sources(self) -> tuple[Path, ...]:
        """The files that no earlier part has named."""
        return tuple(file for share in self._loaded().shares for file in share.files)

    def spooled(self, path: Path) -> "Part":
        """If it carries its rows, a small part that finds them in the scratch file `path`."""
        if not self.values and not any(share.piece.carried for share in self.shares):
            return self
        with path.open("wb") as file:
            pickle.dump(self, file, pickle.HIGHEST_PROTOCOL)
        return replace(self, shares=(), values=None, spool=path.absolute())

    def _loaded(self) -> "Part":
        if self.spool is None:
            return self
        with reading(str(self.spool), "a part of a corpus"):
            part: Part = pickle.loads(self.spool.read_bytes())
        return part

    def read(self) -> Batch:
        part = self._loaded()
        return part.finish(part.select())

    def finish(self, selection: Selection) -> Batch:
        batch, values, options = selection.batch, self.values, self.options
        if values is None and (options.columns or options.texts[1:]):
            values = table_values([selection], options.columns) if options.columns else Values()
        if values is None:
            return batch
        if options.texts:
            values = values.with_texts({name: selection.named[name] for name in options.texts})
        return replace(batch, texts=with_table(batch.texts, values))

    def select(self) -> Selection:
        with reading(self.name, "a readable table"):
            tables = [(share.piece.table(), share.layout) for share in self.shares]
            own_texts = [layout.texts(table) for table, layout in tables]

            def column(positions: list[int | None]) -> list[str]:
                return _joined(
                    [""] * len(own) if at is None else table.names(at)
                    for (table, _), own, at in zip(tables, own_texts, positions, strict=True)
                )

            filled = [layout for (_, layout), own in zip(tables, own_texts, strict=True) if own]
            roles = {
                role: column([layout.roles.get(role) for _, layout in tables])
                for role in ("id", "label", "group")
                if any(role in layout.roles for layout in filled)
            }
            named = {
                name: column([layout.named[name] for _, layout in tables])
                for name in tables[0][1].named
            }
        texts = _joined(own_texts)
        tally = Tally(self.name, len(texts))
        for name, encoding in (pair for table, _ in tables for pair in table.encodings.items()):
            tally.count_files(encoding, name, 1)
        rows: Sequence[int] = range(len(texts))
        if self.options.where:
            rows, tally.searches = select_rows(named, tables[0][1].named, self.options.where)
            texts = [texts[row] for row in rows]
            roles, named = (
                {name: [cells[row] for row in rows] for name, cells in columns.items()}
                for columns in (roles, named)
            )
        ids = list(map(str.strip, roles.pop("id"))) if "id" in roles else None
        tally.kept = len(texts)
        tally.spellings = {role: Counter(names) for role, names in roles.items()}
        batch = Batch(texts, Cells(rows, ids, roles.get("label"), roles.get("group")), tally)
        # Plain text cannot hold a longer text than itself.
        is_plain = all(isinstance(share.piece, TextRows) for share in self.shares)
        if self.size > limits.DOCUMENT_BYTES or not is_plain:
            limits.check_document(max(map(len, texts), default=0), f"A text of {self.name}")
        if not self.options.profile:  # Profiles are checked once they are pooled.
            _count_empty(batch)
        return Selection(batch, named, all(table.typed for table, _ in tables))


def table_values(selections: Sequence[Selection], columns: Sequence[Column]) -> Values:
    """The table columns of a whole corpus, whose kinds and spellings every cell has a say in."""

    def cells_of(name: str) -> list[str]:
        return _joined(selection.named[name] for selection in selections)

    def place(at: int) -> str:
        before = 0
        for selection in selections:
            cells, tally = selection.batch.cells, selection.batch.tally
            if at < tally.kept:
                break
            at, before = at - tally.kept, before + tally.rows
        row, id = f"{before + cells.rows[at] + 1}", cells.ids[at] if cells.ids else ""
        return f"{tally.name}, data row {row}" + f" (id {listing([id])})" * (id not in ("", row))

    with reading(selections[0].batch.tally.name, "a readable table"):
        return read_values(columns, cells_of, place, all(each.typed for each in selections))


def _joined(lists: Iterable[list[str]]) -> list[str]:
    first, *others = lists
    return list(chain(first, *others)) if others else first


def _count_empty(batch: Batch) -> None:
    texts, cells, tally = batch.texts, batch.cells, batch.tally
    if not all(map(str.lstrip, texts)):
        empty = [at for at, text in enumerate(texts) if not text.strip()]
        tally.empty = len(empty)
        tally.first_empty = [
            (cells.rows[at], cells.ids[at] if cells.ids else "") for at in empty[:SHOWN_EMPTY]
        ]

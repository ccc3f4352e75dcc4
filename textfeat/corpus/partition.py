"""Splitting an input into parts. Whatever their size, they join into the same corpus."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise
from operator import add
from typing import Any

from textfeat.corpus.corpus import Corpus
from textfeat.corpus.files import reading
from textfeat.corpus.inputs import open_sources
from textfeat.corpus.keywords import parse_options
from textfeat.corpus.labels import merge_spellings
from textfeat.corpus.layout import Layout, lay_out
from textfeat.corpus.limits import WHOLE
from textfeat.corpus.options import Options
from textfeat.corpus.parts import Batch, Part, Share, table_values
from textfeat.corpus.pieces import Source, cut_table
from textfeat.corpus.profiles import profiles
from textfeat.corpus.table import Table
from textfeat.corpus.tallies import settle
from textfeat.corpus.values import Rows, table_of
from textfeat.errors import UsageError

log = logging.getLogger(__name__)


def split_corpus(source: Any, size: int, **keywords: Any) -> Iterator[Part]:
    """At least one part, each of whole rows and about `size` bytes, in input order.

    The `keywords` are those of `read_corpus`. A part may turn out to have no rows.
    """
    if not isinstance(size, int) or size < 1:
        raise UsageError(f"The size of a part is a whole number of bytes above 0, not {size!r}.")
    options = parse_options(**keywords)
    return _pooled(source, size, options) if options.profile else _split(source, size, options)


def join_parts(parts: Iterable[Part]) -> Corpus:
    """The corpus that was split."""
    read = [(part.read(), part.sources) for part in parts]
    corpus = _joined([batch for batch, _ in read])
    return replace(corpus, sources=tuple(file for _, files in read for file in files))


def _split(source: Any, size: int, options: Options) -> Iterator[Part]:
    name, sources = open_sources(source, options, size)
    with reading(name, "a readable table"):
        inputs: Iterable[tuple[Source, Layout]] = (
            (s, lay_out(s.top, options, s.tables())) for s in sources
        )
        if size == WHOLE or not options.columns:
            yield from _packed(inputs, name, size, options)
            return
        # A first pass reads the table columns, and keeps nothing of the texts.
        inputs, selections = list(inputs), []
        for part in _packed(inputs, name, size, options):
            batch, named, _ = selection = part.select()
            named = {key: named[key] for key in inputs[0][1].features}
            batch = Batch([], batch.cells._replace(labels=None, groups=None), batch.tally)
            selections.append(selection._replace(batch=batch, named=named))
        values = table_values(selections, options.columns)
        ends = pairwise(accumulate((each.batch.tally.kept for each in selections), initial=0))
        del selections
        for part, rows in zip(_packed(inputs, name, size, options), ends, strict=True):
            yield replace(part, values=values.take(slice(*rows)))


def _packed(
    inputs: Iterable[tuple[Source, Layout]], name: str, size: int, options: Options
) -> Iterator[Part]:
    """Small pieces, as of several small files, share a part."""
    shares: list[Share] = []
    total = 0
    for source, layout in inputs:
        for number, piece in enumerate(source.pieces(layout)):
            if shares and total + piece.size > size:
                yield Part(name, total, options, tuple(shares))
                shares, total = [], 0
            shares.append(Share(piece, layout, () if number else source.files))
            total += piece.size
    yield Part(name, total, options, tuple(shares))


def _pooled(source: Any, size: int, options: Options) -> Iterator[Part]:
    """Any row may belong to any profile, so the input is read whole, pooled and cut anew."""
    [whole], column = _split(source, WHOLE, options), str(options.profile)
    selection = whole.select()
    corpus = _joined([whole.finish(selection)])
    keys = merge_spellings(selection.named[column], "profile", whole.name)
    corpus = profiles(corpus, keys, column)
    log.info(f"{whole.name}: --profile pools {len(keys):,} rows into {len(corpus):,}.")
    roles = {"text": corpus.texts, "id": corpus.ids, "label": corpus.labels, "group": corpus.groups}
    columns = {role: list(cells) for role, cells in roles.items() if cells}
    table = Table.made_up(whole.name, columns)
    layout, start, files = lay_out(table, Options()), 0, whole.sources
    for piece in cut_table(table, layout.columns, size):
        stop = start + len(piece.rows.cells(0))
        texts = corpus.texts[start:stop]
        values = texts.table if isinstance(texts, Rows) else None
        yield Part(whole.name, piece.size, Options(), (Share(piece, layout, files),), values)
        start, files = stop, ()


def _joined(batches: list[Batch]) -> Corpus:
    namings = settle([batch.tally for batch in batches])
    names = [naming(batch.cells) for naming, batch in zip(namings, batches, strict=True)]
    name = batches[0].tally.name
    if len(batches) == 1:
        return Corpus(batches[0].texts, *names[0], name)
    ids, labels, groups = (
        [cell for own in c for cell in own or ()] for c in zip(*names, strict=True)
    )
    texts = [text for batch in batches for text in batch.texts]
    if isinstance(batches[0].texts, Rows):
        texts = Rows(texts, reduce(add, (table_of(batch.texts) for batch in batches)))
    return Corpus(texts, ids, labels or None, groups or None, name)

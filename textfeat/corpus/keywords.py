"""From the keywords of `read_corpus` to checked options."""

from collections.abc import Sequence
from typing import Any

from textfeat.corpus.columns import fold
from textfeat.corpus.decoding import check_encoding
from textfeat.corpus.formats import FORMATS
from textfeat.corpus.listing import listing
from textfeat.corpus.options import Options
from textfeat.corpus.where import parse_where
from textfeat.errors import UsageError, unknown_name
from textfeat.steps import Columns, parse_columns

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


def parse_options(
    text: str | Sequence[str] | None = None,
    columns: Columns = None,
    where: Sequence[str] = (),
    separator: str | None = None,
    **others: Any,
) -> Options:
    texts = (text,) if isinstance(text, str) else tuple(text or ())
    if len(set(map(fold, texts))) < len(texts):
        raise UsageError(f"--text names one column twice: {listing(texts)}.")
    named, conditions = tuple(parse_columns(columns)), tuple(parse_where(where))
    options = Options(texts, named, conditions, separator=_separator(separator), **others)
    check_encoding(options.encoding)
    if options.format is not None and options.format not in FORMATS:
        raise unknown_name("--format", options.format, FORMATS)
    return options


def _separator(written: str | None) -> str | None:
    if written is None:
        return None
    mark = _SEPARATOR_NAMES.get(written.lower(), written)
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise UsageError(f"--separator takes one ASCII character or 'tab', not {written!r}.")
    return mark

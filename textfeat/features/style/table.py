"""Style measures as a table to read, with missing values left missing."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from textfeat.corpus import Corpus
from textfeat.engine.compiled import Array
from textfeat.engine.threads import running
from textfeat.engine.tokenizer import Tokenizer
from textfeat.features.options import WordList, make_settings
from textfeat.features.style import measure_style, style_names
from textfeat.features.style.schema import COUNTS
from textfeat.features.texts import as_texts


def style_table(
    texts: Corpus | Iterable[str],
    style: str = "full",
    *,
    lang: str = "auto",
    user_dict: WordList = None,
    simplify: bool = False,
    n_jobs: int | None = None,
) -> Any:
    """A pandas DataFrame with a row for each text, and NaN where a measure is missing.

    A Corpus also gives the columns `id`, and `label` and `group` where it has them.
    """
    import pandas as pd

    with running(n_jobs):
        columns = style_columns(texts, style, lang=lang, user_dict=user_dict, simplify=simplify)
    return pd.DataFrame(columns)


def style_columns(
    texts: Corpus | Iterable[str], style: str, **token_options: Any
) -> dict[str, Sequence[str] | Array]:
    """The columns of `style_table`, as `write_table` takes them."""
    settings = make_settings(ngram=None, style=style, **token_options)
    columns: dict[str, Sequence[str] | Array] = {}
    if isinstance(texts, Corpus):
        known = {"id": texts.ids, "label": texts.labels, "group": texts.groups}
        columns |= {name: cells for name, cells in known.items() if cells is not None}
        texts = texts.texts
    texts = as_texts(texts)
    values = measure_style(texts, Tokenizer(texts, settings.tokens, gaps=True), style)
    columns |= zip(style_names(style), values.T, strict=True)
    for count in columns.keys() & COUNTS:
        columns[count] = np.asarray(columns[count], np.int64)
    return columns

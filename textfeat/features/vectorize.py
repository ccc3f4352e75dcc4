"""Tokens of a text, and features of a corpus."""

from collections.abc import Iterable, Mapping
from typing import Any, overload

from textfeat.corpus import Corpus
from textfeat.corpus.values import table_of, with_columns, with_table
from textfeat.engine.tokenizer import Tokenizer
from textfeat.errors import UsageError, require_type, unknown_name
from textfeat.features.fitting import needs_labels
from textfeat.features.options import chosen_table, flag, make_settings
from textfeat.features.space import Features, FeatureSpace
from textfeat.features.texts import as_texts
from textfeat.settings import TOKEN_OPTIONS, Settings


@overload
def tokenize(text: str, **options: Any) -> list[str]: ...
@overload
def tokenize(text: Iterable[str], **options: Any) -> list[list[str]]: ...
def tokenize(text: str | Iterable[str], **options: Any) -> list[str] | list[list[str]]:
    """The tokens of a text, or of each of many, which is much faster than one at a time."""
    if isinstance(text, str):
        return tokenize([text], **options)[0]
    for name in options.keys() - set(TOKEN_OPTIONS):
        raise unknown_name("option", name, TOKEN_OPTIONS)
    return Tokenizer(as_texts(text), make_settings(**options).tokens).words().lists()


def vectorize(
    corpus: Corpus, *, like: Features | None = None, seed: int = 0, **options: Any
) -> Features:
    """The corpus's features: by these token and feature options, or in the columns of `like`."""
    require_type(corpus, (Corpus,), "use read_corpus, or TfidfVectorizer for a list of texts")
    if like is None:
        table = chosen_table(table_of(corpus.texts), options)
        settings = settings_for(None, options | {"columns": table.columns})
        space, counted = FeatureSpace.fit(with_table(corpus.texts, table), settings)
        space = space.shaped(counted, seed)
    else:
        columns, space = settings_for(like, options).columns, like.space
        counted = space.counter.count(with_columns(corpus.texts, columns))
    return Features(space, counted, space.weigh(counted), corpus.ids, corpus.labels, corpus.groups)


def settings_for(like: Features | None, options: Mapping[str, Any]) -> Settings:
    """Those of `like`, or else these options, none of which may look at labels."""
    if like is not None:
        require_type(like, (Features,), "load opens a feature file")
        for option in map(flag, options):
            raise UsageError(f"{option} does not go with --like, which brings its own settings.")
        return like.settings
    settings = make_settings(**options)
    if settings.select and not settings.select.startswith("variance"):
        raise needs_labels(f"--select {settings.select}")
    for column in settings.columns:
        if column.arguments("target"):
            raise needs_labels(f"--with {column.name}:target")
    return settings

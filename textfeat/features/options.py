"""Settings from options as users give them: word lists may be files."""

import logging
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeGuard

from textfeat.corpus import read_text
from textfeat.corpus.values import Values, key_of
from textfeat.engine.characters import KINDS
from textfeat.engine.ragged import Ragged
from textfeat.engine.scan import scan
from textfeat.engine.terms import term_rule
from textfeat.errors import InputError, UsageError
from textfeat.languages import chinese
from textfeat.settings import STOP_LISTS, Settings
from textfeat.steps import parse_columns

WordList = str | PathLike[str] | Iterable[str] | None


def make_settings(**options: Any) -> Settings:
    """`Settings.of`, with the word lists read and the language's abilities checked."""
    stop_words = options.get("stop_words")
    if _is_path(stop_words) and stop_words not in STOP_LISTS:
        if not Path(stop_words).exists():
            raise InputError(
                f"--stop-words {stop_words}: no such file. NLTK's list is called nltk."
            )
        text = read_text(stop_words)
        words = (text.lower() if options.get("lowercase", True) else text).split()
        options["stop_words"] = sorted({word.strip(",;") or word for word in words})
    elif stop_words is not None and not isinstance(stop_words, str):
        options["stop_words"] = sorted(stop_words)
    user_dict = options.get("user_dict")
    lines = read_text(user_dict).splitlines() if _is_path(user_dict) else user_dict
    options["user_dict"] = [] if lines is None else list(lines)
    settings = Settings.of(**options)
    term_rule(settings.tokens)
    if settings.tokens.user_dict and settings.tokens.normalizes:
        _notice_unreachable(settings.tokens.user_dict)
    return settings


def chosen_table(table: Values, options: Mapping[str, Any]) -> Values:
    """The table columns that the `columns` option names, or else all that were read."""
    if options.get("columns") is None:
        return table.only(table.columns)
    read = {key_of(column): column.spelling for column in table.columns}
    chosen = table.only(parse_columns(options["columns"]))
    columns = []
    for column in chosen.columns:
        spelling = read.get(key_of(column), ())
        if late := [step for step in column.spelling if step not in spelling]:
            raise UsageError(f"{column.name}: {late[0]} is for reading. Give it to read_corpus.")
        columns.append(column._replace(steps=tuple(dict.fromkeys(column.steps + spelling))))
    return chosen.only(columns)


def parse_memory(written: str | int) -> int:
    """Bytes, from 2G, 1.5 GB, 500MiB and the like. A K is 1,024."""
    match = re.fullmatch(r"(\d+(?:[.,]\d{1,2})?) *(?:([kmgt])i?)?b?", str(written).strip().lower())
    size = match and float(match[1].replace(",", ".")) * 1024 ** " kmgt".index(match[2] or " ")
    if not match or not size or (size < 2**20 and not match[2]):
        raise UsageError(f"--memory {written}: give a size with its unit, such as 2G or 800M.")
    return int(size)


def flag(option: str) -> str:
    """An option's name on the command line."""
    return "--with" if option == "columns" else f"--{option.replace('_', '-')}"


def _is_path(source: object) -> TypeGuard[str | PathLike[str]]:
    return isinstance(source, str | PathLike)


def _notice_unreachable(user_dict: tuple[str, ...]) -> None:
    words = [word for word, _ in chinese.entries(user_dict)]
    pieces = scan(Ragged.of_strings(words), KINDS, gaps=True).ids.lengths
    if split := [word for word, count in zip(words, pieces, strict=True) if count > 1]:
        logging.getLogger(__name__).warning(
            f"{len(split):,} user words, such as {split[0]}, hold a space or a mark. "
            "The default tokenizer splits there."
        )

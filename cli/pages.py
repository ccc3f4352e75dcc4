"""Saving a page with the command that made it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource
from textfeat.cli.config import ADDED, merged

if TYPE_CHECKING:
    from textfeat.report import Page

# These change nothing on a page, and the same result must give the same bytes.
_UNSAID = {"--output", "--report", "--save", "--study", "--jobs", "--quiet", "--json", "--config"}
_WORD_LISTS = ("stop_words", "user_dict")


def save_page(page: "Page", path: Path) -> None:
    """Options from --config are spelled out, and files are named without their folders."""
    context = click.get_current_context()
    words = [word for own in context.command.params for word in _words(context, own)]
    line = f"Made by: textfeat {context.info_name} {' '.join(words)}".rstrip()
    if context.params.get("where"):
        line += " (rows that do not pass --where were left out)"
    page.with_origin(line).save(path)


def _words(context: click.Context, parameter: click.Parameter) -> Iterator[str]:
    from textfeat.report.wording import series

    name, added = str(parameter.name), context.meta.get(ADDED, {})
    value: Any = context.params.get(name)
    if _UNSAID.intersection(parameter.opts):
        return
    if name in added:
        value = merged(added[name], value or ())
    elif context.get_parameter_source(name) is ParameterSource.DEFAULT or value is None:
        return
    items: Any = value if parameter.multiple or parameter.nargs == -1 else [value]
    if isinstance(parameter.type, click.Path):
        items = map(_file_name, items)
    if isinstance(parameter, click.Argument):
        files = list(map(_quoted, items))
        yield from files if len(files) <= 6 else [series(files)]
    elif isinstance(value, bool):
        yield from parameter.opts[:1] if value else parameter.secondary_opts
    else:
        yield from (f"{parameter.opts[0]} {_quoted(_spelled(item))}" for item in items)


def _spelled(value: Any) -> str:
    """Much as it was typed."""
    match value:
        case (int(low), int(high)):
            return f"{low}-{high}" if low != high else str(low)
        case (str(name), str(values)):
            if name.lower().replace("-", "_") in _WORD_LISTS:
                values = ",".join(own and _file_name(own) for own in values.split(","))
            return f"{name}={values}"
    return str(value)


def _file_name(path: str | Path) -> str:
    return Path(path).name or "."


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w.,:=+-]+", word) else f"'{word}'"

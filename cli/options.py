"""Options that several commands share, declared once.

Each group reaches the command as one dictionary, with only the options that were given.
"""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from textfeat.cli.config import ADDED, merged
from textfeat.cli.config import config_option as config_option
from textfeat.cli.terminal import speaking

from textfeat.settings import REDUCTIONS, SCALES, SELECTIONS, STYLES, TOKENIZERS, WEIGHTS

Command = Callable[..., None]
Given = dict[str, Any]

PATH = click.Path(path_type=Path, readable=False)
WORD_LIST = click.Path(readable=False)  # kept a string, since it may be the name of a list


def choice(names: tuple[str, ...]) -> Any:
    return click.Choice(names, case_sensitive=False)


def orders(written: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})(?:\s*[-–,:]\s*(\d{1,9}))?", written.strip())):
        raise ValueError(f"{written!r} is not an order such as 2, or a range such as 1-2.")
    return int(match[1]), int(match[2] or match[1])


def frequency(written: str) -> int | float:
    """A whole number is a number of texts, and one with a decimal point a share of them."""
    try:
        return int(written) if written.isdecimal() else float(written)
    except ValueError:
        raise ValueError(f"{written!r} is not a number of texts, or a share such as 0.5.") from None


def upper_frequency(written: str) -> int | float:
    if repr(value := frequency(written)) == "1":
        raise ValueError(
            "1 could mean one text or all of them. Write 1.0 for all, a share such as 0.9, "
            "or a number of texts from 2 up."
        )
    return value


def group(name: str, *options: click.Option) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**values: Any) -> None:
            context = click.get_current_context()
            source = context.get_parameter_source
            own = {option.name: values.pop(option.name) for option in options if option.name}
            given = {k: v for k, v in own.items() if source(k) is not ParameterSource.DEFAULT}
            added = context.meta.get(ADDED, {})
            given |= {k: merged(added[k], own[k]) for k in own if k in added}
            command(**values, **{name: given})

        declared = [*getattr(command, "__click_params__", ()), *reversed(options)]
        gathered.__click_params__ = declared  # type: ignore[attr-defined]
        return gathered

    return decorate


def option(names: str, help: str, metavar: str | None = None, **more: Any) -> click.Option:
    """An option that takes a value if it has a metavar or a type, and is a flag otherwise."""
    is_flag = not metavar and "type" not in more
    return click.Option(names.split(), help=help, metavar=metavar, is_flag=is_flag or None, **more)


reading_options = group(
    "reading",
    option(
        "--text",
        "The column of texts; several are joined. Usual names are found unaided.",
        "COLUMN",
        multiple=True,
    ),
    option("--label", "The column of authors or other labels, or none.", "COLUMN"),
    option("--group", "The column that tells which work a row is from, or none.", "COLUMN"),
    option("--id", "The column of row names, or none.", "COLUMN"),
    option("--where", "Only the rows with COLUMN=VALUE or COLUMN!=VALUE.", "TEST", multiple=True),
    option("--profile", "Pool the rows that share a value of this column into one.", "COLUMN"),
    option("--encoding", "Such as utf-8, cp1251 or gbk. Default: detected.", "NAME"),
    option("--format", "Such as csv or jsonl, where the file's ending does not say.", "NAME"),
    option("--separator", "Between a CSV's cells. Default: detected.", "CHARACTER"),
    option("--quoted/--unquoted", "Whether a CSV's cells may be in quotes.", default=None),
    option("--sheet", "The sheet of a workbook.", "NAME"),
)

language_option = option(
    "--lang", "en, zh, ru, or auto: each word by its script (default).", "CODE"
)
user_dict_option = option(
    "--user-dict", "Chinese words to keep whole, one a line.", "FILE", type=WORD_LIST
)
simplify_option = option("--simplify", "Convert Traditional Chinese to Simplified.")

token_options = group(
    "tokens",
    language_option,
    option("--tokenizer", "How text is split into words.", type=choice(TOKENIZERS)),
    option("--token-pattern", "A regular expression that matches a word.", "REGEX"),
    option("--lowercase/--keep-case", "Letters are lowered by default.", default=None),
    option(
        "--stop-words", "Drop NLTK's stop words, or those in a file.", "nltk|FILE", type=WORD_LIST
    ),
    option("--lemma", "Reduce Russian words to their lemmas."),
    option("--stem", "Reduce English and Russian words to their stems."),
    user_dict_option,
    simplify_option,
    option("--punctuation", "Count marks as tokens."),
)

feature_options = group(
    "features",
    option("--ngram", "Word n-grams, such as 1-2. Default: 1.", "N[-M]", type=orders),
    option("--char-ngram", "Character n-grams: alone, or with --ngram.", "N[-M]", type=orders),
    option("--weight", "Default: tfidf.", type=choice(WEIGHTS)),
    option("--style", "Add columns of style measures.", type=choice(STYLES)),
    option("--min-df", "Drop what is in fewer texts: a number or a share.", "N", type=frequency),
    option("--max-df", "Drop what is in more texts.", "N", type=upper_frequency),
    option("--min-count", "Drop what occurs less often in all.", "N", type=int),
    option("--max-features", "Keep only the most frequent.", "N", type=int),
    option("--hash", "Hash n-grams into N columns, with no vocabulary.", "N", type=int),
    option("--scale", "Scale each text feature from 0 to 1.", type=choice(SCALES)),
    option("--select", f"Keep the best text features by {', '.join(SELECTIONS)}.", "METHOD[:N]"),
    option("--reduce", f"Reduce the text features by {', '.join(REDUCTIONS)}.", "METHOD[:N]"),
    option(
        "--with columns",
        "Also use this table column: number, category, tags, date or words. Steps go in --config.",
        "COLUMN[:KIND]",
        type=click.UNPROCESSED,
        multiple=True,
    ),
)

explain_option = click.option(
    "--explain", is_flag=True, help="Add the words and phrases that decided each prediction."
)


def page_path(context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and not context.resilient_parsing:
        from textfeat.report.page import check_page_path

        check_page_path(path)
    return path


report_option = click.option(
    "--report", type=PATH, metavar="HTML", callback=page_path, help="Also write a page to share."
)
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="For all that is random."
)


def running_options(command: Command) -> Command:
    """Applies --jobs and --quiet, and passes --json on as `as_json`."""

    @click.option("--jobs", type=int, metavar="N", help="Threads to use. Default: all cores.")
    @click.option("--quiet", "-q", is_flag=True, help="No progress and no notices.")
    @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    @wraps(command)
    def run(jobs: int | None, quiet: bool, **values: Any) -> None:
        from textfeat.engine.threads import running

        with speaking(quiet) as progress, running(jobs, progress):
            command(**values)

    return run

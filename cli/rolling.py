"""textfeat rolling"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from textfeat.cli import options
from textfeat.cli.files import check_outputs, read_texts
from textfeat.cli.options import PATH, Given
from textfeat.cli.pages import save_page
from textfeat.cli.results import as_table
from textfeat.cli.terminal import say, say_json, say_table

from textfeat.errors import UsageError

if TYPE_CHECKING:
    from textfeat.stylometry.changes import Changes
    from textfeat.stylometry.rolling import Attribution

_MOST_STRETCHES = 50


@click.command("rolling")
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option(
    "--using", type=PATH, metavar="MODEL", help="Give each author's probability along the text."
)
@click.option(
    "--window", type=int, metavar="N", help="Characters in a window. Default: by the text's length."
)
@click.option("-o", "--output", type=PATH, help="Write a table with a row for each window.")
@options.report_option
@options.reading_options
@options.token_options
@options.config_option
@options.seed_option
@options.running_options
def command(
    corpus: tuple[Path, ...],
    using: Path | None,
    window: int | None,
    output: Path | None,
    report: Path | None,
    reading: Given,
    tokens: Given,
    seed: int,
    as_json: bool,
) -> None:
    """Find where the style, or the likeliest author, changes in a long text.

    The corpus's rows are read as one text, in order.
    """
    from textfeat.store.saved import load_model
    from textfeat.store.tables import check_table_path, write_table
    from textfeat.stylometry.changes import Changes, style_changes
    from textfeat.stylometry.rolling import rolling

    if using and (tokens or seed):
        option = next(iter(tokens), "seed").replace("_", "-")
        option = "keep-case" if option == "lowercase" and not tokens[option] else option
        raise UsageError(f"--{option} does not go with --using: the model has its own settings.")
    check_outputs([output, report], [using, *corpus], tokens)
    check_table_path(output)
    model = load_model(using) if using else None
    text = read_texts(corpus, reading)
    result = (
        rolling(text, model, window=window)
        if model
        else style_changes(text, window=window, seed=seed, **tokens)
    )
    if output:
        write_table(as_table([_flat(asdict(each)) for each in result.windows]), output)
    if report:
        from textfeat.report import rolling_page

        save_page(rolling_page(result, text), report)
    if as_json:
        say_json(asdict(result))
        return
    say(
        f"Text: {result.length:,} characters, in {len(result.windows):,} windows "
        f"of about {result.window:,}",
        "",
    )
    if isinstance(result, Changes):
        _say_changes(result)
    else:
        _say_stretches(result)
    say(*(f"Wrote {path}." for path in (output, report) if path))


def _flat(window: dict[str, Any]) -> dict[str, Any]:
    probabilities = window.pop("probabilities", {})
    return window | {f"p_{name}": value for name, value in probabilities.items()}


def _say_changes(result: "Changes") -> None:
    from textfeat.stylometry.changes import HEADLINES

    rows = [
        [
            f"in {change.id}" if change.offset else f"between {change.previous_id} and {change.id}",
            change.position,
            f"{change.position / result.length:.0%}",
            change.size,
            change.score,
            change.p_value,
            " ".join(change.more),
            " ".join(change.less),
        ]
        for change in result.changes
    ]
    header = ["Change", "Character", "At", "Size", "Score", "p-value", "More after", "Less after"]
    say(f"{HEADLINES[result.changes[0].size]}. {result.meaning}", "")
    say_table(header, rows)


def _say_stretches(result: "Attribution") -> None:
    rows = [
        [
            each.start,
            each.end,
            each.id if each.id == each.last_id else f"{each.id} to {each.last_id}",
            each.prediction,
            each.probabilities.get(each.prediction),
            each.note,
        ]
        for each in result.stretches
    ]
    say_table(["From", "To", "Rows", "Prediction", "Probability", "Note"], rows[:_MOST_STRETCHES])
    if len(rows) > _MOST_STRETCHES:
        say(f"… and {len(rows) - _MOST_STRETCHES:,} more. Write every window with -o FILE.")

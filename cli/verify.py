"""textfeat verify"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click
from textfeat.cli import options
from textfeat.cli.files import check_outputs, read_texts
from textfeat.cli.options import PATH, Given
from textfeat.cli.results import as_table
from textfeat.cli.terminal import say, say_json, say_table

if TYPE_CHECKING:
    from textfeat.stylometry.verify import Verification

_ONLY_FOR_KNOWN = ("label", "group", "where")
_MOST_ROWS = 50


@click.command("verify")
@click.argument("known", type=PATH)
@click.argument("questioned", nargs=-1, type=PATH)
@click.option("--author", metavar="NAME", help="The author to test. The others are the imposters.")
@click.option("--unknown", metavar="LABEL", multiple=True, help="Treat this label as none.")
@click.option("-o", "--output", type=PATH, help="Write the verdicts as a table.")
@options.reading_options
@options.token_options
@options.config_option
@options.running_options
def command(
    known: Path,
    questioned: tuple[Path, ...],
    author: str | None,
    unknown: tuple[str, ...],
    output: Path | None,
    reading: Given,
    tokens: Given,
    as_json: bool,
) -> None:
    """Did this author write these texts? Says yes, no or undecided.

    KNOWN holds texts by the author and by other writers of the same kind. Without QUESTIONED, its
    rows with no label are tested. --label, --group and --where apply to KNOWN only.
    """
    from textfeat.store.tables import check_table_path, write_table
    from textfeat.stylometry.verify import verify

    check_outputs([output], [known, *questioned], tokens)
    check_table_path(output)
    corpus = read_texts([known], reading)
    shared = {name: value for name, value in reading.items() if name not in _ONLY_FOR_KNOWN}
    texts = read_texts(questioned, shared) if questioned else None
    result = verify(corpus, texts, author, unknown=unknown, **tokens)
    records = [asdict(verdict) for verdict in result.verdicts]
    if output:
        write_table(as_table(records), output)
    if as_json:
        say_json(records)
    else:
        _say(result)
        say(*([f"Wrote {output}."] if output else []))


def _say(result: "Verification") -> None:
    import numpy as np

    from textfeat.evaluation.folds import listed

    def named(names: list[str]) -> str:
        return listed(names, np.ones(len(names), bool)) or "none"

    say(f"Author: {result.author}", f"Imposters: {named(result.imposters)}")
    if result.too_unlike:
        say(f"Too unlike {result.author} to serve as imposters: {named(result.too_unlike)}")
    say("")
    rows = [[each.id, each.verdict, each.probability, each.note] for each in result.verdicts]
    say_table(["Text", "Verdict", "Probability", "Note"], rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        say(f"… and {len(rows) - _MOST_ROWS:,} more. Write them all with -o FILE.")

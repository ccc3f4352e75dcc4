"""textfeat verify"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click
from textfeat.cli import options
from textfeat.cli.files import check_outputs, read_texts
from textfeat.cli.options import PATH, Given
from textfeat.cli.pages import save_page
from textfeat.cli.results import as_table
from textfeat.cli.terminal import say, say_json, say_table

if TYPE_CHECKING:
    from textfeat.stylometry.verify import Verification

_ONLY_FOR_KNOWN = ("label", "group", "where")
_MOST_TEXTS, _MOST_AUTHORS = 50, 6


@click.command("verify")
@click.argument("known", type=PATH)
@click.argument("questioned", nargs=-1, type=PATH)
@click.option(
    "--author",
    metavar="NAME",
    multiple=True,
    help="An author to test, with the others as imposters. Default: each in turn.",
)
@click.option("--unknown", metavar="LABEL", multiple=True, help="Treat this label as none.")
@click.option("-o", "--output", type=PATH, help="Write the verdicts as a table.")
@options.report_option
@options.reading_options
@options.token_options
@options.config_option
@options.running_options
def command(
    known: Path,
    questioned: tuple[Path, ...],
    author: tuple[str, ...],
    unknown: tuple[str, ...],
    output: Path | None,
    report: Path | None,
    reading: Given,
    tokens: Given,
    as_json: bool,
) -> None:
    """Did this author write these texts? Says yes, no or undecided.

    KNOWN holds texts by the authors and by other writers of the same kind. Without QUESTIONED, its
    rows with no label are tested. --label, --group and --where apply to KNOWN only.
    """
    from textfeat.store.tables import check_table_path, write_table
    from textfeat.stylometry.verify import verify

    check_outputs([output, report], [known, *questioned], tokens)
    check_table_path(output)
    corpus = read_texts([known], reading)
    shared = {name: value for name, value in reading.items() if name not in _ONLY_FOR_KNOWN}
    texts = read_texts(questioned, shared) if questioned else None
    result = verify(corpus, texts, author, unknown=unknown, **tokens)
    records = [asdict(verdict) for verdict in result.verdicts]
    if output:
        write_table(as_table(records), output)
    if report:
        from textfeat.report import verify_page

        save_page(verify_page(result), report)
    if as_json:
        say_json(records)
    else:
        _say(result)
        say(*(f"Wrote {path}." for path in (output, report) if path))


def _say(result: "Verification") -> None:
    import numpy as np

    from textfeat.evaluation.folds import listed

    def named(names: list[str]) -> str:
        return listed(names, np.ones(len(names), bool)) or "none"

    several = len(result.candidates) > 1
    if several:
        say(f"Authors: {named([each.author for each in result.candidates])}")
        fewest, *_, most = sorted(len(each.imposters) for each in result.candidates)
        say(f"Imposters for each: {fewest}{f' to {most}' * (most > fewest)} of the other writers")
    else:
        say(f"Author: {result.author}", f"Imposters: {named(result.imposters)}")
        if result.too_unlike:
            say(f"Too unlike {result.author} to serve as imposters: {named(result.too_unlike)}")
    say("")
    texts = result.by_text[:_MOST_TEXTS]
    rows = [
        [each.id, *[each.author] * several, each.verdict, each.probability, each.note]
        for own in texts
        for each in own[:_MOST_AUTHORS]
    ]
    say_table(["Text", *["Author"] * several, "Verdict", "Probability", "Note"], rows)
    if more := len(result.verdicts) - len(rows):
        say(f"… and {more:,} more. Write them all with -o FILE.")
    say("", *result.caveats, "")
    say(*(f"{own[0].id}: {said}" for own, said in zip(texts, result.conclusions, strict=False)))

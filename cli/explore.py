"""textfeat explore"""

from pathlib import Path

import click
from textfeat.cli import options
from textfeat.cli.files import check_outputs, read_texts
from textfeat.cli.options import PATH, Given, option
from textfeat.cli.pages import save_page
from textfeat.cli.terminal import say, say_json

from textfeat.exploration import MAPS

exploring_options = options.group(
    "exploring",
    option("--unknown", "Treat this label as none.", "LABEL", multiple=True),
    option("--words", "The most frequent words to compare. Default: 200.", "N", type=int),
    option(
        "--distance",
        "The tree's: cosine (default), burrows, argamon, eder, eder_simple or minmax.",
        "NAME",
    ),
    option("--map", "Default: pca.", type=options.choice(MAPS)),
)


@click.command("explore")
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="HTML",
    default=Path("explore.html"),
    callback=options.page_path,
    help="The page to write. Default: explore.html.",
)
@exploring_options
@options.reading_options
@options.token_options
@options.config_option
@options.seed_option
@options.running_options
def command(
    corpus: tuple[Path, ...],
    output: Path,
    exploring: Given,
    reading: Given,
    tokens: Given,
    seed: int,
    as_json: bool,
) -> None:
    """Write a page on a corpus: its words, its style, and which texts are alike."""
    from textfeat.exploration.explore import explore
    from textfeat.report import explore_page
    from textfeat.store.atomic import is_stream

    check_outputs([output], corpus, tokens)
    result = explore(read_texts(corpus, reading), seed=seed, **exploring, **tokens)
    page = explore_page(result)
    save_page(page, output)
    if as_json:
        say_json({"output": str(output), "finding": page.finding, **result.summary()})
    elif not is_stream(output):
        say(*page.finding, f"Wrote {output}.")

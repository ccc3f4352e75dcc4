"""textfeat style"""

from pathlib import Path

import click
from textfeat.cli import options
from textfeat.cli.files import check_outputs, read_texts
from textfeat.cli.options import PATH, Given
from textfeat.cli.results import as_records
from textfeat.cli.terminal import say, say_json

from textfeat.settings import STYLES

# The other token options never affect style.
word_options = options.group(
    "tokens", options.language_option, options.user_dict_option, options.simplify_option
)


@click.command("style")
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option(
    "-o", "--output", type=PATH, help="A .csv, .xlsx, .jsonl or .parquet. Default: standard output."
)
@click.option(
    "--style", type=options.choice(STYLES), default="full", help="Which measures. Default: full."
)
@options.reading_options
@word_options
@options.config_option
@options.running_options
def command(
    corpus: tuple[Path, ...],
    output: Path | None,
    style: str,
    reading: Given,
    tokens: Given,
    as_json: bool,
) -> None:
    """Write a table of style measures, a text a row.

    A cell is empty where the text is too short for the measure, or its language lacks it.
    """
    from textfeat.features.style.table import style_columns
    from textfeat.store.atomic import is_stream
    from textfeat.store.tables import check_table_path, write_table

    check_outputs([output], corpus, tokens)
    check_table_path(output)
    rows = read_texts(corpus, reading)
    table = style_columns(rows, style, **tokens)
    if output or not as_json:
        write_table(table, output)
    if as_json:
        say_json(as_records(table))
    elif output and not is_stream(output):
        say(f"Wrote {output}: style measures for {len(rows):,} texts.")

"""textfeat vectorize"""

from pathlib import Path

import click
from textfeat.cli import options
from textfeat.cli.files import files_read, text_sources
from textfeat.cli.options import PATH, Given
from textfeat.cli.terminal import say, say_json

FEATURES = Path("features.npz")


@click.command("vectorize")
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),  # A Path would drop the slash that asks for a folder.
    default=str(FEATURES),
    help="An .npz, .mtx or .svm, or a FOLDER/ of shards. Default: features.npz.",
)
@click.option("--like", type=PATH, help="Use this feature file's vocabulary, weights and settings.")
@click.option(
    "--memory",
    metavar="SIZE",
    help="Use about so much, such as 2G, and the output's disk for the rest. Default: 1G a thread.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@options.reading_options
@options.token_options
@options.feature_options
@options.config_option
@options.seed_option
@options.running_options
def command(
    corpus: tuple[Path, ...],
    output: str,
    like: Path | None,
    memory: str | None,
    scheduler: str | None,
    reading: Given,
    tokens: Given,
    features: Given,
    seed: int,
    as_json: bool,
) -> None:
    """Turn a corpus into a feature file.

    CORPUS is a table, text files, a folder, or - for standard input.
    """
    from textfeat.sharded.vectorize import check_destination, vectorize_files

    check_destination(output, files_read([*corpus, like], tokens))
    size = vectorize_files(
        text_sources(corpus),
        output,
        like=like,
        memory=memory,
        scheduler=scheduler,
        seed=seed,
        **reading | tokens | features,
    )
    if as_json:
        say_json({"output": output, **size._asdict()})
    else:
        rows, columns, values = size
        say(f"Wrote {output}: {rows:,} texts × {columns:,} features, {values:,} values.")

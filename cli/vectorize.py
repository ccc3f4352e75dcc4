"""textfeat vectorize"""

from pathlib import Path

import click
from textfeat.cli import options
from textfeat.cli.files import check_outputs, read_texts, reading_like
from textfeat.cli.options import PATH, Given
from textfeat.cli.terminal import say, say_json

from textfeat.errors import UsageError

FEATURES = Path("features.npz")


@click.command("vectorize")
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    default=FEATURES,
    help="An .npz, .mtx or .svm. Default: features.npz.",
)
@click.option("--like", type=PATH, help="Use this feature file's columns, weights and settings.")
@options.reading_options
@options.token_options
@options.feature_options
@options.config_option
@options.seed_option
@options.running_options
def command(
    corpus: tuple[Path, ...],
    output: Path,
    like: Path | None,
    reading: Given,
    tokens: Given,
    features: Given,
    seed: int,
    as_json: bool,
) -> None:
    """Turn a corpus into a feature file.

    CORPUS is a table, text files, a folder, or - for standard input.
    """
    from textfeat.features.vectorize import unsupervised_settings, vectorize
    from textfeat.store.atomic import is_stream
    from textfeat.store.matrices import MATRIX_ENDINGS, side_files
    from textfeat.store.saved import load_features, save

    is_matrix = output.suffix.lower() in MATRIX_ENDINGS
    check_outputs([output, *(side_files(output) if is_matrix else ())], [*corpus, like], tokens)
    if not (is_matrix or output.suffix.lower() == ".npz" or is_stream(output)):
        raise UsageError(f"{output}: the name must end in .npz, {', '.join(MATRIX_ENDINGS)}.")
    unsupervised_settings(**tokens, **features)  # A wrong option is refused before a long read.
    template = load_features(like) if like else None
    named = {"columns": features.get("columns")} | reading
    texts = read_texts(corpus, reading_like(template, reading) if template else named)
    result = vectorize(texts, like=template, seed=seed, **tokens, **features)
    save(result, output)
    (rows, columns), values = result.matrix.shape, result.matrix.nnz
    if as_json:
        say_json({"output": str(output), "rows": rows, "columns": columns, "values": values})
    else:
        say(f"Wrote {output}: {rows:,} texts × {columns:,} features, {values:,} values.")

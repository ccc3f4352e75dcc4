"""textfeat predict"""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
from textfeat.cli import options
from textfeat.cli.batches import read_in_batches
from textfeat.cli.files import check_outputs, read_texts
from textfeat.cli.options import PATH, Given
from textfeat.cli.pages import save_page
from textfeat.cli.results import Explained, Table, as_records, json_list, prediction_tables
from textfeat.cli.terminal import say

if TYPE_CHECKING:
    from textfeat.corpus import Corpus
    from textfeat.models.model import Model, Predictions


@click.command("predict")
@click.argument("model_file", metavar="MODEL", type=PATH)
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option(
    "-o", "--output", type=PATH, help="A .csv, .xlsx, .jsonl or .parquet. Default: standard output."
)
@options.explain_option
@options.report_option
@options.reading_options
@options.config_option
@options.running_options
def command(
    model_file: Path,
    corpus: tuple[Path, ...],
    output: Path | None,
    explain: bool,
    report: Path | None,
    reading: Given,
    as_json: bool,
) -> None:
    """Label new texts with a saved model."""
    from textfeat.store.saved import load_model
    from textfeat.store.tables import check_table_path, write_tables

    check_outputs([output, report], [model_file, *corpus])
    check_table_path(output)
    model = load_model(model_file)
    count = 0

    def judged() -> Iterator[tuple[list[str], "Predictions", Explained]]:
        nonlocal count
        if report:
            batches: Iterable[Corpus] = [read_texts(corpus, model.reading | reading)]
        else:
            batches = read_in_batches(corpus, model.reading | reading)
        for rows in batches:
            count += len(rows)
            predictions = model.predictions(rows.texts)
            if report:
                _write_report(model, rows, predictions, report)
            yield rows.ids, predictions, (model, rows.texts) if explain else None

    tables = prediction_tables(judged())
    if not as_json:
        write_tables(tables, output)
        if output:
            say(f"Wrote {output}: predictions for {count:,} texts.")
        return
    with json_list() as extend:

        def printed() -> Iterator[Table]:
            for table in tables:
                yield table
                extend(as_records(table))

        if output:
            write_tables(printed(), output)
        else:
            deque(printed(), maxlen=0)


def _write_report(model: "Model", rows: "Corpus", predictions: "Predictions", path: Path) -> None:
    from textfeat.report import predict_page

    save_page(predict_page(model, rows, predictions), path)
    logging.getLogger("textfeat").info(f"Wrote {path}.")  # The table may be on stdout.

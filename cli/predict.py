"""textfeat predict"""

import logging
from pathlib import Path

import click
from textfeat.cli import options
from textfeat.cli.files import check_outputs, read_texts
from textfeat.cli.options import PATH, Given
from textfeat.cli.results import as_records, prediction_table
from textfeat.cli.terminal import say, say_json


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
    from textfeat.store.tables import check_table_path, write_table

    check_outputs([output, report], [model_file, *corpus])
    check_table_path(output)
    model = load_model(model_file)
    rows = read_texts(corpus, model.reading | reading)
    predictions = model.predictions(rows.texts)
    table = prediction_table(rows.ids, predictions, (model, rows.texts) if explain else None)
    if report:
        from textfeat.report import predict_page

        predict_page(model, rows, predictions).save(report)
        logging.getLogger("textfeat").info(f"Wrote {report}.")  # The table may be on stdout.
    if output or not as_json:
        write_table(table, output)
    if as_json:
        say_json(as_records(table))
    elif output:
        say(f"Wrote {output}: predictions for {len(rows):,} texts.")

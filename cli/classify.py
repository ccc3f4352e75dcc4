"""textfeat classify"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from textfeat.cli import options
from textfeat.cli.files import check_outputs, read_texts_or_features, reading_like
from textfeat.cli.options import PATH, Given, option
from textfeat.cli.pages import save_page
from textfeat.cli.results import as_records, prediction_table, say_predictions, say_scores
from textfeat.cli.terminal import say, say_json
from textfeat.cli.vectorize import FEATURES

from textfeat.errors import InputError, UsageError
from textfeat.settings import METRICS, MODELS

if TYPE_CHECKING:
    from textfeat.evaluation.classify import Classification


def parameter(written: str) -> tuple[str, str]:
    name, equals, value = written.partition("=")
    if not equals:
        raise ValueError(f"{written!r} is not NAME=VALUE.")
    return name.strip(), value.strip()


training_options = options.group(
    "training",
    option("--model", "Default: auto, a blend of several.", type=options.choice(MODELS)),
    option(
        "--param params",
        "Fix what cross-validation would choose: C (lr, svm), alpha (nb) or k (knn). "
        "Delta takes distance, words, culling and rule (centroid or nearest); "
        "lightgbm takes its own, such as num_leaves and learning_rate.",
        "NAME=VALUE",
        type=parameter,
        multiple=True,
    ),
    option(
        "--metric", "What that choice aims at. Default: log_loss.", type=options.choice(METRICS)
    ),
    option("--unknown", "Treat this label as none, and predict its rows.", "LABEL", multiple=True),
    option("--folds", "Default: 5, or fewer where classes have few works.", "N", type=int),
    option("--holdout", "Score on this share of the rows instead.", "SHARE", type=float),
    option("--evaluate/--no-evaluate", "Whether to score the model. Default: yes.", default=None),
    option("--memory", "Read a folder that needs more one shard at a time. Default: 4G.", "SIZE"),
)


@click.command("classify")
@click.argument("source", metavar="[CORPUS... | FEATURES]", nargs=-1, type=PATH)
@click.option("--test", type=PATH, help="Score on this corpus instead of by cross-validation.")
@click.option("--save", "model_file", type=PATH, help="Write the trained model to this file.")
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="Write predictions: for unlabelled and --test rows, or else for the rows scored.",
)
@options.explain_option
@options.report_option
@training_options
@options.reading_options
@options.token_options
@options.feature_options
@options.config_option
@options.seed_option
@options.running_options
def command(
    source: tuple[Path, ...],
    test: Path | None,
    model_file: Path | None,
    output: Path | None,
    explain: bool,
    report: Path | None,
    training: Given,
    reading: Given,
    tokens: Given,
    features: Given,
    seed: int,
    as_json: bool,
) -> None:
    """Score and train a model, and label the rows that have no label.

    Without an argument, reads features.npz.
    """
    from textfeat.corpus import Corpus
    from textfeat.evaluation.classify import classify
    from textfeat.store.saved import save
    from textfeat.store.tables import check_table_path, write_table

    if not source and not FEATURES.exists():
        raise InputError(
            f"There is no {FEATURES} here. Name a corpus, or run `textfeat vectorize`."
        )
    source = source or (FEATURES,)
    check_outputs([model_file, output, report], [*source, test], tokens)
    check_table_path(output)
    data = read_texts_or_features(source, reading, features)
    tests = read_texts_or_features([test], reading_like(data, reading)) if test else None
    if reading and not isinstance(data, Corpus) and not isinstance(tests, Corpus):
        raise UsageError(f"--{next(iter(reading))} is for reading a corpus, not a feature file.")
    if explain and not isinstance(data, Corpus):
        raise UsageError("--explain needs the texts, which a feature file does not hold.")
    params = training.get("params", ())
    training["params"] = dict(params)
    if len(training["params"]) < len(params):
        raise UsageError("A --param is given twice. To compare values, use `textfeat tune`.")
    result = classify(data, test=tests, seed=seed, **training, **tokens, **features)
    unlabelled = not all(result.questioned.labels)
    if explain and not (unlabelled or (output and tests)):
        raise UsageError("--explain needs rows with no label, or --test with -o.")
    if not (result.evaluation or model_file or report or unlabelled or (output and tests)):
        error = InputError if training.get("evaluate", True) else UsageError
        raise error("There is no score to give and no row to label. --save MODEL keeps a model.")
    if model_file:
        save(result.model, model_file)
    records = []
    if output or unlabelled:
        rows, predictions = result.predictions()
        explained = (
            (result.model, rows.content) if explain and isinstance(rows.content, list) else None
        )
        table = prediction_table(rows.ids, predictions, explained)
        if output:
            write_table(table, output)
        records = [r for r, label in zip(as_records(table), rows.labels, strict=True) if not label]
    if report:
        from textfeat.report import classify_page

        save_page(classify_page(result), report)
    if as_json:
        say_json(_summary(result) | {"predictions": records})
    else:
        _say(result, records)
        say(*(f"Wrote {path}." for path in (model_file, output, report) if path))


def _summary(result: "Classification") -> dict[str, Any]:
    from textfeat.evaluation.scores import Scores

    examples, evaluation = result.training.examples, result.evaluation
    return {
        "model": examples.recipe.name,
        "members": result.members,
        **(asdict(evaluation.scores) if evaluation else dict.fromkeys(Scores.__annotations__)),
        "classes": evaluation.scores.classes if evaluation else examples.classes,
        "method": evaluation and evaluation.method,
        "duplicates": examples.relations.duplicates,
        "overlap": evaluation and evaluation.overlap,
        "notes": evaluation.notes if evaluation else [],
    }


def _say(result: "Classification", records: list[dict[str, Any]]) -> None:
    examples = result.training.examples
    members = ", ".join(result.members)
    say(
        f"Model: {f'a blend of {members}' if examples.recipe.blends else members}",
        f"Training: {result.training.texts:,} texts, {len(examples.classes):,} classes",
    )
    if result.evaluation:
        say_scores(result.evaluation)
    if records:
        say("")
        rows = result.questioned
        works = [work for work, label in zip(rows.groups, rows.labels, strict=True) if not label]
        say_predictions(records, works)

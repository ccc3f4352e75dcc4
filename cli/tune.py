"""textfeat tune"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from textfeat.cli import options
from textfeat.cli.classify import parameter
from textfeat.cli.config import ADDED
from textfeat.cli.files import check_outputs, read_texts, reading_like
from textfeat.cli.options import PATH, Given, option
from textfeat.cli.pages import save_page
from textfeat.cli.results import say_scores
from textfeat.cli.terminal import say, say_json, say_table

from textfeat.errors import InputError, UsageError
from textfeat.settings import FEATURE_OPTIONS, METRICS, MODELS, TOKEN_OPTIONS

if TYPE_CHECKING:
    from textfeat.tuning.tune import Tuning

_MOST_ROWS = 30

searching_options = options.group(
    "searching",
    option(
        "--grid",
        "Values to try for model, for a token or feature option, or for a model's parameter: "
        "ngram=1,1-2 or alpha=0.01,0.1. With --trials, also a range: alpha=0.001..1.",
        "NAME=A,B",
        type=parameter,
        multiple=True,
    ),
    option(
        "--trials", "Let Optuna choose so many settings, and stop poor ones early.", "N", type=int
    ),
    option("--study", "Keep the scores in this file, and resume from it.", "FILE", type=PATH),
    option("--metric", "What to rank by. Default: log_loss.", type=options.choice(METRICS)),
    option(
        "--model",
        f"One of {', '.join(MODELS[1:])}. Default: the parameters' own, or else lr and nb.",
        "NAME",
    ),
    option(
        "--param params", "Fix a model's parameter.", "NAME=VALUE", type=parameter, multiple=True
    ),
    option("--unknown", "Leave out the rows with this label.", "LABEL", multiple=True),
    option("--folds", "Default: 5, or fewer where classes have few works.", "N", type=int),
    option("--holdout", "The share kept from the search. Default: 0.2.", "SHARE", type=float),
)


@click.command("tune")
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option("--test", type=PATH, help="Score the winner on this corpus, and hold nothing out.")
@click.option("--save", "model_file", type=PATH, help="Write the winner, trained on all of CORPUS.")
@options.report_option
@searching_options
@options.reading_options
@options.token_options
@options.feature_options
@options.config_option
@options.seed_option
@options.running_options
def command(
    corpus: tuple[Path, ...],
    test: Path | None,
    model_file: Path | None,
    report: Path | None,
    searching: Given,
    reading: Given,
    tokens: Given,
    features: Given,
    seed: int,
    as_json: bool,
) -> None:
    """Search feature and model settings together, and score the winner on unseen texts.

    Without --grid, compares counts, TF-IDF, sublinear TF-IDF, bigrams, trigrams and style columns
    under lr and nb. Options outside --grid hold for every trial.
    """
    from textfeat.store.archive import is_saved
    from textfeat.store.saved import save
    from textfeat.tuning.tune import tune

    grid = _grid(searching.pop("grid", ()))
    lists = [Path(v) for name in ("stop_words", "user_dict") for v in grid.get(name, ()) if v]
    check_outputs([model_file, report, searching.get("study")], [*corpus, test, *lists], tokens)
    for path in filter(is_saved, corpus):
        raise InputError(
            f"{path} holds no texts, and tune counts them anew for its settings. Name the corpus, "
            f"or let `textfeat classify {path} --model lr` choose that model's parameter."
        )
    params = searching.get("params", ())
    searching["params"] = dict(params)
    if len(searching["params"]) < len(params):
        raise UsageError("A --param is given twice. To compare values, use --grid NAME=A,B.")
    texts = read_texts(corpus, {"columns": features.get("columns")} | reading)
    tests = read_texts([test], reading_like(texts, reading)) if test else None
    result = tune(texts, grid, test=tests, seed=seed, **searching, **tokens, **features)
    if model_file:
        save(result.model, model_file)
    if report:
        from textfeat.report import tune_page

        save_page(tune_page(result), report)
    if as_json:
        say_json(result.summary())
    else:
        _say(result)
        say(*(f"Wrote {path}." for path in (model_file, report) if path))


def _grid(entries: Sequence[tuple[str, str]]) -> dict[str, list[Any]]:
    """The command line's entries follow those of --config, and replace them."""
    from textfeat.tuning.space import setting_name

    context = click.get_current_context()
    names = [setting_name(name) for name, _ in entries]
    typed = names[len(context.meta.get(ADDED, {}).get("grid", ())) :]
    for name in typed:
        if typed.count(name) > 1:
            raise UsageError(f"--grid names {name} twice. List all its values in one: {name}=A,B.")
    return {
        name: [_value(context, name, value.strip()) for value in values.split(",") if value.strip()]
        for name, (_, values) in zip(names, entries, strict=True)
    }


def _value(context: click.Context, name: str, written: str) -> Any:
    """An option's value is read as the option itself would read it."""
    from textfeat.tuning.axes import is_range

    if name not in (*TOKEN_OPTIONS, *FEATURE_OPTIONS) or is_range(written):
        return written
    own = next((each for each in context.command.params if each.name == name), None)
    if own is None:
        raise UsageError(f"--grid {name}: that option can be searched only from Python.")
    try:
        return None if written.lower() == "none" else own.type(written, own, context)
    except click.BadParameter as error:
        raise UsageError(f"--grid {own.opts[0][2:]}={written}: {error.message}") from None


def _say(result: "Tuning") -> None:
    from textfeat.tuning.axes import described
    from textfeat.tuning.table import ranking_table

    header, rows = ranking_table(result.ranking, result.metric)
    pruned = sum(trial.pruned for trial in result.history)
    tried = f"{len(result.history):,} trial{'s' * (len(result.history) > 1)}"
    tried += f" ({pruned:,} stopped early)" if pruned else ""
    say(f"Search: {tried}, {result.method}, {len(result.searched.rows):,} texts", "")
    say_table(header, rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        say(f"… and {len(rows) - _MOST_ROWS:,} more, which --json lists.")
    for note in result.notes:
        say("", note)
    say("", f"Winner: {described(result.best)}")
    if result.evaluation:
        say_scores(result.evaluation)

"""The page on new texts."""

from collections.abc import Iterable

from textfeat.corpus import Corpus
from textfeat.corpus.labels import fold_name
from textfeat.errors import InputError
from textfeat.features.texts import as_texts
from textfeat.models.model import Model, Predictions
from textfeat.report.page import Page
from textfeat.report.verdicts import (
    Verdict,
    certainty,
    closed_choice,
    headline,
    verdict_values,
    verdicts_of,
)
from textfeat.report.wording import counted, percent, source_name, text_names


def predict_page(
    model: Model, texts: Corpus | Iterable[str], predictions: Predictions | None = None
) -> Page:
    """`predictions` are the model's for these texts, where the caller has them already."""
    if not isinstance(texts, Corpus):
        texts = as_texts(texts)
        texts = Corpus(texts, [str(row + 1) for row in range(len(texts))], name="the texts given")
    if not len(texts):
        raise InputError("There are no texts to report on.")
    names = text_names(texts.ids, texts.groups)
    verdicts = verdicts_of(names, predictions or model.predictions(texts.texts))
    finding = [
        headline(verdicts, "text"),
        certainty(verdicts),
        f"{_trust(model, verdicts, texts.labels)} {closed_choice(model.classes)}",
    ]
    return Page.of(
        "predict.html",
        f"Predictions for {source_name(texts.name, texts.sources)}",
        finding,
        texts.sources,
        **verdict_values(verdicts, model, texts.texts),
    )


def _trust(model: Model, verdicts: list[Verdict], labels: list[str] | None) -> str:
    known = set(map(fold_name, model.classes))
    hits = [
        fold_name(label) == fold_name(verdict.winner)
        for label, verdict in zip(labels or (), verdicts, strict=False)
        if fold_name(label) in known
    ]
    if not hits:
        return (
            "A saved model does not keep its score. To learn how often it is right, see the output "
            "or the --report page of the textfeat classify or tune run that saved it, or run "
            "textfeat classify on its training texts again."
        )
    return (
        f"It agrees with the input's own labels on {sum(hits):,} of {counted(len(hits), 'text')} "
        f"({percent(sum(hits) / len(hits))}), "
        "which is a fair test only if it was not trained on them."
    )

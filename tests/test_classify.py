"""What makes a score and a prediction trustworthy."""

import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, GroupKFold
from textfeat.corpora import sample_path

from textfeat import (
    AuthorClassifier,
    Corpus,
    InputError,
    UsageError,
    classify,
    explain,
    read_corpus,
    vectorize,
)

LANGUAGES = ["en", "zh", "ru"]
SAMPLES = {lang: read_corpus(sample_path(lang)) for lang in LANGUAGES}
ENGLISH = SAMPLES["en"]
MODELS = ["auto", "lr", "nb", "svm", "knn"]


def corpus(rows):
    texts, labels, groups = map(list, zip(*rows, strict=True))
    return Corpus(
        texts, [str(row) for row in range(len(texts))], labels, groups if any(groups) else None
    )


def noise(generator, words=40, own=()):
    """Text with no author in it, and perhaps some words of its work."""
    pool = [f"w{number}x" for number in range(200)] + list(own) * 10
    return " ".join(generator.choice(pool, words))


def books(seed, authors=3, works=6, passages=6, words=40):
    """Each work is easy to recognize, and says nothing of its author's other works."""
    generator = np.random.default_rng(seed)
    return corpus(
        (
            noise(generator, words, [f"n{work}n{k}" for k in range(5)]),
            f"a{work % authors}",
            f"b{work}",
        )
        for work in range(authors * works)
        for _ in range(passages)
    )


@pytest.fixture(scope="module")
def trained():
    return {lang: classify(sample, evaluate=False).model for lang, sample in SAMPLES.items()}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("lang", LANGUAGES)
def test_voices_are_found_in_new_works(lang, model):
    assert classify(SAMPLES[lang], model=model).scores.accuracy > (0.95 if model == "auto" else 0.7)


@pytest.mark.parametrize("model", MODELS)
def test_passages_of_a_work_stay_on_one_side(model):
    assert classify(books(0), model=model).scores.accuracy < 0.55
    assert classify(books(0), model=model, holdout=0.4).scores.accuracy < 0.6


def test_the_works_are_what_would_leak():
    assert classify(replace(books(0), groups=None), model="nb").scores.accuracy > 0.55


def test_passages_cut_from_a_book_stay_on_one_side():
    whole = replace(books(1, works=8, passages=1, words=2000), groups=None)
    scores = classify(whole).scores
    assert scores.texts == 24 and scores.accuracy < 0.6


def test_with_labels_shuffled_by_work_the_score_is_chance():
    data, accuracies = books(4, works=4), []
    for seed in range(20):
        authors = np.random.default_rng(seed).permutation(list("abc" * 4))
        shuffled = replace(data, labels=np.repeat(authors, 6).tolist())
        accuracies.append(classify(shuffled).scores.accuracy)
    assert np.mean(accuracies) < 1 / 3 + 0.04  # three standard errors


@pytest.mark.parametrize("model", ["auto", "nb"])
def test_a_fold_has_no_say_in_its_own_predictions(model):
    """Not through a vocabulary, an IDF, a setting, a blend weight or the temperature."""
    result = classify(ENGLISH, model=model)
    fold = np.flatnonzero(result.training.folds == 0)
    generator, texts = np.random.default_rng(0), list(ENGLISH.texts)
    for row in fold[1:]:
        texts[row] = " ".join(generator.permutation(ENGLISH.texts[row - 30].split()))[
            : len(texts[row])
        ]
        texts[row] = texts[row].ljust(len(ENGLISH.texts[row]), "q")
    changed = classify(replace(ENGLISH, texts=texts), model=model)
    before, after = (each.evaluation.predictions.probabilities for each in (result, changed))
    np.testing.assert_allclose(before[fold[0]], after[fold[0]], atol=1e-9)
    assert not np.allclose(before[fold[1]], after[fold[1]], atol=1e-3)


@pytest.mark.parametrize("stored", [False, True])
def test_near_duplicates_stay_in_one_fold_and_are_counted(stored, caplog):
    generator = np.random.default_rng(0)
    originals = [(noise(generator, 60), f"a{row % 3}", "") for row in range(90)]
    copies = [(text.upper() + " again", label, "") for text, label, _ in originals]
    data = corpus(originals + copies[::-1])
    assert classify(vectorize(data) if stored else data, model="knn").scores.accuracy < 0.55
    assert "90 texts are duplicates" in caplog.text


def test_excerpts_stay_with_their_source():
    generator = np.random.default_rng(0)
    passages = [(noise(generator), f"a{row // 4 % 3}", "") for row in range(96)]
    whole = [
        (" ".join(text for text, *_ in passages[at : at + 4]), *passages[at][1:])
        for at in range(0, 96, 4)
    ]
    assert classify(corpus(passages + whole)).scores.accuracy < 0.6
    evaluation = classify(corpus(whole), test=corpus(passages[:7]), model="nb").evaluation
    assert evaluation.overlap["duplicates"] == 7


def test_cross_validation_makes_no_prediction_without_evidence():
    texts = [SAMPLES["ru"].texts[0] + ".", "... !", *ENGLISH.texts[2:]]
    evaluation = classify(replace(ENGLISH, texts=texts)).evaluation
    assert evaluation.predictions.labels[:3] == ["", "", "chronicler"]
    assert evaluation.scores.unpredicted == 2


def test_a_notice_in_every_work_does_not_join_them():
    notice = [
        ("This text is free for anyone to use.", a, w)
        for a, w in dict.fromkeys(zip(ENGLISH.labels, ENGLISH.groups, strict=True))
    ]
    evaluation = classify(
        corpus([*zip(ENGLISH.texts, ENGLISH.labels, ENGLISH.groups, strict=True), *notice]),
        model="nb",
    ).evaluation
    assert evaluation.scores.texts == 72
    assert "12 texts have a copy in another work" in " ".join(evaluation.notes)


def test_overlap_with_the_test_corpus_is_reported():
    evaluation = classify(
        ENGLISH.take(range(0, 72, 2)), test=ENGLISH.take(range(10)), model="nb"
    ).evaluation
    assert evaluation.overlap == {"duplicates": 5, "same_work": 10}
    assert "5 of 10 test texts overlap" in evaluation.notes[0]


def test_test_labels_match_in_any_case_and_new_ones_are_errors():
    test = replace(ENGLISH.take([0, 1]), labels=[ENGLISH.labels[0].upper(), "stranger"])
    evaluation = classify(ENGLISH, test=test, model="nb").evaluation
    assert evaluation.scores.accuracy == 0.5
    assert "no text of stranger" in " ".join(evaluation.notes)


def test_classes_with_few_works_are_named():
    rows = list(zip(ENGLISH.texts, ENGLISH.labels, ENGLISH.groups, strict=True))
    generator = np.random.default_rng(0)
    rows += [(noise(generator), "lone", "only")] * 1 + [
        (noise(generator), "pair", f"p{k}") for k in range(2)
    ]
    result = classify(corpus(rows))
    one, two = result.evaluation.notes[:2]
    assert "lone" in one and "left out of the score" in one
    assert "pair" in two and "some folds" in two
    assert result.scores.texts == 74
    assert result.model.blend.offsets[result.model.classes.index("lone")] == 0


def test_one_work_each_gives_a_model_and_no_score(caplog):
    result = classify(replace(ENGLISH, groups=ENGLISH.labels))
    assert result.scores is None and "No score" in caplog.text
    assert result.model.predict(ENGLISH.texts) == ENGLISH.labels


def test_the_interval_widens_with_fewer_works():
    rows = books(2, works=2, passages=20)
    rows = replace(rows, labels=["a1"] * 20 + rows.labels[20:])
    grouped = classify(books(3), test=rows, model="nb").scores.accuracy_interval
    single = classify(
        books(3), test=replace(rows, groups=None), model="nb"
    ).scores.accuracy_interval
    assert grouped[0] < single[0] < single[1] < grouped[1]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"model": "lr", "char_ngram": (1, 4)},
        {"model": "nb", "punctuation": True},
        {"tokenizer": "sklearn"},
        {"tokenizer": "jieba"},
    ],
)
def test_typography_does_not_decide_the_author(options):
    def typeset(text, quotes, dash, wrap):
        text = re.sub(r'"(\w+)"', rf"{quotes[0]}\1{quotes[1]}", text).replace(" - ", dash)
        return text.replace(" ", wrap, 7)

    editions = [('""', " -- ", "\n"), ("«»", " — ", " "), ("‘’", "–", "\r\n  ")]
    generator = np.random.default_rng(0)
    plain = [
        f'{noise(generator, 9)} "said" {noise(generator, 4)} - {noise(generator, 4)}'
        for _ in range(60)
    ]
    data = corpus(
        (typeset(text, *editions[row % 3]), f"a{row % 3}", "") for row, text in enumerate(plain)
    )
    model = classify(data, evaluate=False, **options).model
    first, *others = model.predict_proba([typeset(plain[0], *edition) for edition in editions])
    np.testing.assert_allclose(others, [first, first])


@pytest.mark.parametrize("model", MODELS)
def test_text_without_evidence_gets_the_priors_and_a_reason(model):
    french = "Il y a longtemps que je ne suis pas allé dans la ville où nous avons grandi."
    texts = ["", " ?! ", SAMPLES["ru"].texts[0] + " 10", SAMPLES["zh"].texts[0], "Привет", french]
    predictions = classify(ENGLISH.take(range(60)), model=model, evaluate=False).model.predictions(
        texts
    )
    assert predictions.labels == [""] * 6 and all(predictions.notes)
    assert sorted(predictions.probabilities[3]) == pytest.approx([0.2, 0.4, 0.4])


def test_empty_texts_are_not_trained_on_and_count_as_errors_in_a_test():
    data = replace(ENGLISH, texts=["", *ENGLISH.texts[1:]])
    assert classify(data, model="nb").scores.texts == 71
    scores = classify(ENGLISH, test=data.take([0, 1]), model="nb").scores
    assert (scores.accuracy, scores.unpredicted) == (0.5, 1)


def test_style_outside_the_training_range_is_clipped():
    model = classify(ENGLISH, model="nb", style="basic", evaluate=False).model
    assert model.predict_proba(["the", "the " * 5000]).max() < 0.99


def test_a_long_text_is_no_surer_than_its_passages_allow(trained):
    mixed = " ".join(ENGLISH.texts[:18] + ENGLISH.texts[24:40])
    once, often = trained["en"].predict_proba([mixed, " ".join([mixed] * 30)]).max(axis=1)
    assert often < 0.95 and often == pytest.approx(once, abs=0.1)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_without_its_evidence_the_winner_is_less_likely(trained, lang):
    model, texts = trained[lang], read_corpus(sample_path(f"{lang}_unsigned")).texts
    for text, explanation in zip(texts, explain(model, texts), strict=True):
        assert explanation.winner == model.predict([text])[0] != explanation.runner_up
        edge = "" if lang == "zh" else r"\b"
        phrases = "|".join(phrase.replace("е", "[её]") for phrase, _ in explanation.evidence)
        rest = re.sub(f"{edge}({phrases}){edge}", "", text, flags=re.IGNORECASE)
        before, after = model.predict_proba([text, rest])[
            :, model.classes.index(explanation.winner)
        ]
        assert after < before
    assert explain(model, [""]) == [None]


def test_options_under_auto_reach_the_members():
    model = classify(SAMPLES["ru"], lemma=True, char_ngram=(2, 3), evaluate=False).model
    assert model.counters[0].settings.tokens.lemma
    assert model.counters[model.members[-1].source].settings.orders == {"char": (2, 3)}


@pytest.mark.parametrize(
    "options",
    [{"ngram": (1, 2)}, {"char_ngram": (2, 4), "hash": 4096}, {"ngram": None, "style": "basic"}],
)
def test_auto_blends_what_a_feature_file_allows(options):
    features = vectorize(ENGLISH.take(range(0, 72, 2)), **options)
    like = vectorize(ENGLISH.take(range(1, 72, 2)), like=features)
    result = classify(features, test=like)
    assert result.scores.accuracy > 0.7
    assert ("word language model" in result.members) == (options == {"ngram": (1, 2)})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "nb", "params": {"alhpa": 1}}, "Did you mean alpha"),
        ({"model": "nb", "params": {"alpha": "-1"}}, "positive number"),
        ({"params": {"C": 1}}, "no parameters"),
        ({"model": "smv"}, "Did you mean svm"),
        ({"unknown": "diarits"}, "Did you mean diarist"),
        ({"ngrams": (1, 2)}, "Did you mean ngram"),
        ({"folds": 1}, "2 or more"),
        ({"test": "test.csv"}, "read_corpus"),
        ({"holdout": 0.2, "test": ENGLISH}, "does not go with"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        classify(ENGLISH, **options)


def test_too_few_labels_are_refused():
    with pytest.raises(InputError, match="--label"):
        classify(replace(ENGLISH, labels=None))
    with pytest.raises(InputError, match="two labels"):
        classify(ENGLISH.take(range(6)))


def test_the_estimator_keeps_scikit_learns_contract():
    numbers = np.array(
        [{"chronicler": 10, "diarist": 9, "reporter": 2}[label] for label in ENGLISH.labels]
    )
    fitted = AuthorClassifier().fit(ENGLISH.texts, numbers, groups=ENGLISH.groups)
    assert fitted.classes_.tolist() == [2, 9, 10] and fitted.score(ENGLISH.texts, numbers) == 1
    expected = fitted.predict_proba(ENGLISH.texts)
    for other in (
        pickle.loads(pickle.dumps(fitted)),
        clone(fitted).fit(ENGLISH.texts, numbers, ENGLISH.groups),
    ):
        np.testing.assert_array_equal(other.predict_proba(ENGLISH.texts), expected)
    with pytest.warns(UserWarning, match="no evidence"):
        assert fitted.predict([""])[0] in numbers


def test_the_estimator_in_a_grid_search_with_two_jobs():
    search = GridSearchCV(AuthorClassifier(), {"model": ["auto", "nb"]}, cv=GroupKFold(2), n_jobs=2)
    assert search.fit(ENGLISH.texts, ENGLISH.labels, groups=ENGLISH.groups).best_score_ > 0.9


@pytest.mark.parametrize("total", ["Total", "ИТОГО:", "合计"])
def test_the_total_of_a_table_is_no_class(total, caplog):
    from textfeat import classify, read_corpus

    texts = {"Poe": "the dark raven", "Twain": "a wide river"}
    rows = [
        {"author": name, "text": f"{text} n{at}"} for at in range(4) for name, text in texts.items()
    ]
    footer = {"author": total, "text": "128"}

    def classes(rows):
        return classify(read_corpus(rows), model="nb", evaluate=False).model.classes

    assert classes([*rows, footer]) == ["Poe", "Twain"]
    assert "the table's total" in caplog.text
    assert total in classes([footer, *rows, footer])

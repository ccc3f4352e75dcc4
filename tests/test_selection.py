"""--scale, --select and --reduce, against scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import PCA, LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_selection import chi2, mutual_info_classif
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import MinMaxScaler

from textfeat import InputError, UsageError, classify, load, read_corpus, save, vectorize
from textfeat.engine.threads import running

WORDS = [a + b + c for a in "bcdfg" for b in "aeiou" for c in "klmn"]
FIXED = {"model": "lr", "params": {"C": 10}}


def corpus(rows, seed, telling=True):
    """Class i overuses word i."""
    generator = np.random.default_rng(seed)
    texts = [[*generator.choice(WORDS, 20), *[WORDS[row % 3]] * 3 * telling] for row in range(rows)]
    return read_corpus(
        [
            {"text": " ".join(["all", *generator.permutation(words)]), "label": row % 3, "n": row}
            for row, words in enumerate(texts)
        ],
        columns="n:raw" if seed == 9 else None,
    )


OLD, NEW = corpus(90, 0), corpus(30, 1)
PLAIN = vectorize(OLD, weight="count")
COUNTS, NEW_COUNTS = PLAIN.matrix, vectorize(NEW, like=PLAIN).matrix


def selected(method):
    model = classify(OLD, evaluate=False, weight="count", select=method, **FIXED).model
    return set(model.members[0].view.names(model.counters[0]))


@pytest.mark.parametrize(
    ("method", "merit"),
    [
        ("variance", lambda: COUNTS.toarray().var(axis=0)),
        ("chi2", lambda: chi2(COUNTS, OLD.labels)[0]),
        ("mi", lambda: mutual_info_classif(COUNTS > 0, OLD.labels)),
    ],
)
def test_the_best_are_scikit_learns(method, merit):
    merits = dict(zip(PLAIN.names, merit(), strict=True))
    found = sorted(merits[name] for name in selected(f"{method}:12"))
    np.testing.assert_allclose(found, sorted(merits.values())[-12:])


@pytest.mark.parametrize("method", ["l1", "trees", "rfe"])
def test_models_select_the_telling_words(method):
    assert len(found := selected(f"{method}:4")) <= 4
    assert found >= set(WORDS[:3])


@pytest.mark.parametrize("method", ["chi2", "mi", "l1", "rfe"])
def test_selection_from_noise_scores_at_chance(method):
    noise = corpus(150, 2, telling=False)
    scores = classify(noise, ngram=(1, 2), select=f"{method}:150", folds=3, **FIXED).scores
    assert scores.accuracy < 0.45  # Selecting before the split gives 0.7 or more.


@pytest.mark.parametrize(
    ("options", "reference"),
    [
        ({"scale": "minmax"}, MinMaxScaler(clip=True)),
        ({"reduce": "pca:3"}, PCA(3, svd_solver="full")),
        ({"reduce": "svd:3"}, TruncatedSVD(3, random_state=0)),
        ({"reduce": "lda:3"}, LatentDirichletAllocation(3, random_state=0)),
    ],
)
def test_new_texts_are_transformed_like_scikit_learns(tmp_path, options, reference):
    save(vectorize(OLD, weight="count", **options), tmp_path / "old.npz")
    found = vectorize(NEW, like=load(tmp_path / "old.npz")).matrix.toarray()
    expected = reference.fit(COUNTS.toarray()).transform(NEW_COUNTS.toarray())
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_an_autoencoder_keeps_about_as_much_as_pca():
    dense = vectorize(OLD).matrix.toarray()

    def kept(method):
        codes = vectorize(OLD, reduce=f"{method}:5").matrix.toarray()
        return LinearRegression().fit(codes, dense).predict(codes).var(axis=0).sum()

    assert kept("autoencoder") > 0.85 * kept("pca")


def test_components_have_names_and_table_columns_join_after_them():
    result = vectorize(corpus(90, 9), weight="count", reduce="pca:2")
    assert result.names[2:] == ["column:n raw"]
    assert result.names[0].startswith(tuple(f"pca:1 ({word}, " for word in WORDS[:3]))
    assert result.matrix[:, 2].toarray().ravel().tolist() == list(range(90))


@pytest.mark.parametrize("model", ["auto", "nb"])
def test_a_feature_file_is_selected_and_reduced_inside_the_folds(model):
    result = classify(PLAIN, model=model, select="chi2:10", reduce="svd:3", folds=2)
    assert result.scores.accuracy > 0.8


def test_the_same_bytes_with_any_number_of_threads(tmp_path):
    for jobs in 1, 2:
        with running(jobs):
            result = classify(
                corpus(90, 9), select="l1:30", reduce="svd:4", evaluate=False, folds=2
            )
            save(result.model, tmp_path / f"{jobs}.model")
    assert (tmp_path / "1.model").read_bytes() == (tmp_path / "2.model").read_bytes()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"select": "chi:5"}, UsageError, "Did you mean chi2"),
        ({"select": "chi2:0"}, UsageError, "as in chi2:100"),
        ({"reduce": 50}, UsageError, "as in svd:100"),
        ({"reduce": "pca:500"}, InputError, "needs more than 500 texts"),
        ({"reduce": "pca", "model": "delta"}, UsageError, "--reduce does not go"),
    ],
)
def test_wrong_requests(options, error, words):
    with pytest.raises(error, match=words):
        classify(OLD, **options)

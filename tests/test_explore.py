import math
from collections import Counter

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import cdist
from scipy.stats import kruskal, spearmanr, zscore
from sklearn.decomposition import PCA
from textfeat.corpora import sample_path

from textfeat import Corpus, InputError, UsageError, explore, read_corpus, style_table, tokenize


def corpus_of(texts, labels=None, groups=None):
    return Corpus(list(texts), [f"t{row}" for row in range(len(texts))], labels, groups)


def rates(texts, words):
    counts = [Counter(tokens) for tokens in tokenize(texts)]
    totals = sum(counts, Counter())
    common = sorted(totals, key=lambda word: (-totals[word], word))[:words]
    return np.array([[own[word] / own.total() for word in common] for own in counts])


@pytest.fixture(scope="module")
def english():
    return read_corpus(sample_path("en"))


@pytest.fixture(scope="module")
def explored(english):
    return explore(english, words=50)


def test_log_odds_of_a_worked_example():
    result = explore(corpus_of(["upon upon upon the", "on the the the the the"], ["H", "M"]))
    (upon,) = result.distinctive.log_odds["H"]
    prior = 500 * 3 / 10
    ratio = (3 + prior) / (4 + 500 - 3 - prior) / (prior / (6 + 500 - prior))
    assert upon.word == "upon"
    assert upon.score == pytest.approx(math.log(ratio) / math.sqrt(1 / (3 + prior) + 1 / prior))
    assert (upon.own, upon.others) == (0.75, 0)


def test_zeta_counts_segments_and_not_uses():
    def segment(*words):
        return " ".join([*words, *["the"] * (50 - len(words))])

    ours = " ".join([segment("steady", *["burst"] * 30), *[segment("steady")] * 3])
    theirs = " ".join([segment("steady"), segment()])
    found = explore(corpus_of([ours, theirs], ["A", "B"])).distinctive
    assert found.segment_length == 50
    assert [(each.word, each.score) for each in found.zeta["A"]] == [
        ("steady", 1 - 1 / 2),
        ("burst", 1 / 4),
    ]
    assert found.log_odds["A"][0].word == "burst"


def test_a_name_from_one_work_is_not_distinctive():
    texts = ["Emma Emma Emma whilst it", "whilst it", "while it", "while it is"]
    found = explore(corpus_of(texts, list("AABB"))).distinctive
    assert [each.word for each in found.log_odds["A"]] == ["whilst"]


def test_the_map_is_a_pca_of_z_scores(english, explored):
    scores = zscore(rates(english.texts, 50))
    pca = PCA(2, svd_solver="full")
    points = pca.fit_transform(scores / np.linalg.norm(scores, axis=1, keepdims=True))
    assert np.allclose(abs(explored.map.points), abs(points))
    assert explored.map.explained == pytest.approx(pca.explained_variance_ratio_)


def test_tsne_repeats(english):
    first, second = (explore(english.take(range(0, 72, 4)), map="tsne").map for _ in range(2))
    assert first.method == "tsne"
    assert np.array_equal(first.points, second.points)


def test_the_tree_joins_works_by_burrows_delta(english):
    tree = explore(english, words=50, distance="burrows").tree
    works = [" ".join(english.texts[start : start + 6]) for start in range(0, 72, 6)]
    scores = zscore(rates(works, 50), ddof=1)
    assert tree.leaves.names == english.groups[::6]
    assert np.allclose(tree.distances, cdist(scores, scores, "cityblock") / 50)
    clusters = fcluster(tree.linkage, 3, "maxclust")
    assert len(set(zip(clusters, english.labels[::6], strict=True))) == 3
    assert (tree.agreement.hits, tree.agreement.count) == (12, 12)
    assert tree.agreement.chance == pytest.approx(3 / 11)


def test_style_is_ranked_by_kruskal_wallis(english, explored):
    style, table = explored.style, style_table(english)
    first, second = style.names[:2]
    statistic = kruskal(*(own[first] for _, own in table.groupby("label"))).statistic
    assert style.separation[0] == pytest.approx((statistic - 2) / (72 - 3))
    assert list(style.separation) == sorted(style.separation, reverse=True)
    assert style.correlations[0, 1] == pytest.approx(spearmanr(table[first], table[second])[0])


def test_neighbours_from_the_same_work_prove_nothing():
    texts = ["a a b", "a a a b", "c c d", "c c c d", "a a a a b", "c c c c d"]
    labels, works = list("XXXXYY"), ["one", "one", "two", "two", "three", "four"]
    assert explore(corpus_of(texts, labels, works)).map.agreement.hits == 0


def test_many_texts_are_pooled_in_batches(english):
    words = np.random.default_rng(0).choice(tokenize(" ".join(english.texts)), (1500, 8))
    result = explore(corpus_of(list(map(" ".join, words)), ["A", "B", "B"] * 499 + [""] * 3))
    assert result.classes == ["B", "A"]
    assert result.tree.leaves.kind == "batch"
    assert Counter(result.tree.leaves.classes.tolist()) == {0: 8, 1: 5, -1: 3}
    assert set(np.bincount(result.tree.leaves.of_rows + 1)[1:]) == {93, 1}
    assert len(result.map.rows) == 1000
    assert {1497, 1498, 1499} <= set(result.map.rows)


@pytest.mark.parametrize(
    "options",
    [{"map": "umap"}, {"words": 1}, {"distance": "far"}, {"ngram": (1, 2)}, {"unknown": "nobody"}],
)
def test_wrong_options_are_refused(english, options):
    with pytest.raises(UsageError):
        explore(english, **options)


@pytest.mark.parametrize("corpus", [corpus_of(["...", ""]), ["a list"]])
def test_input_without_words_is_refused(corpus):
    with pytest.raises(InputError):
        explore(corpus)


def test_the_command_prints_the_finding_and_applies_token_options(cli, tmp_path):
    result = cli("explore", sample_path("ru"), "--stop-words", "nltk", "--json").json
    assert result["classes"] == {"летописец": 24, "рассказчица": 24, "репортёр": 24}
    assert result["finding"][0] in (tmp_path / "explore.html").read_text(encoding="utf-8")
    assert "я" not in [each["word"] for each in result["distinctive"]["zeta"]["рассказчица"]]


def test_hamilton_writes_upon(data_dir):
    result = explore(read_corpus(data_dir / "federalist.csv.gz"), unknown=["disputed"])
    assert result.distinctive.log_odds["Hamilton"][0].word == "upon"
    assert result.distinctive.zeta["Hamilton"][0].word == "upon"

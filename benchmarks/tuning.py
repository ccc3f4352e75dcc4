"""A 12-point grid over n-grams, weights and alpha: tune against GridSearchCV, on two cores.

Both sides run five folds, train the winner on all the texts and score it on the test side. Both
are warm, with their workers started and their kernels loaded.

    TEXTFEAT_DATA=FOLDER python benchmarks/tuning.py [TASK...]
"""

import sys

from harness import corpus_path, print_row, seconds
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline

from textfeat import read_corpus, tune
from textfeat.engine.threads import running

JOBS = 2
NGRAMS, ALPHAS = [(1, 1), (1, 2)], [0.01, 0.1, 1]


def ours(train, test):
    grid = {"ngram": NGRAMS, "weight": ["tfidf", "sublinear"], "alpha": ALPHAS}
    with running(JOBS):
        return tune(train, grid, test=test, metric="accuracy", folds=5).scores.accuracy


def theirs(train, test):
    grid = {"words__ngram_range": NGRAMS, "words__sublinear_tf": [False, True], "nb__alpha": ALPHAS}
    pipeline = Pipeline([("words", TfidfVectorizer()), ("nb", MultinomialNB())])
    search = GridSearchCV(pipeline, grid, scoring="accuracy", cv=5, n_jobs=JOBS)
    return search.fit(train.texts, train.labels).score(test.texts, test.labels)


def measured(search, train, test):
    search(train.take(range(0, len(train), 5)), test)
    accuracies = []
    return seconds(lambda: accuracies.append(search(train, test))), accuracies[0]


if __name__ == "__main__":
    print_row("Task", "GridSearchCV", "tune", "Times faster", "Its accuracy", "Ours")
    print_row(*["---"] * 6)
    for task in sys.argv[1:] or ["spooky", "c50"]:
        sides = [read_corpus(corpus_path(f"{task}.{side}")) for side in ("train", "test")]
        (slow, peer), (fast, own) = measured(theirs, *sides), measured(ours, *sides)
        times = f"{slow:.1f} s", f"{fast:.1f} s", f"{slow / fast:.1f}"
        print_row(task, *times, f"{peer:.3f}", f"{own:.3f}")

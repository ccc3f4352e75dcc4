"""The default classifier beside a word and character TF-IDF SVM, on each task's test side.

TEXTFEAT_DATA=FOLDER python benchmarks/accuracy.py [TASK...]

Where works come from different editions, the peer also runs on text with one shape of quote and
dash, as textfeat sees it.
"""

import logging
import re
import sys

import numpy as np
from harness import TASKS, corpus_path, peer_features, print_row
from sklearn.svm import LinearSVC

from textfeat import classify, read_corpus


def one_typography(text):
    text = re.sub(r"\s+", " ", text.replace("...", "…").replace("ё", "е"))
    text = re.sub(r" ?(?:[\"«»“”„]|(?<!\w)['‘’]|['‘’](?!\w))+ ?", '"', text)
    return re.sub(r" ?[-–—]+ ?", "-", text)


def peer_hits(task, train, test, prepare=str):
    features = peer_features(task)
    known = features.fit_transform(list(map(prepare, train.texts)))
    new = features.transform(list(map(prepare, test.texts)))
    return LinearSVC(tol=0.01, random_state=0).fit(known, train.labels).predict(new) == test.labels


def beside(ours, theirs, works):
    """The peer's accuracy, and our lead with its 95% interval, by resampling whole works."""
    works = np.unique(works, return_inverse=True)[1]
    leads, sizes = np.bincount(works, ours - 1.0 * theirs), np.bincount(works)
    draws = np.random.default_rng(0).integers(len(sizes), size=(2000, len(sizes)))
    low, high = np.percentile(leads[draws].sum(axis=1) / sizes[draws].sum(axis=1), [2.5, 97.5])
    return f"{theirs.mean():.3f}; {leads.sum() / sizes.sum():+.3f} ({low:+.3f} to {high:+.3f})"


def main():
    logging.disable(logging.WARNING)
    print_row(
        "Task", "Accuracy", "Log loss", "Confidence", "Peer; lead", "Peer, one typography; lead"
    )
    print_row(*["---"] * 6)
    for task in sys.argv[1:] or TASKS:
        train, test = (read_corpus(corpus_path(f"{task}.{side}")) for side in ("train", "test"))
        evaluation = classify(train, test=test).evaluation
        ours = np.array(evaluation.predictions.labels) == test.labels
        scores, works = evaluation.scores, test.groups or range(len(test))
        figures = scores.accuracy, scores.log_loss, scores.mean_confidence
        print_row(
            task,
            *(f"{figure:.3f}" for figure in figures),
            beside(ours, peer_hits(task, train, test), works),
            beside(ours, peer_hits(task, train, test, one_typography), works)
            if test.groups
            else "",
        )


if __name__ == "__main__":
    main()

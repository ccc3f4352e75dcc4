"""Text beside table columns: accuracy on clothing reviews and songs, and on shuffled labels.

TEXTFEAT_DATA=FOLDER python benchmarks/columns.py [clothing] [songs] [shuffled]
"""

import logging
import sys
from dataclasses import replace

import numpy as np
from harness import corpus_path, print_row

from textfeat import classify, read_corpus

CLOTHING = {
    "text": ["Title", "Review Text"],
    "label": "Recommended IND",
    "columns": ["Age", "Positive Feedback Count", "Division Name", "Department Name", "Class Name"],
}
AUDIO = [
    *("danceability", "energy", "key", "loudness", "mode", "speechiness", "acousticness"),
    *("instrumentalness", "liveness", "valence", "tempo", "duration_ms"),
]
SONGS = {"label": "playlist_genre", "where": ["language=en", "playlist_genre!=latin"]}
COUNTS = {"stop_words": "nltk", "weight": "count", "min_count": 5, "scale": "minmax"}


def clothing():
    sides = (corpus_path(f"clothing.{side}") for side in ("train", "test"))
    train, test = (read_corpus(path, **CLOTHING) for path in sides)
    yield "auto", [classify(train, test=test).scores]
    yield "auto, no columns", [classify(train, test=test, columns=[]).scores]
    yield "lr", [classify(train, test=test, model="lr").scores]
    yield "lightgbm", [classify(train, test=test, model="lightgbm").scores]


def songs():
    corpus = read_corpus(corpus_path("songs"), **SONGS, columns=AUDIO)
    yield "auto", [classify(corpus).scores]
    yield "auto, seeds 1 to 3", [classify(corpus, seed=seed).scores for seed in (1, 2, 3)]
    yield "auto, no columns", [classify(corpus, columns=[]).scores]
    for reduce in "pca:50", "svd:50", "lda:20", "autoencoder:50":
        scores = classify(corpus, model="lightgbm", reduce=reduce, **COUNTS).scores
        yield f"lightgbm, {reduce}", [scores]


def shuffled():
    corpus = read_corpus(corpus_path("songs"), **SONGS, columns="track_artist:target")
    generator = np.random.default_rng(0)
    corpora = [replace(corpus, labels=generator.permutation(corpus.labels).tolist()) for _ in "abc"]
    fixed = {"model": "lr", "params": {"C": 10}}
    for method in "chi2", "mi", "l1", "trees", "rfe":
        options = {"select": f"{method}:300", "columns": [], **fixed}
        yield f"lr, {method}:300", [classify(each, **options).scores for each in corpora]
    yield "lr, target rate", [classify(each, **fixed).scores for each in corpora]


def main():
    logging.disable(logging.WARNING)
    tasks = {task.__name__: task for task in (clothing, songs, shuffled)}
    print_row("Task", "Model", "Macro-F1", "Accuracy", "Majority baseline")
    print_row(*["---"] * 5)
    for task in sys.argv[1:] or tasks:
        for model, runs in tasks[task]():
            figures = np.mean([(s.macro_f1, s.accuracy, s.majority_baseline) for s in runs], axis=0)
            print_row(task, model, *(f"{figure:.3f}" for figure in figures))


if __name__ == "__main__":
    main()

"""`classify --test` beside a scikit-learn script, as whole processes on two cores.

TEXTFEAT_DATA=FOLDER python benchmarks/classifying.py [TASK...]

The script tunes a word and character TF-IDF SVM over three values of C and five folds. It
vectorizes once, outside the folds, which is the quickest way to write it. It is stopped after
a minute, or once it has taken half as long again as textfeat, whichever is later.
"""

import os
import signal
import subprocess
import sys
from functools import partial

from harness import TASKS, corpus_frame, corpus_path, peer_features, print_row, seconds
from sklearn.model_selection import GridSearchCV
from sklearn.svm import LinearSVC


def peer(task):
    train, test = corpus_frame(f"{task}.train"), corpus_frame(f"{task}.test")
    features, label = peer_features(task), "author" if "author" in train else "label"
    search = GridSearchCV(LinearSVC(), {"C": [0.1, 1, 10]}, cv=5, n_jobs=2)
    search.fit(features.fit_transform(train.text), train[label])
    print(search.score(features.transform(test.text), test[label]))


def run(*arguments, limit=None):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, *arguments], start_new_session=True, **quiet) as process:
        try:
            if process.wait(limit):
                raise RuntimeError(f"{arguments} failed")
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)


def main():
    print_row("Task", "scikit-learn", "textfeat", "Ratio")
    print_row(*["---"] * 4)
    for task in sys.argv[1:] or TASKS:
        train, test = corpus_path(f"{task}.train"), corpus_path(f"{task}.test")
        ours = seconds(partial(run, "-m", "textfeat", "classify", train, "--test", test))
        limit = max(60, 1.5 * ours)
        theirs = seconds(partial(run, __file__, "--peer", task, limit=limit))
        over = "over " if theirs >= limit else ""
        print_row(task, f"{over}{theirs:.1f} s", f"{ours:.1f} s", f"{over}{theirs / ours:.1f}x")


if __name__ == "__main__":
    peer(sys.argv[2]) if sys.argv[1:2] == ["--peer"] else main()

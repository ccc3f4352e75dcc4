"""What the benchmarks share."""

import compileall
import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import rjieba
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union

# As pip has done for the peers. An editable install may otherwise compile at each start.
for package in "textfeat", "cli":
    compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)

TASKS = ["spooky", "en_passages", "ru_passages", "zh_passages", "c50", "zh_news", "newsgroups"]


def corpus_path(name):
    return Path(os.environ["TEXTFEAT_DATA"]).resolve() / f"{name}.csv.gz"


def corpus_frame(name):
    return pd.read_csv(corpus_path(name), dtype=str, keep_default_na=False)


def cut(text):
    return rjieba.cut(text)  # as a function that can be pickled for the workers


def peer_features(task):
    """What an expert builds from scikit-learn: words with marks, and characters."""
    if task.startswith("zh"):
        words, orders = {"tokenizer": cut, "token_pattern": None}, (1, 3)
    else:
        words, orders = {"token_pattern": r"\w+|[^\w\s]"}, (2, 5)
    return make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, **words),
        TfidfVectorizer(analyzer="char", ngram_range=orders, sublinear_tf=True),
    )


def seconds(work, repeats=1):
    """The best of so many runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


# A child's peak memory starts from its parent's, so the parent must be small.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def run_textfeat(*arguments, folder=None):
    """The seconds, the peak megabytes and the output of a whole command."""
    command = [sys.executable, "-m", "textfeat", *map(str, arguments), "--quiet"]
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", LAUNCHER, *command], cwd=folder)
    *lines, peak = output.splitlines()
    return time.perf_counter() - start, int(peak), b"".join(lines)


def print_row(*cells):
    """As a line of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)

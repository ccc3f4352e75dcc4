"""TF-IDF fit_transform beside scikit-learn, warm, in one run; then memory and start-up.

TEXTFEAT_DATA=FOLDER python benchmarks/vectorizing.py
"""

import logging
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import jieba
import pymorphy3
import rjieba
from harness import corpus_frame, print_row, seconds
from sklearn.feature_extraction import text as sklearn
from textfeat.corpora import sample_path

import textfeat
from textfeat.languages import russian

BIGRAMS = {"ngram_range": (1, 2)}
CHARACTERS = {"analyzer": "char", "ngram_range": (2, 5)}
MORPH = pymorphy3.MorphAnalyzer()


def ours(texts, **options):
    russian.lemmatize.cache_clear()  # Both sides start each run with no lemma cached.
    textfeat.TfidfVectorizer(**options).fit_transform(texts)


def peer(texts, **options):
    sklearn.TfidfVectorizer(**options).fit_transform(texts)


def peer_with(tokenizer):
    return partial(peer, tokenizer=tokenizer, token_pattern=None, **BIGRAMS)


def peer_with_lemmas(texts):
    lemma = cache(lambda word: MORPH.parse(word)[0].normal_form)
    peer_with(lambda text: list(map(lemma, re.findall(r"\w+", text))))(texts)


CASES = [
    ("newsgroups.train", "words", {}, {"scikit-learn": peer}),
    ("newsgroups.train", "word 1-2-grams", BIGRAMS, {"scikit-learn": partial(peer, **BIGRAMS)}),
    (
        "spooky.train",
        "character 2-5-grams",
        CHARACTERS,
        {"scikit-learn": partial(peer, **CHARACTERS)},
    ),
    (
        "zh_shopping",
        "word 1-2-grams",
        BIGRAMS,
        {
            "jieba + scikit-learn": peer_with(jieba.lcut),
            "rjieba + scikit-learn": peer_with(rjieba.cut),
        },
    ),
    (
        "ru_works",
        "lemma 1-2-grams",
        {"lemma": True, **BIGRAMS},
        {"cached pymorphy3 + scikit-learn": peer_with_lemmas},
    ),
]

SCRIPT = """
import sys, pandas, scipy.sparse
from sklearn.feature_extraction.text import TfidfVectorizer
matrix = TfidfVectorizer().fit_transform(pandas.read_csv(sys.argv[1])["text"])
scipy.sparse.save_npz("peer.npz", matrix)
"""


def added_megabytes(vectorize):
    """Linux only: how far the peak of resident memory rises, in a process of its own."""

    def megabytes(field):
        return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024

    texts = corpus_frame("newsgroups.train").text.tolist()
    vectorize(texts[:300], **BIGRAMS)
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    vectorize(texts, **BIGRAMS)
    return megabytes("VmHWM") - before


def compare(work, peer_name, theirs, own, unit="s"):
    print_row(work, peer_name, f"{theirs:.3g} {unit}", f"{own:.3g} {unit}", f"{theirs / own:.1f}x")


def main():
    logging.disable(logging.WARNING)
    print_row("Work", "Peer", "Peer's cost", "textfeat's", "Ratio")
    print_row(*["---"] * 5)
    for corpus, work, options, peers in CASES:
        texts = corpus_frame(corpus).text.tolist()
        ours(texts[:5], **options)
        own = seconds(partial(ours, texts, **options), 3)
        for name, vectorize in peers.items():
            vectorize(texts[:1])
            compare(f"{corpus}, {work}", name, seconds(partial(vectorize, texts), 2), own)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        # What the allocator keeps back depends on the threads' timing.
        memory = [
            next(pool.map(added_megabytes, [peer])),
            median(pool.map(added_megabytes, [ours] * 5)),
        ]
    compare("newsgroups.train, word 1-2-grams: added peak memory", "scikit-learn", *memory, "MB")

    texts = corpus_frame("spooky.train").text.tolist()
    fitted = [side.TfidfVectorizer(**BIGRAMS).fit(texts) for side in (sklearn, textfeat)]
    short = [1000 * seconds(partial(each.transform, texts[:1]), 300) for each in fitted]
    compare("transform of one sentence", "scikit-learn", *short, "ms")

    with tempfile.TemporaryDirectory() as folder:

        def run(*arguments):
            command = [sys.executable, *arguments]
            return seconds(
                partial(subprocess.run, command, cwd=folder, capture_output=True, check=True), 5
            )

        script = run("-c", SCRIPT, sample_path("en"))
        for arguments in ["--help"], ["vectorize", sample_path("en")]:
            own = run("-m", "textfeat", *arguments)
            compare(
                f"`textfeat {arguments[0]}`", "a scikit-learn script on the sample", script, own
            )


if __name__ == "__main__":
    main()

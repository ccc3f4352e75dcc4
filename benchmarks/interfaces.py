"""Every feature beside its peer, through Python and the command line: how many times as fast.

    TEXTFEAT_DATA=FOLDER python benchmarks/interfaces.py [PATTERN] [--cpu]

PATTERN picks rows, as in "hashing.*Python zh". `--cpu` counts processor time, for a busy machine.
The times themselves go to standard error. peers.py has the peers.

Python calls are warm, but start with no stem, lemma or part of speech cached on either side.
Commands are whole processes, run two at a time: on two cores textfeat then has one, like its peer.
"""

import logging
import os
import re
import subprocess
import sys
import time
import warnings
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import pandas as pd
import peers
from harness import corpus_frame, peer_features, print_row
from peers import BIGRAMS
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import textfeat
from textfeat.languages import russian
from textfeat.report import predict_page

ALL = "en zh ru"
SIZES = ["One text", "100 rows", "Many rows", "Books"]
SCRATCH = TemporaryDirectory()
FOLDER = Path(SCRATCH.name)


@cache
def inputs(lang):
    """The texts of each size, from other corpora than the headline figures."""
    if lang == "en":
        rows = [text for text in corpus_frame("clothing.test")["Review Text"] if text][:3000]
        books = sorted(corpus_frame("en_works").text, key=len)[:2]
    elif lang == "zh":
        rows = corpus_frame("zh_news.test").text.tolist()
        books = sorted(corpus_frame("zh_works").text, key=len)[-4:]
    else:
        passages = corpus_frame("ru_passages.test")
        rows = corpus_frame("gold_ru_sentences").text.tolist() + passages.text.tolist()[::2]
        books = passages.groupby("author").text.agg("\n\n".join).tolist()[:3]
    return [rows[:1], rows[:100], rows, books]


@cache
def training(lang):
    return corpus_frame(f"{lang}_passages.train").sample(1000, random_state=0)


@cache
def saved(lang, kind):
    """The path of something fitted on the training rows."""
    rows, path = training(lang), FOLDER / f"{lang}.{kind}"
    if kind == "model":
        textfeat.save(textfeat.AuthorClassifier().fit(rows.text, rows.author, rows.work), path)
    elif kind == "npz":
        textfeat.save(textfeat.vectorize(textfeat.read_corpus(rows), ngram=(1, 2)), path)
    elif kind == "pipeline":
        pipeline = make_pipeline(peer_features(lang), LinearSVC())
        joblib.dump(pipeline.fit(rows.text, rows.author), path)
    else:
        joblib.dump(peers.vectorizer(lang, **BIGRAMS).fit(rows.text), path)
    return path


# Each of these takes a language, and gives textfeat's function of the texts and the peer's.


def vectorizers(lang, kind="Tfidf", **options):
    own = getattr(textfeat, f"{kind}Vectorizer")(**options)
    return own, peers.vectorizer(lang, kind, **options)


def fitting(lang, **options):
    return [each.fit_transform for each in vectorizers(lang, **options)]


def transforming(lang, **options):
    return [each.fit(training(lang).text).transform for each in vectorizers(lang, **options)]


def listed(lang):
    terms = peers.vectorizer(lang, max_features=5000, **BIGRAMS).fit(training(lang).text)
    return transforming(lang, kind="Count", vocabulary=terms.vocabulary_, **BIGRAMS)


def naming(lang):
    def names(side):
        fitted = cache(lambda texts: vectorizers(lang, **BIGRAMS)[side].fit(texts))
        return lambda texts: fitted(texts).get_feature_names_out()

    return names(0), names(1)


def reducing(lang, option):
    def cold(vectorizer, texts):
        russian.lemmatize.cache_clear()
        peers.reducer(lang, option).cache_clear()
        vectorizer.fit_transform(texts)

    sides = textfeat.TfidfVectorizer(**{option: True}), peers.vectorizer(lang, reduce=option)
    return [partial(cold, each) for each in sides]


def tokenizing(lang):
    return textfeat.tokenize, partial(peers.tokenize, lang)


def styling(lang, style):
    peer = partial(peers.style, lang, measures=getattr(peers, f"{style}_measures"))

    def own(texts):
        russian.LANGUAGE.part_of_speech.cache_clear()
        textfeat.style_table(texts, style)

    return own, peer


def loading(lang):
    model, pipeline = saved(lang, "model"), saved(lang, "pipeline")
    return lambda _: textfeat.load(model), lambda _: joblib.load(pipeline)


def predicting(lang):
    model, pipeline = (load(None) for load in loading(lang))
    return model.predict_proba, pipeline.decision_function


def reporting(lang):
    model, pipeline = (load(None) for load in loading(lang))
    page = FOLDER / "page.html"
    return lambda texts: predict_page(model, texts).save(page), partial(peers.report, pipeline)


CHAR = {"analyzer": "char", "ngram_range": (2, 3)}
CHAR_WB = {"analyzer": "char_wb", "ngram_range": (2, 3)}
CALLS = [
    ("words, fit_transform", ALL, partial(fitting, **BIGRAMS)),
    ("words, transform", ALL, partial(transforming, **BIGRAMS)),
    ("counts, transform", ALL, partial(transforming, kind="Count")),
    ("listed vocabulary", ALL, listed),
    ("feature names", ALL, naming),
    ("hashing", ALL, partial(transforming, kind="Hashing", **BIGRAMS)),
    ("char, fit_transform", ALL, partial(fitting, **CHAR)),
    ("char, transform", ALL, partial(transforming, **CHAR)),
    ("char_wb, transform", ALL, partial(transforming, **CHAR_WB)),
    ("stems", "en ru", partial(reducing, option="stem")),
    ("lemmas", "ru", partial(reducing, option="lemma")),
    ("tokenize", ALL, tokenizing),
    ("basic style", ALL, partial(styling, style="basic")),
    ("full style", ALL, partial(styling, style="full")),
    ("load a model", ALL, loading),
    ("predict", ALL, predicting),
    ("report", ALL, reporting),
]
# The job of peers.py, textfeat's arguments, and the files that the two need.
COMMANDS = [
    ("words", ALL, "vectorize {corpus} --ngram 1-2", []),
    ("transform", ALL, "vectorize {corpus} --like {0}", ["npz", "vectorizer"]),
    ("hashing", ALL, "vectorize {corpus} --ngram 1-2 --hash 1048576", []),
    ("char", ALL, "vectorize {corpus} --char-ngram 2-3", []),
    ("stems", "en ru", "vectorize {corpus} --stem", []),
    ("lemmas", "ru", "vectorize {corpus} --lemma", []),
    ("tokenize", ALL, "tokenize {corpus}", []),
    ("style", ALL, "style {corpus} --style basic", []),
    ("predict", ALL, "predict {0} {corpus}", ["model", "pipeline"]),
    ("report", ALL, "predict {0} {corpus} --report page.html", ["model", "pipeline"]),
]


def call_seconds(work, texts, clock):
    """The best of as many runs as fit in a third of a second, or the only one."""
    times = []
    while sum(times) < 0.3 and len(times) < 50:
        start = clock()
        work(texts)
        times.append(clock() - start)
    return min(times)


def time_calls(feature, lang, make, cpu):
    sides, clock = make(lang), time.process_time if cpu else time.perf_counter
    sizes = list(map(tuple, inputs(lang)))
    # A first call loads dictionaries and kernels, or fits what is to be named.
    for work in sides:
        for texts in sizes if make is naming else sizes[1:2]:
            work(texts)
    sizes = sizes[:1] if make is loading else sizes
    return [[call_seconds(work, texts, clock) for work in sides] for texts in sizes]


def process_seconds(arguments, cpu):
    with TemporaryDirectory() as folder:
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise subprocess.CalledProcessError(status, command)
        return usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - start


def time_commands(job, lang, template, needs, cpu):
    files, commands = [saved(lang, kind) for kind in needs], []
    one, _, many, books = inputs(lang)  # 100 rows are all start-up, like one.
    for size, texts in enumerate([one, many, books]):
        corpus = FOLDER / f"{lang}{size}.csv"
        pd.DataFrame({"text": texts}).to_csv(corpus, index=False)
        own = [part.format(*files, corpus=corpus) for part in template.split()]
        commands += [["-m", "textfeat", *own], [peers.__file__, job, lang, corpus]]
    with ThreadPoolExecutor(2) as pool:
        times = list(pool.map(partial(process_seconds, cpu=cpu), commands))
    return [times[:2], None, times[2:4], times[4:]]


def time_start_up(_feature, _lang, own, peer, cpu):
    return [[min(process_seconds(side, cpu) for _ in range(2)) for side in (own, peer)]]


IMPORT = "from {} import TfidfVectorizer as V; V().fit_transform(['a text'])"
PEER_IMPORT = ["-c", IMPORT.format("sklearn.feature_extraction.text")]
INTERFACES = [
    ("Python", time_calls, CALLS),
    ("Python", time_start_up, [("start-up", "en", ["-c", IMPORT.format("textfeat")], PEER_IMPORT)]),
    ("CLI", time_commands, COMMANDS),
    ("CLI", time_start_up, [("--help", "en", ["-m", "textfeat", "--help"], PEER_IMPORT)]),
]


def print_cells(feature, interface, lang, times):
    spent = (f"{1000 * own:.4g}/{1000 * peer:.4g}" for own, peer in filter(None, times))
    print(feature, interface, lang, "in ms:", *spent, file=sys.stderr)
    ratios = [f"{pair[1] / pair[0]:.2f}x" if pair else "" for pair in times]
    print_row(feature, interface, lang, *ratios, *[""] * (len(SIZES) - len(times)))


def main():
    parser = ArgumentParser()
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--cpu", action="store_true")
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    print_row("Feature", "Interface", "Language", *SIZES)
    print_row(*["---"] * 7)
    for interface, measure, cases in INTERFACES:
        for feature, langs, *case in cases:
            for lang in langs.split():
                if re.search(given.pattern, f"{feature} {interface} {lang}"):
                    times = measure(feature, lang, *case, given.cpu)
                    print_cells(feature, interface, lang, times)


if __name__ == "__main__":
    main()

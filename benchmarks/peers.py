"""What an expert would write without textfeat. As a script: `peers.py JOB LANGUAGE CORPUS`.

Imports are inside the functions, so that a job waits only for what it uses.
"""

import re
import sys
from collections import Counter
from functools import cache
from math import log2
from pathlib import Path
from string import punctuation

WORD = re.compile(r"\w+")
SENTENCE = re.compile(r"[^.!?。！？\s][^.!?。！？]*")
MARK = re.compile(r"[^\w\s]")
SHORT_WORDS = ["the", "of", "и", "не", "的", "了"] * 20  # textfeat counts 120
NAMES = {"en": "english", "ru": "russian"}


def splitter(lang):
    """From a lowered text to its words."""
    return chinese_words if lang == "zh" else WORD.findall


def chinese_words(text):
    import rjieba

    return list(filter(str.isalnum, rjieba.cut(text)))


@cache
def reducer(lang, kind):
    """From a word to its stem or lemma."""
    if kind == "lemma":
        from pymorphy3 import MorphAnalyzer

        parse = MorphAnalyzer(result_type=None).parse
        return cache(lambda word: parse(word)[0][2])
    from Stemmer import Stemmer

    return cache(Stemmer(NAMES[lang], 0).stemWord)


def vectorizer(lang, kind="Tfidf", reduce=None, **options):
    from sklearn.feature_extraction import text

    split = splitter(lang)
    if reduce:
        term = reducer(lang, reduce)
        options |= {"tokenizer": lambda text: list(map(term, split(text))), "token_pattern": None}
    elif "analyzer" not in options:
        options |= {"tokenizer": split, "token_pattern": None}
    return getattr(text, f"{kind}Vectorizer")(**options)


def tokenize(lang, texts):
    return list(map(splitter(lang), map(str.lower, texts)))


def basic_measures(text, words):
    size = max(len(words), 1)
    return [
        len(words),
        size / max(len(SENTENCE.findall(text)), 1),
        len(set(words)) / size,
        sum(map(len, words)) / size,
        len(MARK.findall(text)) / max(len(text), 1),
    ]


def full_measures(text, words):
    """With richness and the rates of marks and short words, but no grammar and no dialogue."""
    counts, size = Counter(words), max(len(words), 1)
    spectrum, windows = Counter(counts.values()), range(max(size - 49, 1))
    return [
        *basic_measures(text, words),
        sum(len(set(words[start : start + 50])) for start in windows) / len(windows),
        spectrum[1] / size,
        sum(types * n * (n - 1) for n, types in spectrum.items()) / size**2,
        sum(types * n * log2(size / n) for n, types in spectrum.items()) / size,
        sum(map(str.isupper, text)) / max(len(text), 1),
        *(text.count(mark) / size for mark in punctuation),
        *(counts.get(word, 0) / size for word in SHORT_WORDS),
    ]


def style(lang, texts, measures=basic_measures):
    import pandas as pd

    return pd.DataFrame(list(map(measures, texts, tokenize(lang, texts))))


def predict(pipeline, texts):
    import pandas as pd

    return pd.DataFrame(pipeline.decision_function(texts), columns=pipeline.classes_)


def report(pipeline, texts):
    """A page with two charts, the verdicts, and the strongest features of the first texts."""
    from io import StringIO

    import pandas as pd
    from matplotlib.figure import Figure

    features, svm = pipeline[0], pipeline[1]
    matrix, names = features.transform(texts), features.get_feature_names_out()
    scores = pd.DataFrame(svm.decision_function(matrix), columns=svm.classes_)
    winners = scores.to_numpy().argmax(axis=1)
    evidence = [
        names[row.indices[(row.data * svm.coef_[winner, row.indices]).argsort()[-8:]]]
        for row, winner in zip(matrix[:20], winners, strict=False)
    ]
    figure, chart = Figure(layout="constrained"), StringIO()
    left, right = figure.subplots(1, 2)
    left.barh(range(len(svm.classes_)), scores.mean())
    right.hist(scores.max(axis=1))
    figure.savefig(chart, format="svg")
    return chart.getvalue() + scores[:200].to_html() + pd.DataFrame(evidence).to_html()


def run(job, lang, path):
    import pandas as pd

    texts = pd.read_csv(path, dtype=str, keep_default_na=False).text.tolist()
    if job == "tokenize":
        print("\n".join(map(" ".join, tokenize(lang, texts))))
    elif job == "style":
        style(lang, texts).to_csv(sys.stdout)
    elif job in ("predict", "report"):
        from joblib import load

        pipeline = load(Path(path).with_name(f"{lang}.pipeline"))
        if job == "report":
            Path("peer.html").write_text(report(pipeline, texts))
        else:
            predict(pipeline, texts).to_csv(sys.stdout)
    else:
        from joblib import load
        from scipy.sparse import save_npz

        if job == "transform":
            matrix = load(Path(path).with_name(f"{lang}.vectorizer")).transform(texts)
        else:
            matrix = vectorizer(lang, **VECTORIZERS[job]).fit_transform(texts)
        save_npz("peer.npz", matrix, compressed=False)


BIGRAMS = {"ngram_range": (1, 2)}
VECTORIZERS = {
    "words": BIGRAMS,
    "hashing": {"kind": "Hashing", **BIGRAMS},
    "char": {"analyzer": "char", "ngram_range": (2, 3)},
    "stems": {"reduce": "stem"},
    "lemmas": {"reduce": "lemma"},
}

if __name__ == "__main__":
    run(*sys.argv[1:])

"""The style measures beside their peers: speed, and accuracy against gold annotation.

    TEXTFEAT_DATA=FOLDER python benchmarks/style.py [speed | accuracy]

Needs the `dev` extra. lexicalrichness takes about a minute of the speed part.
"""

import os
import re
import string
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, chain
from typing import Any

import numpy as np
import pandas as pd
import razdel
import sentencex
from harness import corpus_path, seconds

from textfeat.engine.ragged import Ragged
from textfeat.engine.tokenizer import Tokenizer
from textfeat.features.style import measure_style
from textfeat.features.style.prose import Prose
from textfeat.languages import chinese, languages
from textfeat.settings import TokenSettings

RUNS = 5
WORD = re.compile(r"\w+(?:'\w+)*")
SENTENCE_END = re.compile(r"[.!?]+")
MARK = re.compile(f"[{re.escape(string.punctuation)}]")
# The treebanks' tags in our classes. They count participles as verbs and classifiers as nouns.
TAGS = {
    **dict.fromkeys(("NOUN", "PROPN"), ("noun", "classifier")),
    **dict.fromkeys(("VERB", "AUX"), ("verb", "participle")),
    **dict.fromkeys(("PRON", "DET"), ("pronoun",)),
    **dict.fromkeys(("CCONJ", "SCONJ"), ("conjunction",)),
    "ADJ": ("adjective",),
    "ADV": ("adverb",),
    "NUM": ("numeral",),
    "ADP": ("preposition",),
    "PART": ("particle",),
}

Splitter = Callable[[str], Iterable[str]]


def read(name: str) -> Any:
    return pd.read_csv(corpus_path(name), keep_default_na=False)


def ours(texts: Sequence[str], style: str) -> object:
    return measure_style(texts, Tokenizer(texts, TokenSettings(), gaps=True), style)


def basic_by_pandas(texts: Any) -> object:
    """A careful version: words are found once, for all the columns that need them."""
    words = texts.apply(lambda text: WORD.findall(text.lower()))
    counts = words.apply(len)
    sentences = texts.apply(lambda text: sum(map(bool, map(str.strip, SENTENCE_END.split(text)))))
    return pd.DataFrame(
        {
            "words": counts,
            "mean_sentence_length": counts / sentences,
            "unique_word_share": words.apply(lambda found: len(set(found))) / counts,
            "mean_word_length": words.apply(lambda found: sum(map(len, found))) / counts,
            "punctuation_share": texts.apply(lambda text: len(MARK.findall(text)) / len(text)),
        }
    )


def richness_by_peer(texts: Sequence[str], *, frequency_tables: bool) -> object:
    """Yule's K and Simpson's D build pandas tables, which is most of the peer's time."""
    from lexicalrichness import LexicalRichness

    rows = []
    for peer in map(LexicalRichness, texts):
        row = [peer.mattr(50), peer.mtld()] if peer.words >= 50 else []
        row += [peer.hdd(42)] if peer.words >= 42 else []
        rows.append(row + ([peer.yulek, peer.simpsond] if frequency_tables else []))
    return rows


def speed() -> None:
    column = read("spooky.train").text
    texts = column.tolist()
    richness = partial(richness_by_peer, texts)
    richness_by_peer(texts[:1], frequency_tables=True)  # imports are not timed
    ours(texts[:1], "full")
    print(f"spooky.train, {os.cpu_count()} cores; best of {RUNS}, lexicalrichness once\n")
    print("| Style | Seconds | Peer | Seconds | Ratio |\n|---|---|---|---|---|")
    races: list[tuple[str, str, Callable[[], object], int]] = [
        ("basic", "pandas apply and re", partial(basic_by_pandas, column), RUNS),
        (
            "full",
            "lexicalrichness: MATTR, MTLD, HD-D",
            partial(richness, frequency_tables=False),
            1,
        ),
        ("full", "lexicalrichness: those, K and D", partial(richness, frequency_tables=True), 1),
    ]
    for style, peer, work, runs in races:
        own, other = seconds(partial(ours, texts, style), RUNS), seconds(work, runs)
        print(f"| {style} | {own:.3f} | {peer} | {other:.3f} | {other / own:.1f}x |", flush=True)
    print("\n| Corpus | Texts | Million characters | basic | full |\n|---|---|---|---|---|")
    for name in ("en_works", "ru_works", "zh_works", "zh_shopping"):
        texts = read(name).text.tolist()
        basic, full = (seconds(partial(ours, texts, style), 1) for style in ("basic", "full"))
        size = sum(map(len, texts)) / 1e6
        print(f"| {name} | {len(texts):,} | {size:.1f} | {basic:.2f} | {full:.2f} |", flush=True)


def prose(text: str) -> Prose:
    return Prose.of([text], Tokenizer([text], TokenSettings(), gaps=True))


def our_sentences(text: str) -> list[str]:
    read = prose(text)
    edges = np.array([0, *read.sentence_ends, len(read.written.ids.values)])
    return Ragged(read.written.ids.values, edges).expand(read.written.spellings).strings()


def our_words(text: str) -> list[str]:
    return prose(text).words.lists()[0]


def boundaries(parts: Iterable[str]) -> set[int]:
    """Places counted in letters and digits, so that it is all one which side a mark goes to."""
    places = {0, *accumulate(sum(map(str.isalnum, part)) for part in parts)}
    return places - {0, max(places)}


def f1(cases: Iterable[tuple[str, Sequence[str]]], split: Splitter) -> float:
    """Of the boundaries inside each text, given the text and its right parts."""
    pairs = [(boundaries(parts), boundaries(split(text))) for text, parts in cases]
    hits = sum(len(right & found) for right, found in pairs)
    return 2 * hits / sum(map(len, chain.from_iterable(pairs)))


def accuracy() -> None:
    print("| Boundaries | Gold | textfeat F1 | Peers |\n|---|---|---|---|")

    def report(unit: str, gold: str, cases: Any, own: Splitter, peers: dict[str, Splitter]) -> None:
        others = ", ".join(f"{name} {f1(cases, split):.3f}" for name, split in peers.items())
        print(f"| {unit} | {gold} | {f1(cases, own):.3f} | {others} |", flush=True)

    jieba: dict[str, Splitter] = {"jieba": chinese.original_segmenter((), False)}
    for lang in ("en", "ru", "zh"):
        gold = read(name := f"gold_{lang}_sentences")
        # Only the English file marks paragraphs. The others are joined five sentences at a time.
        numbers = gold.new_paragraph.cumsum() if gold.new_paragraph.any() else gold.index // 5
        paragraphs = gold.text.groupby(numbers).agg(list)
        cases = [(("" if lang == "zh" else " ").join(some), some) for some in paragraphs]
        splitters: dict[str, Splitter] = {"sentencex": partial(sentencex.segment, lang)}
        cutters: dict[str, Splitter] = (
            jieba if lang == "zh" else {"\\w+": re.compile(r"\w+").findall}
        )
        if lang == "ru":
            splitters["razdel"] = lambda text: (part.text for part in razdel.sentenize(text))
            cutters["razdel"] = lambda text: (part.text for part in razdel.tokenize(text))
        report("sentences", name, cases, our_sentences, splitters)
        cases = list(zip(gold.text, gold.tokens.str.split("\t"), strict=True))
        report("words", name, cases, our_words, cutters)
    gold = read("gold_zh_words")
    cases = list(zip(gold.text, gold.segmented.str.split(), strict=True))
    report("words", "gold_zh_words", cases, our_words, jieba)
    for lang in ("ru", "zh"):
        print(f"\nParts of speech that agree with gold_{lang}_sentences: {agreement(lang):.3f}")


def agreement(lang: str) -> float:
    """Of the gold words in the language's script."""
    gold, (language,) = read(f"gold_{lang}_sentences"), languages(lang)
    assert language.part_of_speech
    words, tags = (gold[name].str.split("\t").explode() for name in ("tokens", "upos"))
    hits = [
        language.part_of_speech(word.lower()) in TAGS[tag]
        for word, tag in zip(words, tags, strict=True)
        if tag in TAGS and language.word.fullmatch(word)
    ]
    return sum(hits) / len(hits)


if __name__ == "__main__":
    parts = {"speed": speed, "accuracy": accuracy}
    if "TEXTFEAT_DATA" not in os.environ or not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for part in sys.argv[1:] or parts:
        parts[part]()

"""How well Delta, verification, the warning about strangers and change points do.

TEXTFEAT_DATA=FOLDER python benchmarks/stylometry.py [PART...]

The parts are verification, imposters, federalist, strangers, changes, delta and works, the slowest.
"""

import logging
import sys
from collections import defaultdict
from itertools import permutations, product

import numpy as np
from harness import corpus_path, print_row
from sklearn.metrics import brier_score_loss, roc_auc_score

import textfeat
from textfeat.corpus.passages import cut_passages, text_length
from textfeat.engine.threads import running
from textfeat.features.counted import count_texts
from textfeat.models.distances import DISTANCES
from textfeat.models.language_model import language_model
from textfeat.models.members import Learner, fit_members, member_scores
from textfeat.models.slices import even_sample, places
from textfeat.settings import Settings

WORKS = ["en_works", "ru_works", "zh_works"]
FOLDS = 3


def read(*names):
    return textfeat.read_corpus([corpus_path(name) for name in names])


def header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def thousand_words(corpus):
    """The `text_length` of a thousand words in this corpus."""
    openings = [text[:5000] for text in corpus.texts]
    length = sum(map(text_length, openings))
    return round(1000 * length / sum(map(len, textfeat.tokenize(openings))))


def slices_of(corpus, each, late=False):
    """So many 1,000-word slices of each author, and the work that each is from."""
    texts = [text[len(text) // 2 :] for text in corpus.texts] if late else corpus.texts
    cut = cut_passages(texts, length := thousand_words(corpus))
    lengths = np.array(list(map(text_length, cut.texts)))
    full = np.flatnonzero((lengths > 0.8 * length) & (lengths < 1.25 * length))
    works = cut.sources[full]
    kept = full[even_sample(np.array(corpus.labels)[works], works, each)]
    return np.array(cut.texts, object)[kept], cut.sources[kept]


def lineups(corpus, every_fold=True):
    """With one author absent and a third of the works held out: the flags of known and held."""
    labels = np.array(corpus.labels)
    folds = places(labels) % FOLDS
    for index, absent in enumerate(np.unique(labels)):
        for fold in range(FOLDS) if every_fold else [index % FOLDS]:
            yield absent, (labels != absent) & (folds != fold), folds == fold


def rivals(known, texts):
    """General Imposters and a language model's likelihood ratio, by text and known author."""
    slices, works = slices_of(known, 240)
    classes = np.unique(known.labels, return_inverse=True)[1][works]
    counted = count_texts(
        [*slices, *texts],
        Settings.of(ngram=(1, 3), punctuation=True, fold_marks=True, mark_ends=True),
    )
    train, test = (counted.take(rows) for rows in np.split(np.arange(len(counted)), [len(slices)]))

    def fit(rows):
        return language_model(rows).centred(rows.class_totals, 1.0)

    learner = Learner("", fit, Settings(ngram=(1, 3), weight="count"))
    [logs], _ = member_scores(fit_members([learner], [train], classes, works), [test])

    words = counted.blocks["word"][:, counted.counter.vocabularies["word"].orders == 1]
    common = np.argsort(-np.asarray(words[: len(slices)].sum(axis=0))[0])[:1000]
    rates = words[:, common].toarray() / np.asarray(words.sum(axis=1))
    centroids = np.array([rates[: len(slices)][classes == c].mean(axis=0) for c in set(classes)])
    random, wins = np.random.default_rng(0), np.zeros_like(logs)
    for _ in range(100):
        half = rates[len(slices) :, (chosen := random.permutation(1000)[:500])]
        apart = textfeat.delta_distances(centroids[:, chosen], "minmax", texts=half)
        wins[np.arange(len(wins)), apart.argmin(axis=1)] += 1
    return wins, logs - logs.mean(axis=1, keepdims=True)


def verification():
    header(
        "Corpus",
        "True trials",
        "False trials",
        "AUC",
        "Yes, true",
        "Yes, false",
        "No, true",
        "No, false",
        "Brier",
        "Imposters AUC",
        "Language model AUC",
    )
    for name in WORKS:
        corpus, trials = read(name), []
        # The settings were chosen on the first halves of the English and Russian works.
        texts, works = slices_of(corpus, 150, late=name != "zh_works")
        authors = np.array(corpus.labels)[works]
        for absent, is_known, is_held in lineups(corpus):
            known, held = corpus.take(np.flatnonzero(is_known)), is_held[works]
            others = rivals(known, texts[held])
            for column, author in enumerate(sorted(set(known.labels))):
                asked = np.isin(authors[held], [author, absent])
                verdicts = textfeat.verify(known, texts[held][asked], author).verdicts
                scores = (each[asked, column] for each in others)
                trials += zip(authors[held][asked] == author, verdicts, *scores, strict=True)
        print_verification(name, *zip(*trials, strict=True))

    # Reporters, on whom nothing was chosen: ten are known, and the other forty are strangers.
    train, test, trials = read("c50.train"), read("c50.test"), []
    reporters, random = sorted(set(train.labels)), np.random.default_rng(0)
    for group in np.reshape(reporters, (10, 5)).T:
        known = train.take(np.flatnonzero(np.isin(train.labels, group)))
        for author in group:
            strangers = random.choice(np.flatnonzero(~np.isin(test.labels, group)), 50, False)
            asked = test.take([*np.flatnonzero(np.array(test.labels) == author), *strangers])
            verdicts = textfeat.verify(known, asked, author).verdicts
            trials += zip(np.array(asked.labels) == author, verdicts, strict=True)
    print_verification("c50", *zip(*trials, strict=True))


def print_verification(name, truth, verdicts, *others):
    truth, said = np.array(truth), np.array([each.verdict for each in verdicts])
    probabilities = [each.probability for each in verdicts]
    print_row(
        name,
        f"{truth.sum():,}",
        f"{(~truth).sum():,}",
        f"{roc_auc_score(truth, probabilities):.3f}",
        *(
            f"{(said[side] == word).mean():.1%}"
            for word in ("yes", "no")
            for side in (truth, ~truth)
        ),
        f"{brier_score_loss(truth, probabilities):.3f}",
        *([f"{roc_auc_score(truth, scores):.3f}" for scores in others] or ["", ""]),
    )


def imposters():
    """The same texts against fewer and more imposters."""

    def tried(known, author, others, texts, truth):
        rows = np.flatnonzero(np.isin(known.labels, [author, *others]))
        verdicts = textfeat.verify(known.take(rows), texts, author).verdicts
        return list(zip(truth, (each.verdict == "yes" for each in verdicts), strict=True))

    def print_trials(name, trials):
        for count, own in trials.items():
            truth, yes = np.array(own).T
            print_row(name, count, *(share(yes[side]) for side in (truth, ~truth)))

    header("Corpus", "Imposters", "Yes, true", "Yes, false")
    for name in WORKS:
        corpus, trials = read(name), defaultdict(list)
        texts, works = slices_of(corpus, 150, late=name != "zh_works")
        authors = np.array(corpus.labels)[works]
        for absent, is_known, is_held in lineups(corpus):
            known = corpus.take(np.flatnonzero(is_known))
            names = sorted(set(known.labels))
            for (at, author), count in product(enumerate(names), (2, 3)):
                asked = is_held[works] & np.isin(authors, [author, absent])
                others = np.roll(names, -at)[1 : count + 1]
                trials[count] += tried(
                    known, author, others, texts[asked], authors[asked] == author
                )
        print_trials(name, trials)

    train, test, trials = read("c50.train"), read("c50.test"), defaultdict(list)
    reporters, random = sorted(set(train.labels)), np.random.default_rng(0)
    for author in reporters:
        others = random.permutation([name for name in reporters if name != author])[:9]
        strangers = np.flatnonzero(~np.isin(test.labels, [author, *others]))
        own = np.flatnonzero(np.array(test.labels) == author)
        asked = test.take([*own, *random.choice(strangers, 50, False)])
        for count in 2, 3, 9:
            trials[count] += tried(
                train, author, others[:count], asked, np.array(asked.labels) == author
            )
    print_trials("c50", trials)


def share(flags):
    return f"{sum(flags):,} of {len(flags):,} ({np.mean(flags):.1%})"


def federalist():
    corpus = read("federalist", "en_works")
    novelists = set(read("en_works").labels)
    header("Author", "Others known", "Yes", "Undecided", "No")
    for author, others in [
        ("Hamilton", "Jay"),
        ("Hamilton", "Jay novelists"),
        ("Hamilton", "novelists"),
        ("Hamilton", "Jay Madison"),
        ("Madison", "Hamilton Jay"),
    ]:
        wanted = [author, "disputed", *others.split(), *(novelists if "novel" in others else ())]
        known = corpus.take(np.flatnonzero(np.isin(corpus.labels, wanted)))
        said = [
            each.verdict
            for each in textfeat.verify(known, None, author, unknown="disputed").verdicts
        ]
        print_row(author, others.replace(" ", ", "), *map(said.count, ["yes", "undecided", "no"]))


def strangers():
    """Every model warns alike, so the quickest serves."""

    def warned(known, texts):
        model = textfeat.classify(known, model="delta", evaluate=False).model
        return model.screen.judge(list(texts))[1]

    header("Corpus", "Texts", "Warned, known authors", "Warned, strangers")
    for name in WORKS:
        corpus, flags = read(name), defaultdict(list)
        texts, works = slices_of(corpus, 150, late=name != "zh_works")
        texts, works = (
            np.append(texts, np.array(corpus.texts, object)),
            np.append(works, range(len(corpus))),
        )
        is_whole = np.arange(len(works)) >= len(works) - len(corpus)
        for absent, is_known, is_held in lineups(corpus, every_fold=False):
            held = np.flatnonzero(is_held[works])
            found = warned(corpus.take(np.flatnonzero(is_known)), texts[held])
            for row, flag in zip(held, found, strict=True):
                flags[is_whole[row], corpus.labels[works[row]] == absent].append(flag)
        for whole, kind in enumerate(["1,000 words", "whole works"]):
            print_row(name, kind, *(share(flags[whole, new]) for new in (0, 1)))
    papers = read("federalist")
    known, disputed = (
        papers.take(np.flatnonzero(np.isin(papers.labels, labels)))
        for labels in (["Hamilton", "Jay"], ["disputed"])
    )
    print_row(
        "federalist",
        "disputed papers, without Madison",
        "",
        f"{warned(known, disputed.texts).sum()} of 12",
    )
    for name in "spooky", "c50", "newsgroups", "zh_news", "ru_passages":
        flags = warned(read(f"{name}.train"), read(f"{name}.test").texts)
        print_row(name, "test side", share(flags), "")


def changes():
    book, random = read("red_chamber"), np.random.default_rng(0)
    best = textfeat.style_changes(book).changes[0]
    print(f"\nred_chamber: {best.size} after chapter {best.previous_id}, score {best.score:.1f}")
    shuffles = [book.take(random.permutation(len(book))) for _ in range(100)]
    for kind, texts in ("rows", shuffles), ("one text", ("".join(s.texts) for s in shuffles)):
        count = sum(textfeat.style_changes(text).changes[0].p_value <= 0.05 for text in texts)
        print(f"p ≤ 0.05 in 100 shuffles of its chapters, given as {kind}: {count}")

    header("Corpus", "Texts", "Number", "Usual", "Moderate", "Strong", "Placed within 2%")
    for name in WORKS:
        corpus = read(name)
        size = 10_000 if name == "zh_works" else 60_000
        long = [text for text in corpus.texts if len(text) >= size]
        long = long[:: -(-len(long) // 30)]
        for kind, cases in {
            "one work, its opening": [(text[:size], None) for text in long],
            "one work, whole": [(text, None) for text in long],
            "two authors": splices(corpus, size, random, same=False),
            "two authors, long": splices(corpus, 5 * size, random, same=False),
            "two works of one author, long": splices(corpus, 5 * size, random, same=True),
        }.items():
            found = [(textfeat.style_changes(text), at) for text, at in cases]
            sizes = [each.changes[0].size for each, _ in found]
            hits = [abs(f.changes[0].position - at) <= 0.02 * f.length for f, at in found if at]
            counts = map(sizes.count, ["usual", "moderate", "strong"])
            print_row(name, kind, len(found), *counts, sum(hits) if hits else "")


def splices(corpus, size, random, same):
    """Texts of this size made of two works, each with the place where the second begins."""
    long = [row for row, text in enumerate(corpus.texts) if len(text) >= size]
    labels, texts = corpus.labels, corpus.texts
    pairs = [(a, b) for a, b in permutations(long, 2) if (labels[a] == labels[b]) == same]
    places = (random.uniform(0.25, 0.75, 30) * size).astype(int)
    chosen = zip(random.permutation(pairs), places, strict=False)
    return [(f"{texts[a][:at]} {texts[b][at:size]}", at) for (a, b), at in chosen]


def errors(result):
    scores = result.scores
    return scores.texts - round(scores.accuracy * scores.texts)


def delta():
    """The folds depend only on the works and the seed, so `works` has the same."""
    header("Corpus", "Works", "Default Delta's errors", "Best Delta's errors", "Its settings")
    for name in WORKS[1:]:
        features, found = textfeat.vectorize(read(name), fold_marks=True), {}
        for setting in product(DISTANCES, (100, 300, 500, 1000), ("centroid", "nearest")):
            params = dict(zip(("distance", "words", "rule"), setting, strict=True))
            result = textfeat.classify(features, model="delta", params=params)
            found[setting] = errors(result)
        best = min(found, key=found.get)
        default = found["burrows", 500, "centroid"]
        print_row(name, result.scores.texts, default, found[best], ", ".join(map(str, best)))


def works():
    header("Corpus", "Works", "Default model's errors")
    for name in reversed(WORKS[1:]):
        result = textfeat.classify(read(name))
        print_row(name, result.scores.texts, errors(result))


if __name__ == "__main__":
    logging.getLogger("textfeat").setLevel(logging.ERROR)
    parts = [verification, imposters, federalist, strangers, changes, delta, works]
    by_name = {part.__name__: part for part in parts}
    with running(1):
        for part in [by_name[name] for name in sys.argv[1:]] or parts:
            part()

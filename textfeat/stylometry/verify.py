"""Did this author write it? docs/stylometry.md explains the method."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from textfeat.corpus import Corpus
from textfeat.corpus.labels import fold_name
from textfeat.corpus.listing import first_few
from textfeat.corpus.passages import cut_passages, text_length
from textfeat.engine.compiled import Array, Floats
from textfeat.errors import InputError, UsageError, require_type, unknown_name
from textfeat.evaluation.dataset import Dataset, require_labels
from textfeat.features.texts import as_texts
from textfeat.models.screen import NO_WORDS
from textfeat.models.slices import even_sample
from textfeat.stylometry.copies import copies_of, rounds
from textfeat.stylometry.known import SHORTEST_SLICE, Known, Shelf, slice_length
from textfeat.stylometry.options import has_letters, token_settings, unknown_labels

YES, NO = 0.8, 0.2  # the probabilities from which a verdict is given
FEWEST_IMPOSTERS = 2

TOO_SHORT = "the text is too short to judge"
OTHER_KIND = "the text is too unlike the author's known texts, as in genre or language"
FEW_IMPOSTERS = "there are too few imposters for a yes"
LITTLE_KNOWN = "there is too little known text by the author"

_MOST_SLICES = 60  # of one text
_SLICES_AT_ONCE = 2000
_MOST_NAMED = 4  # in a sentence


@dataclass(frozen=True)
class Verdict:
    id: str
    probability: float  # that the author wrote the text, at even prior odds
    verdict: str  # yes, no or undecided
    note: str  # why the verdict cannot be yes, and which known copies were left out
    author: str


@dataclass(frozen=True)
class Candidate:
    """An author who was tested."""

    author: str
    imposters: list[str]
    too_unlike: list[str]  # the other authors, who would prove nothing as imposters


@dataclass(frozen=True)
class Verification:
    candidates: list[Candidate]
    verdicts: list[Verdict]  # text by text, and for each text in the order of the candidates
    everyone: bool  # whether every known author was tested
    sources: tuple[Path, ...] = field(default=(), repr=False, compare=False)

    @property
    def author(self) -> str:
        return self._only.author

    @property
    def imposters(self) -> list[str]:
        return self._only.imposters

    @property
    def too_unlike(self) -> list[str]:
        return self._only.too_unlike

    @property
    def by_text(self) -> list[list[Verdict]]:
        """Each text's verdicts, the likeliest author first."""
        step = len(self.candidates)
        return [
            sorted(self.verdicts[start : start + step], key=lambda each: -each.probability)
            for start in range(0, len(self.verdicts), step)
        ]

    @property
    def conclusions(self) -> list[str]:
        """What each text's verdicts come to, in plain words."""
        which = "known" if self.everyone else "tested"
        imposters = {each.author: len(each.imposters) for each in self.candidates}
        return [_conclusion(own, which, imposters) for own in self.by_text]

    @property
    def caveats(self) -> list[str]:
        """How to read the verdicts. docs/stylometry.md has the measurements."""
        several = len(self.candidates) > 1
        return [
            f"Yes is a probability of {YES} or more, and no of {NO} or less. Undecided means that "
            "the text does not set the author clearly apart from the imposters, the other writers.",
            "A yes is evidence, not proof: in trials, a few in a hundred texts by an unknown "
            f"writer got one{' for each author tested' if several else ''}. More imposters of the "
            "same genre and period make the verdicts safer.",
        ]

    @property
    def _only(self) -> Candidate:
        if len(self.candidates) > 1:
            raise AttributeError("Several authors were tested: see `candidates` for each one.")
        return self.candidates[0]


def verify(
    known: Corpus,
    questioned: Corpus | Sequence[str] | None = None,
    author: str | Sequence[str] | None = None,
    *,
    unknown: Sequence[str] = (),
    **options: Any,
) -> Verification:
    """Weigh each questioned text against an author, with the other known authors as imposters.

    `author` is a name, or several to test in turn. Without it, every known author is tested.
    Known rows with no label, or one of the `unknown` labels, are not known: without `questioned`,
    they are the texts to test. `options` are token options, such as `lemma=True`.
    """
    require_type(known, (Corpus,), "read_corpus gives one")
    _require_known_first(known, questioned)
    rows = Dataset.of(known)
    require_labels(unknown := unknown_labels(unknown), rows.labels)
    labelled, unlabelled = rows.without_labels(unknown).split()
    ids, texts = _questioned(questioned, unlabelled)
    labelled = labelled.trainable()
    assert isinstance(labelled.content, list)
    if not any(map(has_letters, labelled.content)):
        raise InputError(f"{labelled.name} has no words in its labelled rows.")
    settings = token_settings(labelled.content, options, marks=True)
    asked, names = _authors(author, labelled.labels), sorted(set(labelled.labels))
    shelf = Shelf.of(labelled, asked or names, settings)
    lacking = [name for name in shelf.tested if name not in shelf.authors]
    if lacking and (asked or not shelf.authors):
        raise InputError(
            f"There is too little text by {_named(lacking)} to verify against. "
            "Add known texts: some thousands of words, from two works or more."
        )
    if short := [own for own in shelf.authors.values() if len(own.imposters) < FEWEST_IMPOSTERS]:
        logging.getLogger(__name__).warning(_advice(short, len(shelf.tested)))
    candidates = [
        Candidate(name, own.imposters, own.too_unlike)
        if (own := shelf.authors.get(name))
        else Candidate(name, [], [])
        for name in shelf.tested
    ]
    found = dict(_without_copies(shelf, labelled, ids, texts))
    return Verification(
        candidates,
        [each for row in range(len(texts)) for each in found[row]],
        len(candidates) == len(names),
        known.sources + (questioned.sources if isinstance(questioned, Corpus) else ()),
    )


def _require_known_first(known: Corpus, questioned: Corpus | Sequence[str] | None) -> None:
    if any(known.labels or ()):
        return
    if isinstance(questioned, Corpus) and any(questioned.labels or ()):
        raise UsageError(
            f"The known texts come first, then the questioned ones. {known.name} names no "
            f"authors, and {questioned.name} does: swap them."
        )
    raise InputError(
        f"The known texts come first, and {known.name} names no authors. Give a folder with a "
        "subfolder for each author, or a table, and name its column of authors with --label."
    )


def _authors(written: str | Sequence[str] | None, labels: Sequence[str]) -> list[str]:
    """As the corpus spells them, each once."""
    names = {fold_name(name): name for name in sorted(set(labels))}
    wanted = [] if written is None else unknown_labels(written)
    for name in wanted:
        if fold_name(name) not in names:
            raise unknown_name("--author", name, names.values())
    return list(dict.fromkeys(names[fold_name(name)] for name in wanted))


def _without_copies(
    shelf: Shelf, known: Dataset, ids: Sequence[str], texts: Sequence[str]
) -> Iterator[tuple[int, list[Verdict]]]:
    """Each text's place and its verdicts, from the known rows that do not repeat it."""
    assert isinstance(known.content, list)
    copies = copies_of(texts, known.content) if texts else []
    for left_out, rows in rounds(copies).items():
        authors = shelf.authors
        if left_out:
            rest = known.take(np.setdiff1d(np.arange(len(known)), list(left_out)))
            authors = Shelf.of(rest, shelf.tested, shelf.settings).authors if len(rest) else {}
        own = [ids[row] for row in rows], [texts[row] for row in rows]
        columns = [_verdicts(name, authors.get(name), *own) for name in shelf.tested]
        for row, *verdicts in zip(rows, *columns, strict=True):
            if copies[row]:
                writers = _named(sorted({known.labels[copy] for copy in copies[row]}))
                note = f"the text is among the known texts of {writers}; judged without that copy"
                verdicts = [
                    replace(each, note="; ".join(filter(None, [each.note, note])))
                    for each in verdicts
                ]
            yield row, verdicts


def _verdicts(
    author: str, known: Known | None, ids: Sequence[str], texts: Sequence[str]
) -> list[Verdict]:
    if known is None:
        return [Verdict(id, 0.5, "undecided", LITTLE_KNOWN, author) for id in ids]
    probabilities, notes = np.full(len(texts), 0.5), [""] * len(texts)
    lengths = np.array([_slice_length(text, known.longest) for text in texts], int)
    for length in np.unique(lengths[lengths > 0]).tolist():
        alike = np.flatnonzero(lengths == length)
        probabilities[alike], strange = _weighed(
            known, [texts[row] for row in alike.tolist()], length
        )
        for row in alike[strange]:
            notes[row] = OTHER_KIND
    lacking, verdicts = len(known.imposters) < FEWEST_IMPOSTERS, []
    for id, text, length, probability, note in zip(
        ids, texts, lengths, probabilities.tolist(), notes, strict=True
    ):
        if not length:
            note = TOO_SHORT if has_letters(text) else NO_WORDS
        # Losing to anyone counts against the author, but only a fair contest can count for them.
        note = note or (FEW_IMPOSTERS if lacking and probability > NO else "")
        probability = min(probability, 0.5) if note else probability
        verdict = "yes" if probability >= YES else "no" if probability <= NO else "undecided"
        verdicts.append(Verdict(id, probability, verdict, note, author))
    return verdicts


def _questioned(
    given: Corpus | Sequence[str] | None, unlabelled: Dataset
) -> tuple[list[str], list[str]]:
    """Ids and texts."""
    if isinstance(given, Corpus):
        return given.ids, given.texts
    if given is None and not len(unlabelled):
        raise InputError(
            f"Every row of {unlabelled.name} has a label, so there is no text to test. "
            "Name the questioned texts too, or their label with --unknown."
        )
    texts = as_texts(unlabelled.content if given is None else given)
    return unlabelled.ids if given is None else [str(n + 1) for n in range(len(texts))], texts


def _slice_length(text: str, longest: int) -> int:
    """Trials must be about as long as the text's slices: their length, or 0 for none."""
    length = text_length(text)
    if length < SHORTEST_SLICE / 2 or not has_letters(text):
        return 0
    return slice_length(min(length, longest))


def _weighed(known: Known, texts: Sequence[str], length: int) -> tuple[Floats, Array]:
    """Probabilities, and flags for the texts of another kind than the author's."""
    passages = cut_passages(texts, length)
    kept = even_sample(passages.sources, passages.sources, _MOST_SLICES)
    sources, (lineup, register) = passages.sources[kept], known.at(length)
    scores, departures = np.zeros((2, len(kept)))
    for start in range(0, len(kept), _SLICES_AT_ONCE):
        part = slice(start, start + _SLICES_AT_ONCE)
        tokens = known.shelf.tokens([passages.texts[row] for row in kept[part]])
        scores[part] = lineup.scores(tokens) if lineup else 0
        departures[part] = register.departures(tokens)
    slices = np.bincount(sources)
    scores, departures = (np.bincount(sources, each) / slices for each in (scores, departures))
    probabilities = lineup.probabilities(scores, slices) if lineup else np.full(len(texts), 0.5)
    return probabilities, departures > 1


def _advice(short: Sequence[Known], tested: int) -> str:
    """For the authors who have too few imposters."""
    known = short[0]
    author, unlike = known.names[0], len(known.too_unlike)
    cause = f"{len(known.imposters)} of the {FEWEST_IMPOSTERS} needed"
    if unlike:
        cause += f", and {unlike:,} too unlike {author} to be a fair test"
    if tested > 1:
        authors = _named([own.names[0] for own in short])
        cause = f"fewer than {FEWEST_IMPOSTERS} writers of the same kind for {authors}"
    choose = ", or use `textfeat classify` to choose among the known authors"
    return (
        f"No verdict can be yes with too few imposters ({cause}). Add texts by other writers of "
        f"the same genre and period{choose if len(known.names) > 1 else ''}."
    )


def _conclusion(verdicts: Sequence[Verdict], which: str, imposters: Mapping[str, int]) -> str:
    yes, undecided, no = (
        [each.author for each in verdicts if each.verdict == word]
        for word in ("yes", "undecided", "no")
    )
    rest = f" Undecided: {_named(undecided)}." if undecided else ""
    if undecided and no:
        rest += f" Rejected: {_named(no)}."
    if len(yes) > 1:
        return f"More than one author gets a yes ({_named(yes)}), so none is confirmed."
    if yes:
        return f"{yes[0]} is confirmed against {imposters[yes[0]]:,} imposters.{rest}"
    if len(verdicts) == 1:
        return f"{verdicts[0].author} is {'neither confirmed nor ' if undecided else ''}rejected."
    return f"None of the {which} authors is confirmed.{rest or ' It may be by someone else.'}"


def _named(names: Sequence[str]) -> str:
    return first_few(names, _MOST_NAMED)

"""The pages on one long text: whose each stretch is, or where its style changes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from textfeat.corpus import Corpus
from textfeat.engine.ragged import string_offsets
from textfeat.errors import InputError
from textfeat.report.figures import COLOURS
from textfeat.report.page import Page
from textfeat.report.text_charts import attribution_chart, changes_chart
from textfeat.report.verdicts import closed_choice
from textfeat.report.wording import counted, percent, series, short, source_name
from textfeat.stylometry.changes import HEADLINES, Change, Changes
from textfeat.stylometry.rolling import Attributed, Attribution
from textfeat.stylometry.windows import as_corpus

_LISTED = 200  # stretches
_QUOTED = 200  # characters on each side of a change


def rolling_page(result: Attribution | Changes, text: Corpus | str) -> Page:
    """For what `rolling` or `style_changes` found in this text."""
    corpus = as_corpus(text)
    if sum(map(len, corpus.texts)) != result.length:
        raise InputError(f"{corpus.name} is not the text that this result is from.")
    if isinstance(result, Changes):
        template, (finding, values) = "changes.html", _changes(result, corpus)
    else:
        template, (finding, values) = "stretches.html", _stretches(result, corpus)
    title = f"{source_name(corpus.name, corpus.sources)}, from start to end"
    return Page.of(template, title, finding, corpus.sources, result=result, **values)


def _stretches(result: Attribution, corpus: Corpus) -> tuple[list[str], dict[str, Any]]:
    shares = _shares(result.windows, result.length)
    strange = sum(w.end - w.start for w in result.windows if w.prediction and w.note)
    blank = sum(w.end - w.start for w in result.windows if not w.prediction)
    if strange > result.length / 2:
        opening = f"{percent(strange / result.length)} of the text fits none of the known authors."
    elif not shares:
        opening = "No part of the text can be attributed."
    elif len(shares) == 1 and not strange + blank:
        opening = f"The whole text is attributed to {short(next(iter(shares)))}."
    else:
        (first, most), *others = shares.most_common()
        parts = [f"{percent(most)} of the text is attributed to {short(first)}"]
        parts += [f"{percent(share)} to {short(name)}" for name, share in others[:3]]
        opening = f"{series(parts)}."
    rest = {"fits none of the known authors": strange, "gives no evidence": blank}
    finding = [
        opening,
        " ".join(
            [_turns(result, corpus)]
            + [
                f"Of its length, {percent(n / result.length)} {why}."
                for why, n in rest.items()
                if n
            ]
        ).strip(),
        f"The text was judged in {_windows(result)}. One window that differs from its neighbours "
        f"is weak evidence; a run of them is stronger. {closed_choice(result.classes)}",
    ]
    totals = {name: sum(w.probabilities[name] for w in result.windows) for name in result.classes}
    names = sorted(totals, key=lambda name: (-shares[name], -totals[name]))[: len(COLOURS)]
    return finding, {
        "chart": attribution_chart(result, names),
        "shown": len(names),
        "stretches": result.stretches[:_LISTED],
        "has_parts": len(corpus) > 1,
    }


def _shares(windows: Sequence[Attributed], length: int) -> Counter[str]:
    shares: Counter[str] = Counter()
    for each in windows:
        if not each.note:
            shares.update({each.prediction: (each.end - each.start) / length})
    return shares


def _turns(result: Attribution, corpus: Corpus) -> str:
    sound = [each for each in result.stretches if not each.note]
    turns = [
        f"to {short(new.prediction)} {_place(new.start, corpus)}"
        for old, new in pairwise(sound)
        if new.prediction != old.prediction
    ]
    if not turns:
        return ""
    if len(turns) > 3:
        longest = max(sound, key=lambda each: each.end - each.start)
        share = percent((longest.end - longest.start) / result.length)
        return (
            f"The likeliest author changes {len(turns):,} times. The longest stretch, {share} of "
            f"the text, is most like {short(longest.prediction)}. It opens "
            f"{_place(longest.start, corpus)}."
        )
    return f"It opens like {short(sound[0].prediction)}, and turns {series(turns)}."


def _changes(result: Changes, corpus: Corpus) -> tuple[list[str], dict[str, Any]]:
    first = result.changes[0]
    place, headline = _place(first.position, corpus), HEADLINES[first.size]
    way = f"{percent(first.position / result.length)} of the way through"
    finding = (
        [f"{headline}.", f"The strongest candidate is {place}, {way}. {result.meaning}"]
        if first.size == "usual"
        else [f"{headline} {place}.", f"That is {way}. {result.meaning}"]
    )
    return finding, {
        "chart": changes_chart(result),
        "windows": _windows(result),
        "places": [_place(change.position, corpus) for change in result.changes],
        "quotes": [_around(change, corpus) for change in result.changes],
    }


def _windows(result: Attribution | Changes) -> str:
    return f"{counted(len(result.windows), 'window')} of about {result.window:,} characters"


def _located(position: int, corpus: Corpus) -> tuple[int, int]:
    """The row that holds a position, and the place within it."""
    starts = string_offsets(corpus.texts)
    row = int(starts.searchsorted(position, "right")) - 1
    return row, position - int(starts[row])


def _place(position: int, corpus: Corpus) -> str:
    row, offset = _located(position, corpus)
    name = corpus.ids[row]
    name = f"part {name}" if name.isdecimal() else short(name)
    if len(corpus) == 1:
        return f"at character {position:,}" if position else "at the start"
    return f"in {name} (character {offset:,})" if offset else f"at the start of {name}"


def _around(change: Change, corpus: Corpus) -> tuple[str, str]:
    (row, last), (next_row, first) = (_located(change.position - at, corpus) for at in (1, 0))
    before = corpus.texts[row][max(last + 1 - _QUOTED, 0) : last + 1]
    return " ".join(before.split()), " ".join(corpus.texts[next_row][first:][:_QUOTED].split())

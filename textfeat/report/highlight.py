"""A text with its evidence marked."""

import re
from collections.abc import Sequence

from textfeat.corpus.passages import cut_passages, text_length
from textfeat.models.explain import phrase_pattern

_WHOLE = 24_000  # characters: a longer text is shown in passages
_PASSAGE, _SEARCHED, _SHOWN = 1200, 40, 4

Run = tuple[str, int | None]  # a stretch of text, and the place of its phrase in the evidence


def excerpt(text: str, phrases: Sequence[str]) -> tuple[str, bool]:
    """The text or, of a long one, the passages richest in evidence; and whether it is whole."""
    if text_length(text) <= _WHOLE:
        return tidied(text), True
    passages = cut_passages([text], _PASSAGE).texts
    passages = passages[:: -(-len(passages) // _SEARCHED)]
    patterns = list(map(phrase_pattern, phrases))
    found = [sum(bool(pattern.search(own)) for pattern in patterns) for own in passages]
    richest = sorted(range(len(passages)), key=lambda at: -found[at])[:_SHOWN]
    return "\n\n[…]\n\n".join(tidied(passages[at]) for at in sorted(richest)), False


def marked(text: str, phrases: Sequence[str]) -> list[Run]:
    """Matching comes before escaping, so a phrase such as `amp` cannot break an entity."""
    spans = sorted(
        (*match.span(), place)
        for place, phrase in enumerate(phrases)
        for match in phrase_pattern(phrase).finditer(text)
    )
    runs: list[Run] = []
    end = 0
    for start, stop, place in spans:
        if stop > end:  # Phrases may overlap, and then the second begins where the first ends.
            runs += [(text[end:start], None), (text[max(start, end) : stop], place)]
            end = stop
    return [*runs, (text[end:], None)]


def tidied(text: str) -> str:
    """Line breaks stay, for verse and dialogue; other white space shrinks."""
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip()

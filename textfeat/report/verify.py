"""The page on a verification."""

from collections import Counter

from textfeat.errors import InputError
from textfeat.report.page import Page
from textfeat.report.wording import counted, series, short, text_names
from textfeat.stylometry.verify import Verification

_LISTED = 200  # rows


def verify_page(result: Verification) -> Page:
    if not (texts := result.by_text):
        raise InputError("There are no texts to report on.")
    names = list(map(short, text_names([own[0].id for own in texts], None)))
    conclusions = list(zip(names, result.conclusions, strict=True))
    each = max(_LISTED // len(texts), 1)
    rows = [(name, row) for name, own in zip(names, texts, strict=True) for row in own[:each]]
    return Page.of(
        "verify.html",
        f"Verification of {series(names, 3) if len(names) <= 3 else counted(len(names), 'text')}",
        [": ".join(conclusions[0]) if len(texts) == 1 else _tally(result), *result.caveats],
        result.sources,
        result=result,
        conclusions=conclusions[:_LISTED],
        text_count=len(texts),
        verdicts=rows[:_LISTED],
        candidates=result.candidates[:_LISTED],
    )


def _tally(result: Verification) -> str:
    accepted = [[each.author for each in own if each.verdict == "yes"] for own in result.by_text]
    confirmed = Counter(short(own[0]) for own in accepted if len(own) == 1)
    total = counted(len(accepted), "text")
    if not confirmed:
        if len(result.candidates) == 1:
            return f"{short(result.author)} is not confirmed for any of the {total}."
        return f"No author is confirmed for any of the {total}."
    parts = series([f"{name} for {count:,}" for name, count in confirmed.most_common()], 4)
    return f"An author is confirmed for {confirmed.total():,} of {total}: {parts}."

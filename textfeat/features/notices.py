"""What a user should hear about a corpus before its features are trusted."""

import logging
from collections.abc import Sequence

import numpy as np

from textfeat.engine.characters import CharacterTable
from textfeat.engine.ragged import Ragged
from textfeat.languages import chinese
from textfeat.settings import TokenSettings

_LEAN = CharacterTable(chinese.script_lean)
_OPENING = 300  # characters: enough to tell a text's script


def notice_mixed_scripts(texts: Sequence[str], settings: TokenSettings) -> None:
    notice_scripts(*count_scripts(texts, settings))


def count_scripts(texts: Sequence[str], settings: TokenSettings) -> tuple[int, int]:
    """How many texts stay in Traditional Chinese, and how many in Simplified."""
    if settings.simplify or settings.preprocessor:
        return 0, 0
    openings = Ragged.of_strings([text[:_OPENING] for text in texts if not text.isascii()])
    if openings.values.max(initial=0) < ord("㐀"):
        return 0, 0
    # One rare character is in the other script's character set by chance.
    leans = np.add.reduceat(_LEAN[openings.values], openings.offsets[:-1])
    return int((leans > 1).sum()), int((leans < 0).sum())


def notice_scripts(traditional: int, simplified: int) -> None:
    if traditional and simplified:
        logging.getLogger(__name__).warning(
            f"The corpus mixes Traditional Chinese ({traditional:,} texts) and Simplified "
            f"({simplified:,}), so one word can be two features, and the script can give a label "
            "away. "
            "--simplify converts all to Simplified."
        )

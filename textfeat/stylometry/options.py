"""The options and input checks that the jobs on style share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from textfeat.errors import unknown_name
from textfeat.features.notices import notice_mixed_scripts
from textfeat.features.options import make_settings
from textfeat.settings import TOKEN_OPTIONS, TokenSettings


def token_settings(texts: Sequence[str], options: Mapping[str, Any], marks: bool) -> TokenSettings:
    """`marks` is the default for counting them. Their shapes are an edition's, and are folded."""
    for name in options.keys() - set(TOKEN_OPTIONS):
        raise unknown_name("option", name, TOKEN_OPTIONS)
    settings = make_settings(**{"fold_marks": True, **options}).tokens
    notice_mixed_scripts(texts, settings)
    marks = options.get("punctuation", marks and settings.knows_chinese)
    return replace(settings, punctuation=marks)


def unknown_labels(unknown: str | int | Iterable[object]) -> list[str]:
    """One label or several, which may be given as numbers."""
    return list(map(str, [unknown] if isinstance(unknown, str | int) else unknown))


def has_letters(text: str) -> bool:
    """Numbers and marks alone show no style."""
    return any(map(str.isalpha, text))

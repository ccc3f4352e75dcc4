"""What is particular to each language. A module here that defines `LANGUAGE` adds one."""

import pkgutil
from functools import cache
from importlib import import_module

from textfeat.errors import unknown_name
from textfeat.languages.language import Language

__all__ = ["Language", "languages"]


@cache
def _installed() -> dict[str, Language]:
    modules = (import_module(f"{__name__}.{info.name}") for info in pkgutil.iter_modules(__path__))
    return {m.LANGUAGE.code: m.LANGUAGE for m in modules if hasattr(m, "LANGUAGE")}


def languages(code: str) -> list[Language]:
    """The language with this code or, for "auto", the one that each script stands for."""
    installed = _installed()
    if code == "auto":
        return [language for language in installed.values() if language.stands_for_script]
    if code not in installed:
        raise unknown_name("language", code, ["auto", *installed])
    return [installed[code]]

"""The two ways a request can fail. A message gives the place, the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from typing import Any


class InputError(ValueError):
    """The text, table or saved file cannot be used. The command line exits with 1."""


class UsageError(ValueError):
    """An option is wrong, or does not go with another. The command line exits with 2."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> UsageError:
    """The error for a misspelt name, with the nearest right one."""
    known = list(known)
    nearest = get_close_matches(str(name).lower(), known, n=1)
    hint = f"Did you mean {nearest[0]}? " if nearest else ""
    return UsageError(f"Unknown {kind} {name!r}. {hint}Choices: {', '.join(known) or 'none'}.")


def from_extra(module: str, option: str, package: str | None = None) -> Any:
    """A module that the base install lacks."""
    try:
        return import_module(module)
    except (ImportError, OSError) as error:
        raise UsageError(
            f"{option} needs an extra ({error}). Install it with: pip install {package or module}"
        ) from None


def require_type(value: object, kinds: tuple[type, ...], hint: str) -> None:
    if not isinstance(value, kinds):
        names = " or ".join(kind.__name__ for kind in kinds)
        raise UsageError(f"Expected {names}, but got {type(value).__name__}: {hint}.")

"""What the caller said about the input. None leaves the choice to the reader."""

from dataclasses import dataclass
from typing import NamedTuple

from textfeat.steps import Column


class Condition(NamedTuple):
    column: str
    operator: str
    value: str


@dataclass(frozen=True)
class Options:
    texts: tuple[str, ...] = ()
    columns: tuple[Column, ...] = ()
    where: tuple[Condition, ...] = ()
    label: str | None = None
    group: str | None = None
    id: str | None = None
    profile: str | None = None
    encoding: str | None = None
    format: str | None = None
    separator: str | None = None
    quoted: bool | None = None
    sheet: str | None = None

    @property
    def text(self) -> str | None:
        return self.texts[0] if self.texts else None

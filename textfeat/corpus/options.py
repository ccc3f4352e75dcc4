"""What the caller said about the input. None leaves the choice to the reader."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    text: str | None = None
    label: str | None = None
    group: str | None = None
    id: str | None = None
    encoding: str | None = None
    format: str | None = None
    separator: str | None = None
    quoted: bool | None = None
    sheet: str | None = None

"""All printing: results on standard output; progress, notices and errors on standard error."""

import json
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any


def say(*lines: str) -> None:
    """Users' text is in most lines, so none reaches the terminal with its control characters."""
    from textfeat.store.tables import printable

    _write("".join(f"{printable(line)}\n" for line in lines))


def say_json(value: object) -> None:
    from textfeat.store.tables import UNPRINTABLE

    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    _write(UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n")


def say_table(header: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    """Numbers stand to the right, and fractions have three decimals."""
    from rich.cells import cell_len

    from textfeat.store.tables import printable

    rows = list(rows)
    numeric = [
        not any(isinstance(cell, str) for cell in column) for column in zip(*rows, strict=True)
    ]
    lines = [
        [printable(_spelled(cell)) for cell in row] for row in ([header] if header else []) + rows
    ]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    if header:
        lines.insert(1, ["─" * width for width in widths])
    for line in lines:
        spaces = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = zip(line, spaces, numeric or [False] * len(line), strict=True)
        say("  ".join(gap + cell if right else cell + gap for cell, gap, right in cells).rstrip())


def complain(message: str) -> None:
    _notice(f"Error: {message}")


def _spelled(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return f"{cell:,}" if isinstance(cell, int) else "" if cell is None else str(cell)


def _write(text: str) -> None:
    from textfeat.store.atomic import writing

    with writing(None):
        sys.stdout.write(text)
        sys.stdout.flush()


def _notice(message: str) -> None:
    from textfeat.store.tables import printable

    print(printable(message), file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _notice(record.getMessage())


class _Bar:
    """One progress bar at a time, gone when its stage ends."""

    def __init__(self) -> None:
        self._progress: Any = None

    def show(self, stage: str, done: int, total: int) -> None:
        if self._progress is None:
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True)
            self._progress = Progress(console=console, transient=True, redirect_stdout=False)
            self._task = self._progress.add_task(stage, total=total)
            self._progress.start()
        self._progress.update(self._task, completed=done)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._progress is not None:
            self._progress.stop()
            self._progress = None


@contextmanager
def speaking(quiet: bool) -> Iterator[Callable[[str, int, int], None] | None]:
    """Print the library's notices. Gives what shows progress, if there is a terminal to show it."""
    logger, handler, bar = logging.getLogger("textfeat"), _Notices(), _Bar()
    logger.addHandler(handler)
    logger.setLevel(logging.ERROR if quiet else logging.INFO)
    try:
        yield bar.show if sys.stderr.isatty() and not quiet else None
    finally:
        bar.close()
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)

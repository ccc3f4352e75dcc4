"""A search's record of the folds that it has scored, from which it can be resumed.

A search is decided by its seed and its scores. So resuming is running it again, with the scores
that are on record looked up, and it ends just as if it had never stopped.
"""

import json
import logging
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from threading import Lock

from textfeat.errors import InputError
from textfeat.store.atomic import replacing, writing
from textfeat.tuning.fold import FoldScore

_FORMAT = {"textfeat": "study", "version": 1}


class Study:
    """The file has a line of JSON that tells the search, then a line for each score."""

    def __init__(self, path: Path | None, made_from: Mapping[str, object]) -> None:
        """`made_from` has what a resumed search must share, under the words for a difference."""
        self._path, self._lock = path, Lock()
        self._scores: dict[tuple[str, int], FoldScore] = {}
        if path is None:
            return
        digests = {name: digest(value) for name, value in made_from.items()}
        lines = self._read(path, digests) if path.is_file() and path.stat().st_size else []
        with replacing(path) as file:
            file.writelines(line + b"\n" for line in lines or [_line(_FORMAT | digests)])

    def get(self, point: str, fold: int) -> FoldScore | None:
        return self._scores.get((point, fold))

    def add(self, point: str, fold: int, score: FoldScore) -> None:
        with self._lock:
            self._scores[point, fold] = score
            if self._path:
                with writing(self._path), self._path.open("ab") as file:
                    file.write(_line([point, fold, *score]) + b"\n")

    def _read(self, path: Path, digests: Mapping[str, str]) -> list[bytes]:
        try:
            # What follows the last line end was cut short when the search was stopped.
            lines = path.read_bytes().split(b"\n")[:-1]
            header, *records = map(json.loads, lines)
            if any(header[key] != value for key, value in _FORMAT.items()):
                raise ValueError
            for point, fold, texts, *scores in records:
                self._scores[point, fold] = FoldScore(int(texts), *map(float, scores))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        except (ValueError, TypeError, LookupError, RecursionError):
            raise InputError(
                f"{path} is not a study that this version can resume. Name a new file."
            ) from None
        for difference, own in digests.items():
            if header.get(difference) != own:
                raise InputError(
                    f"The study {path} was made with {difference}. "
                    "Resume it as it was begun, or name a new file."
                )
        settings = len({point for point, _ in self._scores})
        logging.getLogger(__name__).info(f"Resuming {path}, with {settings:,} settings on record.")
        return lines


def digest(value: object) -> str:
    return sha256(json.dumps(value, default=_plain).encode()).hexdigest()


def _plain(value: object) -> object:
    """Arrays by their contents and functions by their names, which last from run to run."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return getattr(value, "__qualname__", None) or getattr(value, "__dict__", None) or str(value)


def _line(value: object) -> bytes:
    return json.dumps(value).encode()

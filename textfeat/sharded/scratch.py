"""The files through which one stage's tasks pass their results to the next's."""

import pickle
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.store.chunks import Spilled


@dataclass(frozen=True)
class Scratch:
    """A task may run twice, so it changes nothing that it reads, and its files appear whole.

    Only the user can write to the folder, which is what makes its pickles safe to load.
    """

    folder: Path
    topic: str = ""

    def about(self, topic: str) -> "Scratch":
        return Scratch(self.folder, f"{self.topic}{topic}-")

    def path(self, number: object) -> Path:
        return self.folder / f"{self.topic}{number}"

    def put(self, number: int, value: object) -> None:
        self.deal(number, [value])

    def deal(self, sender: int, values: Iterable[object]) -> None:
        """One value for each receiver, in one file that ends with their places, last first."""
        places = []
        with self._writing(sender) as file:
            for value in values:
                places.append(file.tell())
                pickle.dump(value, file, protocol=5)
            file.write(np.array(places[::-1], "<i8").tobytes())

    def collect(self, senders: int, receiver: int) -> list[Any]:
        return [self.get(sender, receiver) for sender in range(senders)]

    def keep(self, array: Array) -> Spilled:
        path = self.path(secrets.token_hex(8))
        path.write_bytes(array.ravel().view(np.uint8).data)
        return Spilled(path, array.dtype, array.shape)

    def clear(self) -> None:
        for file in self.folder.glob(f"{self.topic}*"):
            file.unlink(missing_ok=True)

    def get(self, sender: int, receiver: int = 0) -> Any:
        with self.path(sender).open("rb") as file:
            file.seek(-8 * (receiver + 1), 2)
            file.seek(int.from_bytes(file.read(8), "little"))
            return pickle.load(file)

    @contextmanager
    def _writing(self, number: int) -> Iterator[BinaryIO]:
        draft = self.path(secrets.token_hex(8))
        with draft.open("xb") as file:
            yield file
        draft.replace(self.path(number))

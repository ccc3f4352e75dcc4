"""How much text or vocabulary a task may take on, for the whole to stay within `--memory`."""

import logging
from dataclasses import dataclass

from textfeat.settings import Settings

MB = 2**20
DEFAULT_PER_THREAD = 1024 * MB
_LIBRARIES = 400 * MB  # Python, Numba, Arrow and the dictionaries
_LEAST_PER_THREAD = 64 * MB
SMALLEST_PART, _LARGEST_PART = 2**15, 256 * MB
SMALLEST_RANGE = 2**17  # n-grams

# Measured peaks, in bytes for each byte of short rows in which most n-grams are new.
_READING, _WORD_ORDER, _CHAR_ORDER = 12, 8, 30
_STYLES = {None: 0, "basic": 30, "full": 300}
_MERGING = 110  # for each n-gram of each shard


@dataclass(frozen=True)
class Budget:
    threads: int  # tasks at once
    each: int  # bytes for one task

    @classmethod
    def of(cls, memory: int | None, threads: int, *, fixed: bool = False) -> "Budget":
        """For one process. It gets fewer threads if memory is short, unless they are `fixed`."""
        if memory is None:
            return cls(threads, DEFAULT_PER_THREAD)
        if memory < _LIBRARIES + _LEAST_PER_THREAD:
            logging.getLogger(__name__).warning(
                f"Python and its libraries take up to {_LIBRARIES // MB} MB, so the peak may be "
                "above so low a --memory."
            )
        free = max(memory - _LIBRARIES, memory // 8)
        threads = threads if fixed else max(min(threads, free // _LEAST_PER_THREAD), 1)
        return cls(threads, free // threads)

    def less(self, held: int) -> "Budget":
        """With so many bytes taken for good."""
        return Budget(self.threads, max(self.each - held // self.threads, self.each // 8))

    def part_size(self, settings: Settings) -> int:
        """In bytes of input."""
        words, characters = (settings.orders.get(unit, (0, 0))[1] for unit in ("word", "char"))
        growth = _READING + words * _WORD_ORDER + characters * _CHAR_ORDER + _STYLES[settings.style]
        return min(max(self.each // growth, SMALLEST_PART), _LARGEST_PART)

    @property
    def range_size(self) -> int:
        """In n-grams of all shards together."""
        return max(min(self.each // _MERGING, 2**28), SMALLEST_RANGE)

"""Sharing work among threads. No result depends on how it is shared."""

from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

from textfeat.engine.compiled import Offsets
from textfeat.errors import UsageError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Called with a stage's name, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def running(jobs: int | None = None, progress: Progress | None = None) -> Iterator[None]:
    """Within the block, use so many threads (negative as in joblib) and report progress."""
    if jobs == 0:
        raise UsageError("--jobs 0: give the number of threads, or -1 for all cores.")
    earlier_jobs = _jobs.set(jobs or _jobs.get())
    earlier_progress = _progress.set(progress or _progress.get())
    try:
        yield
    finally:
        _jobs.reset(earlier_jobs)
        _progress.reset(earlier_progress)


@cache
def _cores() -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it knows a container's quota

    return int(cpu_count())


def thread_count() -> int:
    jobs = _jobs.get() or -1
    return jobs if jobs > 0 else max(_cores() + 1 + jobs, 1)


def report(stage: str | None, done: int, total: int) -> None:
    if stage and (progress := _progress.get()):
        progress(stage, done, total)


def in_threads(
    function: Callable[[_Item], _Result], items: Iterable[_Item], stage: str | None = None
) -> list[_Result]:
    """`function` of each item, in order. Work nested in it stays in the item's thread.

    Work on a generator's first items starts while it is still making the others.
    """
    if isinstance(items, Sized) and len(items) <= 1:
        return [function(item) for item in items]

    def alone(item: _Item) -> _Result:
        _jobs.set(1)
        _progress.set(None)
        return function(item)

    def task_for(item: _Item) -> Callable[[], _Result]:
        context = copy_context()
        return lambda: context.run(alone, item)

    # Not joblib.Parallel, which polls for results in 10 ms steps: as long as some stages take.
    pool, is_alone = ThreadPoolExecutor(thread_count()), thread_count() == 1
    results: list[_Result] = []
    try:
        waits = [task if is_alone else pool.submit(task).result for task in map(task_for, items)]
        for wait in waits:
            report(stage, len(results), len(waits))
            results.append(wait())
        report(stage, len(results), len(waits))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return results


def batches(offsets: Offsets, size: int) -> list[slice]:
    """Runs of whole rows with about `size` values each, given where the rows start."""
    rows, total = len(offsets) - 1, int(offsets[-1])
    if total <= size:
        return [slice(0, rows)]
    count = -(-total // size)
    count += -count % thread_count()
    cuts = np.searchsorted(offsets, np.linspace(0, total, count + 1)[1:-1])
    return [slice(start, stop) for start, stop in pairwise(sorted({0, *cuts.tolist(), rows}))]

"""Sharing work among threads. No result depends on how it is shared."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import Context, ContextVar, copy_context
from functools import cache
from itertools import pairwise, repeat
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


def in_threads(
    function: Callable[[_Item], _Result], items: Sequence[_Item], stage: str | None = None
) -> list[_Result]:
    """`function` of each item, in order. Work nested in it stays in the item's thread."""
    if len(items) <= 1:
        return [function(item) for item in items]
    report = _progress.get() if stage else None

    def alone(item: _Item) -> _Result:
        _jobs.set(1)
        _progress.set(None)
        return function(item)

    # Not joblib.Parallel, which polls for results in 10 ms steps: as long as some stages take.
    pool = ThreadPoolExecutor(thread_count())
    run: Callable[..., Iterator[_Result]] = pool.map if thread_count() > 1 else map
    results: list[_Result] = []
    try:
        if report:
            report(str(stage), 0, len(items))
        for result in run(Context.run, [copy_context() for _ in items], repeat(alone), items):
            results.append(result)
            if report:
                report(str(stage), len(results), len(items))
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

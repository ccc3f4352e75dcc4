"""Who runs a stage's tasks: this process's threads, or a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from textfeat.engine.threads import in_threads, running, thread_count
from textfeat.sharded.budget import Budget
from textfeat.sharded.scratch import Scratch

Result = TypeVar("Result")


class Workers(Protocol):
    @property
    def budget(self) -> Budget: ...

    def map(
        self, task: Callable[..., Result], items: Iterable[Any], stage: str, *shared: Any
    ) -> list[Result]:
        """`task(item, *shared)` of each item, in order. Items and results are small."""

    def share(self, value: object, scratch: Scratch) -> Any:
        """A large value, in the form in which `map` takes it."""

    def check(self, scratch: Scratch) -> None:
        """Refuse to start unless every task can use this folder."""


@dataclass(frozen=True)
class Threads:
    budget: Budget

    def map(
        self, task: Callable[..., Result], items: Iterable[Any], stage: str, *shared: Any
    ) -> list[Result]:
        with running(self.budget.threads):
            return in_threads(lambda item: task(item, *shared), items, stage)

    def share(self, value: object, scratch: Scratch) -> Any:
        return value

    def check(self, scratch: Scratch) -> None:
        pass


@contextmanager
def workers_for(scheduler: str | None, memory: int | None) -> Iterator[Workers]:
    if scheduler is None:
        yield Threads(Budget.of(memory, thread_count()))
        return
    from textfeat.sharded.cluster import connected

    with connected(scheduler, memory) as cluster:
        yield cluster

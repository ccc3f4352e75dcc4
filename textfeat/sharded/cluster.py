"""Tasks on Dask distributed, which places them, and runs again those of a worker that is lost."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from textfeat.engine.threads import report, running
from textfeat.errors import InputError, UsageError, from_extra
from textfeat.sharded.budget import DEFAULT_PER_THREAD, Budget
from textfeat.sharded.scratch import Scratch
from textfeat.sharded.workers import Result

distributed = from_extra("distributed", "--scheduler", "'dask[distributed]'")

log = logging.getLogger(__name__)

_CONNECT_SECONDS, _WORKER_SECONDS, _RETURN_SECONDS = 3, 10, 300
_USABLE = 0.7  # of a worker's memory limit; Dask pauses it at 0.8


@dataclass(frozen=True)
class Cluster:
    client: Any
    address: str
    budget: Budget

    def map(
        self, task: Callable[..., Result], items: Iterable[Any], stage: str, *shared: Any
    ) -> list[Result]:
        futures, results = deque[Any](), list[Result]()
        for item in items:
            with _talking_to(self.address):
                futures.append(self.client.submit(_alone, task, item, *shared, pure=False))
        while futures:
            results.append(self._result(futures.popleft()))
            report(stage, len(results), len(results) + len(futures))
        return results

    def share(self, value: object, scratch: Scratch) -> Any:
        scratch.put(0, value)
        with _talking_to(self.address):
            return self.client.submit(scratch.get, 0, pure=False)

    def check(self, scratch: Scratch) -> None:
        try:
            with _talking_to(self.address):
                answers = self.client.run(_survey, scratch.folder)
        except ImportError as error:
            raise InputError(f"A worker lacks {error.name}. Install textfeat on each.") from None
        for worker, (theirs, sees_folder) in answers.items():
            if theirs != version("textfeat"):
                raise InputError(f"{worker} has textfeat {theirs}, not {version('textfeat')}.")
            if not sees_folder:
                raise InputError(
                    f"{worker} cannot write in {scratch.folder.parent}. Workers must run as you, "
                    "and see the input and the output's folder under the same paths."
                )

    def _result(self, future: Any) -> Any:
        with _talking_to(self.address):
            while not future.done():
                with suppress(TimeoutError):
                    return future.result(timeout=_CONNECT_SECONDS)
                if not self.client.nthreads():
                    log.warning(f"No Dask worker is left. Waiting {_RETURN_SECONDS} s for one.")
                    _wait_for_worker(self.client, self.address, _RETURN_SECONDS)
            return future.result()


@contextmanager
def connected(address: str, memory: int | None) -> Iterator[Cluster]:
    """`memory` is what each worker may use."""
    with ExitStack() as stack:
        # Each failure that Dask would log is also raised, or is one that it recovers from.
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        client = stack.enter_context(_client(address))
        with _talking_to(address):
            _wait_for_worker(client, address, _WORKER_SECONDS)
            workers = list(client.scheduler_info(n_workers=-1)["workers"].values())
        yield Cluster(client, address, _budget(workers, memory))


@contextmanager
def _talking_to(address: str) -> Iterator[None]:
    try:
        yield
    except (
        CancelledError,
        distributed.comm.CommClosedError,
        distributed.client.ClosedClientError,
    ) as error:
        raise InputError(f"Lost the connection to the Dask scheduler at {address}.") from error
    except distributed.KilledWorker as error:
        raise InputError(
            "One task was running each time that a worker died. Try a lower --memory."
        ) from error


def _client(address: str) -> Any:
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from None
    except (ValueError, TypeError, OverflowError) as error:
        raise UsageError(
            f"--scheduler {address}: {str(error).rstrip('.')}. An address is like tcp://HOST:8786."
        ) from error


def _wait_for_worker(client: Any, address: str, seconds: int) -> None:
    try:
        client.wait_for_workers(1, timeout=seconds)
    except TimeoutError:
        raise InputError(
            f"The Dask scheduler has no workers. Start some with `dask worker {address}`."
        ) from None


def _budget(workers: list[dict[str, Any]], memory: int | None) -> Budget:
    threads = max(worker["nthreads"] for worker in workers)
    limits = [int(_USABLE * worker["memory_limit"]) for worker in workers if worker["memory_limit"]]
    budget = Budget.of(memory or min([threads * DEFAULT_PER_THREAD, *limits]), threads, fixed=True)
    return replace(budget, threads=sum(worker["nthreads"] for worker in workers))


def _alone(task: Callable[..., Result], *arguments: Any) -> Result:
    """The worker has as many tasks at once as it has threads."""
    with running(1):
        return task(*arguments)


def _survey(folder: Path) -> tuple[str, bool]:
    return version("textfeat"), os.access(folder, os.W_OK)

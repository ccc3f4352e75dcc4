"""Tasks on Dask distributed, which places them, and runs again those of a worker that is lost."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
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

_CONNECT_SECONDS, _WORKER_SECONDS = 3, 15
_USABLE = 0.7  # of a worker's memory limit; Dask pauses it at 0.8


@dataclass(frozen=True)
class Cluster:
    client: Any
    budget: Budget

    def map(
        self, task: Callable[..., Result], items: Iterable[Any], stage: str, *shared: Any
    ) -> list[Result]:
        futures = [self.client.submit(_alone, task, item, *shared, pure=False) for item in items]
        results = {}
        # Each is fetched as it ends, so that no later loss of its worker costs anything.
        for future, result in distributed.as_completed(
            futures, self.client.loop, with_results=True
        ):
            if isinstance(result, CancelledError):
                raise result
            results[future.key] = result
            future.release()
            report(stage, len(results), len(futures))
        return [results[future.key] for future in futures]

    def share(self, value: object, scratch: Scratch) -> Any:
        scratch.put(0, value)
        return self.client.submit(scratch.get, 0, pure=False)

    def check(self, scratch: Scratch) -> None:
        try:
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


@contextmanager
def connected(address: str, memory: int | None) -> Iterator[Cluster]:
    """`memory` is what each worker may use."""
    quiet = logging.getLogger("distributed")
    level = quiet.level
    quiet.setLevel(logging.CRITICAL)  # Each failure that it would log is also raised.
    try:
        with _client(address) as client:
            yield Cluster(client, _budget(client, address, memory))
    except (CancelledError, distributed.comm.CommClosedError) as error:
        raise InputError(f"Lost the connection to the Dask scheduler at {address}.") from error
    except distributed.KilledWorker as error:
        raise InputError(
            "One task was running each time that a worker died. Try a lower --memory."
        ) from error
    finally:
        quiet.setLevel(level)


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
            f"--scheduler {address}: give an address such as tcp://HOST:8786."
        ) from error


def _budget(client: Any, address: str, memory: int | None) -> Budget:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise InputError(
            f"The Dask scheduler has no workers. Start some with `dask worker {address}`."
        ) from None
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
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

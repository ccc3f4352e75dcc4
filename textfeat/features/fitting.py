"""What fitted steps know of their training rows, beside the features."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from threading import RLock
from typing import Literal

from textfeat.engine.compiled import Array
from textfeat.errors import UsageError

# What a learner needs of its features: nothing, like sizes, no negative values, or native
# categories.
Form = Literal["any", "scaled", "positive", "native"]

_TURN = RLock()


@dataclass(frozen=True, eq=False)
class Fitting:
    classes: Array | None = None  # numbered from 0, with none missing
    works: Array | None = None  # rows with the same number are from one work
    seed: int = 0
    form: Form = "any"
    class_names: Sequence[str] = ()  # for the features that are named after classes

    def labels_for(self, step: str) -> tuple[Array, Array]:
        if self.classes is None or self.works is None:
            raise needs_labels(step)
        return self.classes, self.works

    @property
    def random_state(self) -> int:
        return self.seed % 2**31


def needs_labels(step: str) -> UsageError:
    return UsageError(
        f"{step} looks at the labels, so in a feature file it would leak them into every later "
        "test. Give it to classify or tune, which fit it inside each fold."
    )


@contextmanager
def reproducibly() -> Iterator[None]:
    """One scikit-learn fit at a time, on one thread.

    liblinear's random generator and BLAS's thread count belong to the whole process, and either
    would make results depend on `--jobs`.
    """
    from threadpoolctl import threadpool_limits

    with _TURN, threadpool_limits(1):
        yield

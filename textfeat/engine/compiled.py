"""Compiling kernels, and the array types that they take."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Array = NDArray[Any]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use, keep the result on disk, and run without the GIL.

    Kernels check no bounds. Each is called with one set of types, or it would compile again.
    """
    options = {"cache": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(_Function, numba.njit(**options)(function))


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, compilation: Any) -> None:
        ours = compilation.data["dispatcher"].py_func.__module__.startswith("textfeat.")
        if ours and not self.announced:
            self.announced = True
            logging.getLogger(__name__).warning(
                "Compiling for this machine. That takes a few seconds, on first use only."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())

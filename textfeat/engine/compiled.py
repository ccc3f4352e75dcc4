"""Compiling kernels, and the array types that they take."""

import hashlib
import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import is_jitted
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Array = NDArray[Any]

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_UNREADABLE = (OSError, EOFError, pickle.UnpicklingError)


def kernel(function: _Function) -> _Function:
    """Compile on first use, keep the result on disk, and run without the GIL.

    Kernels check no bounds. Each is called with one set of types, or it would compile again.
    """
    function.__qualname__ += f"_{_fingerprint(function)}"  # Numba names the cache's files so.
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder can be written.
        compiled._cache = _Cache(function)
    return cast(_Function, compiled)


def _fingerprint(function: Callable[..., Any]) -> str:
    """Differs wherever the machine code may.

    Numba watches only a kernel's own file, though it builds in the constants and kernels of
    others. It also reuses a file's name for new code, and writes the index first: a process that
    ran beside that one, or after it was killed, would load old code or another processor's.
    """
    module = function.__globals__
    built_in = {
        name: value.__qualname__ if is_jitted(value) else value
        for name, value in module.items()
        if isinstance(value, int | float | np.generic)
        or is_jitted(value)
        or (isinstance(value, np.ndarray | tuple) and name in function.__code__.co_names)
    }
    source = module["__loader__"].get_data(module["__file__"])
    parts = source, built_in, _OPTIONS, numba.__version__, np.__version__, get_host_cpu_name()
    return hashlib.sha256(pickle.dumps(parts)).hexdigest()[:12]


class _Cache(FunctionCache):  # type: ignore[misc]
    """A full disk or a damaged file costs a compilation, where Numba's own cache would raise."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own first imports all that compiling needs, which is a quarter of a short run.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except _UNREADABLE:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(*_UNREADABLE):
            super().save_overload(*arguments)


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, compilation: Any) -> None:
        compiled = compilation.data["dispatcher"]
        if compiled.py_func.__module__.startswith("textfeat.") and not self.announced:
            self.announced = True
            when = (
                "on first use only."
                if compiled.stats.cache_path
                else "on every run, until NUMBA_CACHE_DIR names a folder that you can write."
            )
            logging.getLogger(__name__).warning(
                f"Compiling for this machine. That takes a few seconds, {when}"
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())

"""How kernels are compiled: without the GIL, cached on disk, and off the time limit's clock."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from slatersolve.limits import clock

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

# Casts for use in kernels. `signed` gives a constant or a narrow value the type of a plain int, so
# that a function is compiled once. An `unsigned` index spares numba's test for a negative one.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls."""
    try:
        return cast(_Function, numba.njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # a read-only install with no writable cache folder
        return cast(_Function, numba.njit(function, **_OPTIONS))


def inner(function: _Function) -> _Function:
    """Compile a function that only kernels call, which saves building its Python wrapper."""
    return cast(_Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def leaf(function: _Function) -> _Function:
    """Like `inner`, for a function that makes no arrays: it need not count references to any."""
    return cast(_Function, numba.njit(function, no_cpython_wrapper=True, _nrt=False, **_OPTIONS))


class _CompileWatch(event.Listener):  # type: ignore[misc]
    """Stops the clock while one of our kernels compiles. numba's lock serialises the events."""

    def __init__(self) -> None:
        self._depth = 0
        self._announced = False

    def on_start(self, compilation: Any) -> None:
        if not _is_ours(compilation):
            return
        if self._depth == 0:
            clock.pause()
        self._depth += 1
        if not self._announced:
            self._announced = True
            logging.getLogger("slatersolve").info(
                "compiling kernels; each is compiled once, and not charged to the time limit"
            )

    def on_end(self, compilation: Any) -> None:
        if _is_ours(compilation):
            self._depth -= 1
            if self._depth == 0:
                clock.resume()


def _is_ours(compilation: Any) -> bool:
    return str(compilation.data["dispatcher"].py_func.__module__).startswith("slatersolve.")


event.register("numba:compile", _CompileWatch())

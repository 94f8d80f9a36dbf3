"""Loading numba takes most of a second, which a short time limit must not wait for."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import cache

import numpy as np

from slatersolve.arrays import Ints
from slatersolve.kernels.tarjan import label_components
from slatersolve.limits import Deadline

_SECONDS_TO_SPARE = 3.0
_POLL_SECONDS = 0.02

loaded = threading.Event()


def kernels_ready(deadline: Deadline) -> bool:
    """Load numba, or say False if the deadline comes first. The loading then goes on unseen."""
    if not loaded.is_set() and deadline.remaining < _SECONDS_TO_SPARE:
        while not deadline.expired and _loader().is_alive():
            _loader().join(min(_POLL_SECONDS, deadline.remaining))
    if deadline.expired:
        return False
    compiled_tarjan()
    return True


@cache
def compiled_tarjan() -> Callable[[Ints, Ints, Ints, Ints], None]:
    from slatersolve.kernels.jit import kernel

    compiled = kernel(label_components)
    # A process's first call of any kernel is what sets numba up.
    compiled(np.zeros(1, np.int64), *(np.empty(0, np.int64) for _ in range(3)))
    loaded.set()
    return compiled


@cache
def _loader() -> threading.Thread:
    loader = threading.Thread(target=compiled_tarjan)
    loader.start()
    return loader

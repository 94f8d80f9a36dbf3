"""A stack of small relations of one size, solved over threads in one compiled loop."""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Bools, Floats, Ints
from slatersolve.limits import Deadline
from slatersolve.solver.verdict import is_proven

MAX_STACKED_ITEMS = 16
_SUBSETS_AT_A_TIME = 1 << 19


class StackResults(NamedTuple):
    orders: Ints
    costs: Floats
    unavoidable: Floats
    proven: Bools
    seconds: float


def solve_stack(stack: Floats, threads: int) -> StackResults:
    """Solve checked relations of up to `MAX_STACKED_ITEMS` items. Diagonals are ignored."""
    from concurrent.futures import ThreadPoolExecutor

    from slatersolve.kernels.subsets import measure_stack, order_stack

    clock, (count, size, _) = Deadline(None), stack.shape
    orders, totals = np.empty((count, size), np.int64), np.zeros((count, 2))
    proven = np.empty(count, np.bool_)
    step = _SUBSETS_AT_A_TIME >> max(size, 6)

    def solve_from(start: int) -> None:
        part = slice(start, start + step)
        weights = np.require(stack[part], requirements=["C", "W"])  # or numba compiles anew
        shape = weights.shape[:2]
        leaders, whole = np.empty(shape, np.int64), np.ones(shape, np.bool_)
        bounds, avoidable = np.zeros(shape), np.zeros(shape)
        order_stack(weights, orders[part], leaders, bounds)
        measure_stack(weights, orders[part], leaders, totals[part], avoidable, whole)
        proven[part] = np.all(is_proven(bounds, avoidable, whole), axis=1)

    solve_from(0)  # on this thread, so that Ctrl-C can end a compilation
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(solve_from, range(step, count, step)))
    return StackResults(orders, totals[:, 0], totals[:, 1], proven, clock.elapsed)

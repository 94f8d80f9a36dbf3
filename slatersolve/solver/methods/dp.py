"""Dynamic programming over subsets, in O(2**m * m) time and 2**m floats of memory."""

from functools import cache

import numpy as np

from slatersolve.arrays import Floats, Ints
from slatersolve.solver.loading import kernels_ready
from slatersolve.solver.task import Task
from slatersolve.solver.verdict import exhaustive_bound

MAX_ITEMS = 24
_MAX_NUMPY_ITEMS = 14  # up to here, plain numpy is done long before numba would have loaded
_SUBSETS_AT_A_TIME = 1 << 18


def run(task: Task) -> None:
    margins = task.component.matrix
    if len(margins) <= _MAX_NUMPY_ITEMS:
        order = _order_by_layers(margins)
    elif kernels_ready(task.deadline) and (found := _order_by_kernel(margins, task)) is not None:
        order = found
    else:
        return
    accept_optimum(task, order)


def accept_optimum(task: Task, order: Ints) -> None:
    """Close a task with the winner of an exhaustive search that only ever added margins."""
    task.offer(order)
    task.raise_bound(exhaustive_bound(task.cost, task.component.unit > 0))


def best_order(matrix: Floats) -> Ints:
    """An order of least cost for a matrix of up to `MAX_ITEMS` items.

    >>> best_order(np.array([[0.0, 1, 0], [0, 0, 3], [2, 0, 0]])).tolist()
    [1, 2, 0]
    """
    margins = np.maximum(matrix - matrix.T, 0.0)
    order = _order_by_kernel(margins, None) if len(margins) > _MAX_NUMPY_ITEMS else None
    return _order_by_layers(margins) if order is None else order


def _order_by_kernel(margins: Floats, task: Task | None) -> Ints | None:
    """The best order, or None if the task ends first."""
    from slatersolve.kernels import subsets

    size = len(margins)
    prices, least = np.empty((2, 1 << (size - size // 2), size)), np.empty(1 << size)
    subsets.fill_prices(np.array(margins, order="C"), size, prices)
    for start in range(0, len(least), _SUBSETS_AT_A_TIME):
        if task is not None and task.done:
            return None
        subsets.fill_least(prices, size, least, start, min(start + _SUBSETS_AT_A_TIME, len(least)))
    order = np.empty(size, np.int64)
    subsets.trace_order(prices, size, least, order)
    return order


def _order_by_layers(margins: Floats) -> Ints:
    size = len(margins)
    membership, layers = _index_tables(size)
    prices = margins @ membership  # prices[item, S]: what the item pays for coming last in S
    least = np.zeros(1 << size)
    for subsets, rests, price_slots in layers:
        least[subsets] = np.minimum.reduce(least.take(rests) + prices.take(price_slots))
    order, left, subset = np.empty(size, np.int64), list(range(size))[::-1], (1 << size) - 1
    for place in reversed(range(size)):
        costs = [least.item(subset ^ 1 << last) + prices.item(last, subset) for last in left]
        order[place] = last = left.pop(costs.index(min(costs)))
        subset ^= 1 << last
    return order


@cache
def _index_tables(size: int) -> tuple[Floats, list[tuple[Ints, Ints, Ints]]]:
    """Which items each subset holds, and the subsets of 2, 3, ... items with their choices."""
    membership = np.arange(1 << size) >> np.arange(size)[:, None] & 1
    counts = membership.sum(axis=0)
    layers = []
    for count in range(2, size + 1):
        subsets = np.flatnonzero(counts == count)
        lasts = np.nonzero(membership[:, subsets].T)[1].reshape(-1, count).T.copy()
        layers.append((subsets, subsets ^ 1 << lasts, (lasts << size) + subsets))
    return membership.astype(np.float64), layers

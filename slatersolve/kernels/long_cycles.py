"""Sparse models: finding violated cycles of any length by shortest paths."""

import numpy as np

from slatersolve.arrays import Floats
from slatersolve.kernels.heap import pop, push
from slatersolve.kernels.jit import inner, signed
from slatersolve.kernels.model import Model
from slatersolve.kernels.pool import Pool, add_row

_HOP_TOLL = 0.006  # favours cycles of few arcs
_MOST_WORK = 100_000_000


@inner
def add_violated_cycles(
    model: Model, truth: Floats, pool: Pool, tolerance: float, turn: int
) -> int:
    """Add short cycles whose cut shares sum to under 1, and return the work done.

    Items are numbered by a good order, so every cycle comes back to its lowest item from a higher
    one: the search from each item stays among higher items.
    """
    tails, heads, out_starts = model.tails, model.heads, model.out_starts
    size = len(out_starts) - 1
    open_returns = np.full(size, 0)
    for arc in range(len(tails)):
        if tails[arc] > heads[arc] and truth[2 * arc] < 1 - tolerance:
            open_returns[heads[arc]] += 1
    searched_from, arrived_by = np.full(size, -1), np.full(size, -1)
    distance, share = np.empty(size, np.float64), np.empty(size, np.float64)
    keys, values = np.empty(len(tails) + 1, np.float64), np.empty(len(tails) + 1, np.int64)
    cycle = np.empty(size, np.uint32)
    work = 3 * len(tails)
    for offset in range(size):
        source = (offset + turn * 1000003) % size
        returns_left = open_returns[source]
        if returns_left == 0:
            continue
        if work > _MOST_WORK:
            break
        distance[source] = share[source] = 0.0
        queued = push(keys, values, signed(0), 0.0, source)
        while queued and returns_left:
            reached, item = keys[0], values[0]
            queued = pop(keys, values, queued)
            if reached > distance[item]:
                continue
            work += 40 + 8 * (out_starts[item + 1] - out_starts[item])
            for arc in range(out_starts[item], out_starts[item + 1]):
                head, total = signed(heads[arc]), share[item] + truth[2 * arc]
                if head == source and truth[2 * arc] < 1 - tolerance:
                    returns_left -= 1
                if total >= 1 - tolerance or head < source:
                    continue
                further = reached + truth[2 * arc] + _HOP_TOLL
                if head == source:
                    cycle[size - 1], first, walker = 2 * arc, size - 1, item
                    while walker != source:
                        first -= 1
                        cycle[first] = 2 * arrived_by[walker]
                        walker = signed(tails[arrived_by[walker]])
                    add_row(pool, cycle[first:], size - first, signed(1))
                elif searched_from[head] != source or further < distance[head]:
                    searched_from[head], arrived_by[head] = source, arc
                    distance[head], share[head] = further, total
                    queued = push(keys, values, queued, further, head)
    return work

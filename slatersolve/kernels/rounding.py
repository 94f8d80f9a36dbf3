"""From a fractional ranking to an order."""

import numpy as np

from slatersolve.arrays import Floats, Ints
from slatersolve.kernels.heap import pop, push
from slatersolve.kernels.jit import kernel, signed
from slatersolve.kernels.model import Model


@kernel
def expected_places(model: Model, cut_share: Floats) -> Floats:
    """Dense models: how many items stand above each item."""
    places = np.full(len(model.cut_literal), 0.0)
    for variable in range(len(cut_share)):
        share = min(1.0, max(0.0, cut_share[variable]))
        places[model.tails[variable]] += share
        places[model.heads[variable]] += 1 - share
    return places


@kernel
def peel(model: Model, cut_share: Floats) -> Ints:
    """Sparse models: again and again, place next the item that the least kept weight leads to."""
    size, heads = len(model.out_starts) - 1, model.heads
    held_back, kept = np.full(size, 0.0), np.empty(len(heads), np.float64)
    for arc in range(len(heads)):
        kept[arc] = model.costs[2 * arc] * max(0.0, 1 - cut_share[arc]) ** 2
        held_back[heads[arc]] += kept[arc]
    keys, values = np.empty(size + len(heads), np.float64), np.empty(size + len(heads), np.int64)
    order, placed, queued = np.empty(size, np.int64), np.full(size, 0), signed(0)
    for item in range(size):
        queued = push(keys, values, queued, held_back[item], item)
    for place in range(size):
        while placed[values[0]]:
            queued = pop(keys, values, queued)
        item = order[place] = values[0]
        placed[item] = 1
        for arc in range(model.out_starts[item], model.out_starts[item + 1]):
            head = signed(heads[arc])
            if not placed[head]:
                held_back[head] -= kept[arc]
                queued = push(keys, values, queued, held_back[head], head)
    return order

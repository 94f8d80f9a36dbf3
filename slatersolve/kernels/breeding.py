"""A population of orders, one a row: crossover, and survival that keeps them apart."""

import numpy as np

from slatersolve.arrays import Ints, Ints32
from slatersolve.kernels.chance import below, uniform
from slatersolve.kernels.insertion import descend
from slatersolve.kernels.jit import kernel, leaf

_NARROWEST, _WIDEST = 0.03, 0.2  # the stretch that a father gives, as a share of the order


@kernel
def breed(leads: Ints32, parents: Ints, children: Ints, scores: Ints, state: Ints) -> None:
    """Fill `children` with polished crossings of `parents`, which are sorted best first."""
    count, size = parents.shape
    given = np.empty(size, np.int64)
    for index in range(len(children)):
        mother = min(below(state, count), below(state, count))
        father = min(below(state, count - 1), below(state, count - 1))
        father += father >= mother
        width = 3 + int(size * (_NARROWEST + (_WIDEST - _NARROWEST) * uniform(state)))
        first = below(state, size) - width // 2
        cross(parents[mother], parents[father], first, first + width, children[index], given)
        scores[index] = descend(leads, children[index], size)[0]


@leaf
def cross(mother: Ints, father: Ints, first: int, end: int, child: Ints, given: Ints) -> None:
    """The mother's order, except that the father's items from `first` to `end` take his places.

    Items that belong together thus move together, which no single insert move can do.
    """
    for place in range(len(child)):
        given[father[place]] = first <= place < end
    filled = 0
    for place in range(len(child)):
        if first <= place < end:
            child[filled], filled = father[place], filled + 1
        if not given[mother[place]]:
            child[filled], filled = mother[place], filled + 1


@kernel
def survivors(orders: Ints, scores: Ints, count: int, spacing: float) -> Ints:
    """The best rows that lie `spacing` apart in footrule distance, then the most distant ones."""
    total, size = orders.shape
    places = np.empty((total, size), np.int32)
    for row in range(total):
        for index in range(size):
            places[row, orders[row, index]] = index
    nearest, chosen = np.full(total, size * size), np.empty(count, np.int64)
    for turn in range(count):
        pick = 0
        for row in range(1, total):
            if min(nearest[row], nearest[pick]) >= spacing:
                pick = row if scores[row] > scores[pick] else pick
            elif nearest[row] > nearest[pick]:
                pick = row
        chosen[turn], nearest[pick] = pick, -1
        for row in range(total):
            if nearest[row] > 0:
                distance = np.int32(0)
                for item in range(size):
                    distance = np.int32(
                        distance + abs(np.int32(places[row, item] - places[pick, item]))
                    )
                nearest[row] = min(nearest[row], distance)
    return chosen

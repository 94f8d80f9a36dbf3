"""A population of orders, one a row: crossover, and survival that keeps them apart."""

import numpy as np

from slatersolve.arrays import Ints, Ints32
from slatersolve.kernels.chance import below, uniform
from slatersolve.kernels.insertion import descend
from slatersolve.kernels.jit import inner, kernel


@kernel
def breed(
    leads: Ints32, parents: Ints, children: Ints, scores: Ints, state: Ints, mode: int, rate: float
) -> None:
    """Fill `children` with polished crossings of `parents`, which are sorted best first."""
    count, size = parents.shape
    place = np.empty(size, np.int64)
    taken = np.empty(size, np.int64)
    for index in range(len(children)):
        one = min(below(state, count), below(state, count))
        other = min(below(state, count - 1), below(state, count - 1))
        mother, father, child = parents[one], parents[other + (other >= one)], children[index]
        if mode == 0:
            _cross_cycles(mother, father, child, place, state)
        elif mode == 1:
            for i in range(size):
                taken[i] = uniform(state) < rate
            j = 0
            for i in range(size):
                if taken[mother[i]]:
                    while not taken[father[j]]:
                        j += 1
                    child[i] = father[j]
                    j += 1
                else:
                    child[i] = mother[i]
        else:
            # each item takes one parent's place
            keys = np.empty(size)
            for i in range(size):
                keys[mother[i]] = i
            lo = below(state, size) - size * rate / 2
            for i in range(size):
                if (mode == 2 and uniform(state) < rate) or (mode == 3 and lo <= i < lo + size * rate) or (mode == 4 and (lo <= i < lo + size * rate or lo <= keys[father[i]] < lo + size * rate)):
                    keys[father[i]] = i + 0.5
            child[:] = np.argsort(keys)
        scores[index] = descend(leads, child, size)[0]


@inner
def _cross_cycles(mother: Ints, father: Ints, child: Ints, place: Ints, state: Ints) -> None:
    """Cycle crossover: every item stands where one of its parents has it."""
    for index in range(len(child)):
        place[mother[index]], child[index] = index, -1
    for first in range(len(child)):
        parent, index = mother if uniform(state) < 0.5 else father, first
        while child[index] < 0:
            child[index] = parent[index]
            index = place[father[index]]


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
                    distance = np.int32(distance + abs(np.int32(places[row, item] - places[pick, item])))
                nearest[row] = min(nearest[row], distance)
    return chosen

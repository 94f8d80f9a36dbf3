"""Insert moves on a sparse graph, at a cost in proportion to the moved item's arcs.

An item's place is a key in (0, 1). Only its neighbours' keys matter: between two of them, every
place costs the same.
"""

import math
from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints, Unsigned32
from slatersolve.kernels.chance import uniform
from slatersolve.kernels.jit import kernel, leaf

_HOPELESS = 12.0  # in temperatures above the best gap: too unlikely to be worth an exponential


class Neighbours(NamedTuple):
    """Item `i` leads `items[k]` by `leads[k]`, perhaps negative, for `k` from `starts[i]` on."""

    starts: Ints
    items: Unsigned32
    leads: Floats


@kernel
def neighbours_of(size: int, tails: Ints, heads: Ints, weights: Floats) -> Neighbours:
    starts = np.full(size + 2, 0)
    for arc in range(len(tails)):
        starts[tails[arc] + 2] += 1
        starts[heads[arc] + 2] += 1
    for item in range(size):
        starts[item + 2] += starts[item + 1]
    items, leads = np.empty(2 * len(tails), np.uint32), np.empty(2 * len(tails), np.float64)
    for arc in range(len(tails)):
        tail, head = tails[arc], heads[arc]
        items[starts[tail + 1]], leads[starts[tail + 1]] = head, weights[arc]
        items[starts[head + 1]], leads[starts[head + 1]] = tail, -weights[arc]
        starts[tail + 1] += 1
        starts[head + 1] += 1
    return Neighbours(starts[: size + 1], items, leads)


@kernel
def anneal(graph: Neighbours, keys: Floats, sweeps: int, temperature: float, state: Ints) -> float:
    """Redraw each item's place `sweeps` times by Boltzmann's law; return the change in cost.

    At temperature 0 an item takes one of its best places. Neighbour lists get reordered.
    """
    starts, items, leads = graph
    widest = 0
    for item in range(len(keys)):
        widest = max(widest, starts[item + 1] - starts[item])
    walls, costs = np.empty(widest + 2, np.float64), np.empty(widest + 1, np.float64)
    odds, change = np.empty(widest + 1, np.float64), 0.0
    for _ in range(sweeps):
        for item in range(len(keys)):
            start, degree = starts[item], starts[item + 1] - starts[item]
            _sort_neighbours(items, leads, keys, start, degree, walls)
            cost = least = present = costs[0] = 0.0
            for gap in range(degree):
                cost += leads[start + gap]
                costs[gap + 1], least = cost, min(least, cost)
                present = cost if walls[gap + 1] < keys[item] else present
            total = 0.0
            for gap in range(degree + 1):
                excess = costs[gap] - least
                if excess == 0:
                    total += 1.0
                elif excess < _HOPELESS * temperature:
                    total += math.exp(-excess / temperature)
                odds[gap] = total
            drawn, gap = uniform(state) * total, 0
            while odds[gap] < drawn:
                gap += 1
            key = walls[gap] + uniform(state) * (walls[gap + 1] - walls[gap])
            if walls[gap] < key < walls[gap + 1]:
                keys[item] = key
                change += costs[gap] - present
    return change


@leaf
def _sort_neighbours(
    items: Unsigned32, leads: Floats, keys: Floats, start: int, degree: int, walls: Floats
) -> None:
    """Shell sort in place, since lists stay nearly sorted; `walls` gets 0, the keys, and 1."""
    walls[0], walls[degree + 1] = 0.0, 1.0
    for slot in range(degree):
        walls[slot + 1] = keys[items[start + slot]]
    stride = 1
    while 40 * stride < degree:
        stride = 4 * stride + 1
    while stride:
        for slot in range(stride, degree):
            key = walls[slot + 1]
            if walls[slot + 1 - stride] > key:
                item, lead, hole = items[start + slot], leads[start + slot], slot
                while hole >= stride and walls[hole + 1 - stride] > key:
                    walls[hole + 1] = walls[hole + 1 - stride]
                    items[start + hole] = items[start + hole - stride]
                    leads[start + hole] = leads[start + hole - stride]
                    hole -= stride
                walls[hole + 1], items[start + hole], leads[start + hole] = key, item, lead
        stride //= 4

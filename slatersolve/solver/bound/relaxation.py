"""A component as a kernel model, with its items numbered by a good order."""

from __future__ import annotations

import numpy as np

from slatersolve.arcs import Arcs, positions
from slatersolve.arrays import Ints
from slatersolve.certificate.proof import Leaf
from slatersolve.kernels.model import UNDECIDED, Model, Point, Rows, pair_variables
from slatersolve.kernels.rounding import expected_places, peel
from slatersolve.solver.component import Component
from slatersolve.solver.strong import strong_components

_COSTS_SAMPLED = 500
_MOST_UNDECIDED = 0.3  # of the pairs; with more, blocks are too unlikely to look for
_LARGEST_BLOCK = 0.7  # of the items; a larger one is not worth starting again


class Relaxation:
    """The model's item `i` is the component's `items[i]`."""

    def __init__(self, component: Component, order: Ints) -> None:
        self.items = order
        self.is_sparse = component.is_sparse
        arcs, place = component.arcs, positions(order)
        sample = np.sort(arcs.weights[:: 1 + len(arcs.weights) // _COSTS_SAMPLED])
        typical = float(sample[len(sample) // 2])
        if self.is_sparse:
            renumbered = Arcs(place[arcs.tails], place[arcs.heads], arcs.weights)
            self.model = _arc_model(component.size, renumbered, typical)
        else:
            tails, heads, costs, cut_literal = pair_variables(place, *arcs)
            self.model = Model(tails, heads, costs, typical, cut_literal, np.empty(0, np.int64))

    def start(self) -> tuple[Point, Rows]:
        """The numbering order, with nothing decided and no rows."""
        cut_share = (self.model.tails > self.model.heads).astype(np.float64)
        point = Point(cut_share, np.full(len(cut_share), UNDECIDED, np.int8))
        no_literals = np.empty(0, np.uint32)
        return point, Rows(np.zeros(1, np.uint32), no_literals, np.empty(0, np.int32), np.empty(0))

    def rounded(self, point: Point) -> Ints:
        """An order near the fractional ranking, and no worse if that is a whole ranking."""
        if self.is_sparse:
            return self.items[peel(self.model, point.cut_share)]
        return self.items[np.argsort(expected_places(self.model, point.cut_share))]

    def blocks(self, point: Point) -> Ints | None:
        """Each item's block, if the decided pairs put the items into blocks that stay in order."""
        model, size = self.model, len(self.items)
        if self.is_sparse or (point.decided == UNDECIDED).mean() > _MOST_UNDECIDED:
            return None
        down, up = point.decided != 0, point.decided != 1
        tails = np.concatenate([model.tails[down], model.heads[up]]).astype(np.int64)
        heads = np.concatenate([model.heads[down], model.tails[up]]).astype(np.int64)
        blocks = strong_components(size, Arcs(tails, heads, np.ones(len(tails))), np.arange(size))
        if np.bincount(blocks).max() > _LARGEST_BLOCK * size:
            return None
        return blocks[positions(self.items)]

    def pair(self, variable: int) -> tuple[int, int]:
        """The items at the tail and the head of a variable's arc."""
        model = self.model
        return int(self.items[model.tails[variable]]), int(self.items[model.heads[variable]])

    def cycles(self, rows: Rows) -> Leaf:
        """The rows that have a multiplier, as walks over items. There must be no odd cuts."""
        lengths, useful = np.diff(rows.starts).astype(np.int64), rows.multipliers > 0
        literals = rows.literals[np.repeat(useful, lengths)]
        variables, turned = literals >> 1, literals & 1
        visited = np.where(turned, self.model.heads[variables], self.model.tails[variables])
        starts = np.concatenate([[0], np.cumsum(lengths[useful])])
        return Leaf(starts, self.items[visited], rows.multipliers[useful])


def _arc_model(size: int, arcs: Arcs, typical_cost: float) -> Model:
    arcs = arcs.where(np.argsort(arcs.tails, kind="stable"))
    costs = np.zeros(2 * len(arcs.weights))
    costs[::2] = arcs.weights
    tails, heads = arcs.tails.astype(np.int32), arcs.heads.astype(np.int32)
    return Model(tails, heads, costs, typical_cost, np.empty((0, 0), np.int32), arcs.starts(size))

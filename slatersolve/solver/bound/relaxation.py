"""A component as a kernel model, with its items numbered by a good order."""

from __future__ import annotations

import numpy as np

from slatersolve.arcs import Arcs, positions
from slatersolve.arrays import Ints
from slatersolve.certificate.proof import Leaf
from slatersolve.kernels.model import UNDECIDED, Model, Point, Rows, pair_variables
from slatersolve.kernels.rounding import expected_places, peel
from slatersolve.solver.component import Component
from slatersolve.solver.strong import layout, strong_components

MAX_VARIABLES = 4_500_000  # the pairs of 3,000 items
_MOST_UNDECIDED = 0.3  # of the pairs; with more, blocks are too unlikely to look for
_LARGEST_BLOCK = 0.7  # of the items; a larger one is not worth starting again


def fits(component: Component) -> bool:
    """Whether the model would have at most `MAX_VARIABLES` variables."""
    pairs = component.size * (component.size - 1) // 2
    return (len(component.arcs.weights) if component.is_sparse else pairs) <= MAX_VARIABLES


class Relaxation:
    """The model's item `i` is the component's `items[i]`."""

    def __init__(self, component: Component, order: Ints) -> None:
        self.items = order
        self.is_sparse = component.is_sparse
        arcs, place = component.arcs, positions(order)
        typical = component.typical_margin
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
        if self.is_sparse or (point.decided == UNDECIDED).mean() > _MOST_UNDECIDED:
            return None
        blocks = self._components(point)
        return blocks if np.bincount(blocks).max() <= _LARGEST_BLOCK * len(blocks) else None

    def decided_order(self, point: Point) -> Ints:
        """With every variable decided: an order that obeys them all, if there is one."""
        return layout(self._components(point))

    def _components(self, point: Point) -> Ints:
        """The strong components of the arcs that may yet point forwards."""
        model, kept = self.model, point.decided != 0
        turned = (point.decided != 1) & (not self.is_sparse)
        tails = self.items[np.concatenate([model.tails[kept], model.heads[turned]])]
        heads = self.items[np.concatenate([model.heads[kept], model.tails[turned]])]
        arcs = Arcs(tails, heads, np.ones(len(tails)))
        return strong_components(len(self.items), arcs, self.items)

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

"""A strong component of the margins: the problem that a method solves."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Floats, Ints
from slatersolve.limits import check_dense_items
from slatersolve.solver.verdict import cost_unit, is_proven

_SPARSE_BELOW_DENSITY = 0.3


class Component:
    """Items `0..size-1` and their margins: positive, at most one a pair, sorted by tail and head.

    Costs and bounds here count margins only. `unit` divides every cost where the margins are
    whole numbers that sum to under 2**53, and is 0 otherwise. A pool is several components
    side by side.
    """

    def __init__(
        self, size: int, arcs: Arcs, unit: float | None = None, is_pool: bool = False
    ) -> None:
        self.size = size
        self.arcs = arcs
        self.is_pool = is_pool
        self.unit = cost_unit(arcs.weights) if unit is None else unit

    @cached_property
    def matrix(self) -> Floats:
        check_dense_items(self.size)
        return self.arcs.to_matrix(self.size)

    @property
    def density(self) -> float:
        """The share of pairs that have a margin."""
        return 2 * len(self.arcs.weights) / max(1, self.size * (self.size - 1))

    @property
    def is_sparse(self) -> bool:
        """Whether to work arc by arc, on cycles of any length, rather than pair by pair."""
        return self.density < _SPARSE_BELOW_DENSITY

    @cached_property
    def typical_margin(self) -> float:
        """The median of a sample."""
        sample = np.sort(self.arcs.weights[:: 1 + len(self.arcs.weights) // 500])
        return float(sample[len(sample) // 2])

    def cost(self, order: Ints) -> float:
        return self.arcs.cost(order)

    def rounded_up(self, bound: float) -> float:
        """The least cost at or above `bound` that a ranking could have."""
        if not self.unit or math.isinf(bound):
            return bound
        return -(-math.ceil(bound) // int(self.unit)) * self.unit

    def bound_meets(self, bound: float, cost: float) -> bool:
        return bool(is_proven(bound, cost, self.unit > 0))

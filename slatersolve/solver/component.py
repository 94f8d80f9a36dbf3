"""A strong component of the margins: the problem that a method solves."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Floats, Ints
from slatersolve.limits import check_dense_items

RELATIVE_TOLERANCE = 1e-9


class Component:
    """Items `0..size-1` and their margins: positive, at most one a pair, sorted by tail and head.

    Costs and bounds here count margins only. `unit` divides every cost where the margins are
    whole numbers that sum to under 2**53, and is 0 otherwise.
    """

    def __init__(self, size: int, arcs: Arcs, unit: float | None = None) -> None:
        self.size = size
        self.arcs = arcs
        self.unit = cost_unit(arcs.weights) if unit is None else unit

    @cached_property
    def matrix(self) -> Floats:
        check_dense_items(self.size)
        return self.arcs.to_matrix(self.size)

    @property
    def density(self) -> float:
        """The share of pairs that have a margin."""
        return 2 * len(self.arcs.weights) / max(1, self.size * (self.size - 1))

    def cost(self, order: Ints) -> float:
        return self.arcs.cost(order)

    def rounded_up(self, bound: float) -> float:
        """The least cost at or above `bound` that a ranking could have."""
        if not self.unit or math.isinf(bound):
            return bound
        return -(-math.ceil(bound) // int(self.unit)) * self.unit

    def bound_meets(self, bound: float, cost: float) -> bool:
        """The rule for a proof: exact with whole margins, and within 1e-9 otherwise."""
        return bound >= cost if self.unit else cost - bound <= RELATIVE_TOLERANCE * cost


def cost_unit(margins: Floats) -> float:
    """The common divisor of whole margins that sum to under 2**53; otherwise 0."""
    if margins.sum() >= 2**53:
        return 0.0
    whole = margins.astype(np.int64)
    if (whole != margins).any():
        return 0.0
    # Most data show a divisor of 1 in their first few margins, which saves a slow pass.
    return float(1 if np.gcd.reduce(whole[:64]) == 1 else np.gcd.reduce(whole) or 1)

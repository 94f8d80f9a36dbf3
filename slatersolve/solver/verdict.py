"""The one place where the solver decides whether a ranking is proven optimal."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from slatersolve.arcs import Arcs, is_permutation
from slatersolve.arrays import Floats, Ints
from slatersolve.errors import SolverError
from slatersolve.relation import Relation
from slatersolve.result import Status

RELATIVE_TOLERANCE = 1e-9
_FEW_MARGINS = 30  # plain Python beats numpy's overhead up to here


class Verdict(NamedTuple):
    cost: float
    lower_bound: float
    gap: float
    status: Status


class Claim(NamedTuple):
    """A method's word that the margins inside the component of `item` cost at least `bound`."""

    item: int
    bound: float
    whole: bool


def is_proven(bound: Any, cost: Any, whole: Any) -> Any:
    """The rule for one component, or arrays of them: exact for whole margins, else within 1e-9."""
    return cost - bound <= RELATIVE_TOLERANCE * cost * (1 - whole)


def exhaustive_bound(least_cost: float, whole: bool) -> float:
    """The bound that an exhaustive search proves, if it only ever added margins."""
    # Sums of a few hundred positive terms are exact if whole, and otherwise err by under 1e-13.
    return least_cost if whole else least_cost * (1 - 1e-13)


def cost_unit(margins: Floats) -> float:
    """The common divisor of whole margins that sum to under 2**53; otherwise 0."""
    if len(margins) <= _FEW_MARGINS:
        few = margins.tolist()
        exact = sum(few) < 2**53 and all(map(float.is_integer, few))
        return float(math.gcd(*map(int, few)) or 1) if exact else 0.0
    if margins.sum() >= 2**53:
        return 0.0
    whole = margins.astype(np.int64)
    if (whole != margins).any():
        return 0.0
    # Most data show a divisor of 1 in their first few margins, which saves a slow pass.
    return float(1 if np.gcd.reduce(whole[:64]) == 1 else np.gcd.reduce(whole) or 1)


def judge(
    relation: Relation,
    order: Ints,
    margins: Arcs,
    constraints: Arcs,
    membership: Ints,
    claims: Iterable[Claim],
) -> Verdict:
    """Recompute the cost of `order` from the user's weights and hold each bound against it."""
    size = len(relation)
    if not is_permutation(order, size) or (len(constraints.tails) and constraints.cost(order)):
        raise SolverError("the ranking found is not a permutation that obeys the constraints")
    paid = margins.where(margins.backward(order))
    avoidable = float(paid.weights.sum())
    if len(constraints.tails):
        paid = paid.where(constraints.weights_at(paid.heads, paid.tails, size) == 0)
    if (membership[paid.tails] != membership[paid.heads]).any():
        raise SolverError("the ranking found puts the strong components out of order")

    costs = np.bincount(membership[paid.tails], paid.weights, size)
    bounds, whole = np.zeros(len(costs)), np.ones(len(costs), np.int64)
    for claim in claims:
        bounds[membership[claim.item]], whole[membership[claim.item]] = claim.bound, claim.whole
    if not is_proven(costs, bounds, whole).all():
        raise SolverError("a method claimed a bound above the cost of its own ranking")

    cost = relation.cost_of_order(order)
    unproven = ~is_proven(bounds, costs, whole)
    if not unproven.any():
        return Verdict(cost, cost, 0.0, "optimal")
    open_cost = float((costs - bounds)[unproven].sum())
    lower_bound = min(cost, relation.unavoidable + max(0.0, avoidable - open_cost))
    return Verdict(cost, lower_bound, min(1.0, open_cost / avoidable), "feasible")

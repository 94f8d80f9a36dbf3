"""All of a relation's tiny components at once, by one product with a table of every order."""

from functools import cache
from itertools import permutations

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Floats, Ints
from slatersolve.solver.verdict import Claim, cost_unit, exhaustive_bound

MAX_TINY_ITEMS = 5


def settle(parts: list[tuple[Ints, Arcs]], order: Ints) -> list[Claim]:
    """Write each part's items into their own slots of `order`, best first; return the bounds."""
    margins = np.zeros((len(parts), MAX_TINY_ITEMS, MAX_TINY_ITEMS))
    for matrix, (_, arcs) in zip(margins, parts, strict=True):
        matrix[arcs.tails, arcs.heads] = arcs.weights
    orders, contradicts = _tables()
    costs = margins.reshape(len(parts), -1) @ contradicts
    whole = cost_unit(margins[margins > 0]) > 0
    claims = []
    for (items, _), row, best in zip(parts, costs, costs.argmin(axis=1).tolist(), strict=True):
        own = items.tolist()
        order[items] = [own[item] for item in orders[best] if item < len(own)]
        claims.append(Claim(own[0], exhaustive_bound(row.item(best), whole), whole))
    return claims


@cache
def _tables() -> tuple[list[tuple[int, ...]], Floats]:
    """Every order, and for each pair of items whether that order puts the second first."""
    orders = list(permutations(range(MAX_TINY_ITEMS)))
    places = np.argsort(orders).T
    return orders, (places[:, None] > places).reshape(-1, len(orders)).astype(np.float64)

"""Quick signs that a ranking is only one of several with the same cost."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from slatersolve.analysis.comparisons import weights_at
from slatersolve.arcs import positions
from slatersolve.arrays import Floats, Ints
from slatersolve.relation import Relation, as_relation

_ITEMS_TRIED = 500


def free_swaps(
    relation: Any, order: Ints, constraints: Sequence[tuple[int, int]] = ()
) -> list[int]:
    """The places `k`, from 0, where `order[k]` and `order[k + 1]` can swap at no cost.

    `constraints` are pairs of indices `(upper, lower)`.

    >>> free_swaps([[0, 2, 2], [0, 0, 1], [0, 1, 0]], [0, 1, 2])
    [1]
    """
    relation, order = as_relation(relation), np.asarray(order, np.int64)
    upper, lower = order[:-1], order[1:]
    level = weights_at(relation, upper, lower) == weights_at(relation, lower, upper)
    _, floor = _barriers(order, constraints)
    return np.flatnonzero(level & (floor[:-1] > np.arange(1, len(order)))).tolist()


def has_other_optimum(
    relation: Any, order: Ints, constraints: Sequence[tuple[int, int]] = ()
) -> bool:
    """Whether one item was found that can move at no cost. `False` proves nothing: see `optima`.

    >>> has_other_optimum([[0, 1, 0], [0, 0, 1], [1, 0, 0]], [0, 1, 2])
    True
    """
    relation, order = as_relation(relation), np.asarray(order, np.int64)
    if free_swaps(relation, order, constraints):
        return True
    ceiling, floor = _barriers(order, constraints)
    rows = _sparse_leads(relation, order) if relation.is_sparse else _dense_leads(relation, order)
    for place, rivals, leads in islice(rows, _ITEMS_TRIED):
        down = leads[(place < rivals) & (rivals < floor[place])]
        up = leads[(ceiling[place] < rivals) & (rivals < place)][::-1]
        if _cancels(down) or _cancels(up):
            return True
    return False


def _barriers(order: Ints, constraints: Sequence[tuple[int, int]]) -> tuple[Ints, Ints]:
    """For each place, the nearest places above and below that its item may not pass."""
    upper, lower = positions(order)[np.array(constraints, np.int64).reshape(-1, 2).T]
    ceiling, floor = np.full(len(order), -1), np.full(len(order), len(order))
    np.maximum.at(ceiling, lower, upper)
    np.minimum.at(floor, upper, lower)
    return ceiling, floor


def _dense_leads(relation: Relation, order: Ints) -> Iterator[tuple[int, Ints, Floats]]:
    matrix, rivals = relation.matrix(), np.arange(len(order))
    for place, item in enumerate(order):
        yield place, rivals, (matrix[item] - matrix[:, item])[order]


def _sparse_leads(relation: Relation, order: Ints) -> Iterator[tuple[int, Ints, Floats]]:
    """The leads of each item in an overruled comparison; no other item has a cost to trade."""
    tails, heads, weights = relation.margin_arcs()
    place = positions(order)
    own, rivals = place[np.r_[tails, heads]], place[np.r_[heads, tails]]
    leads = np.r_[weights, -weights]
    upset = np.unique(own[(own > rivals) == (leads > 0)])
    by_place = np.argsort(own * len(order) + rivals)
    starts = np.searchsorted(own[by_place], np.arange(len(order) + 1))
    for mover in upset.tolist():
        row = by_place[starts[mover] : starts[mover + 1]]
        yield mover, rivals[row], leads[row]


def _cancels(leads: Floats) -> bool:
    """Whether the first few leads sum to zero, and not merely by rounding."""
    ends = np.flatnonzero(np.cumsum(leads) == 0)
    return len(ends) > 0 and math.fsum(leads[: ends[0] + 1]) == 0

"""The relaxation that the cycle bound comes from.

Variable `v` stands for the arc `tails[v] -> heads[v]`. Literal `2v` says that the ranking cuts the
arc and literal `2v + 1` that it keeps it, so `literal ^ 1` is the opposite of `literal`. A row asks
that some of its literals hold; a cycle's row, that one of its arcs is cut.
"""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints, Ints8, Ints32, Unsigned32
from slatersolve.kernels.jit import kernel

UNDECIDED = -1


class Model(NamedTuple):
    """Dense, with a variable for each pair, or sparse, with one for each margin."""

    tails: Ints32
    heads: Ints32
    costs: Floats  # by literal
    typical_cost: float
    cut_literal: Ints32  # dense only: at [a, b], the literal that puts b above a
    out_starts: Ints  # sparse only: where each item's variables begin


class Rows(NamedTuple):
    """Row `k` asks that `needs[k]` of `literals[starts[k]:starts[k + 1]]` hold. Repeats count."""

    starts: Unsigned32
    literals: Unsigned32
    needs: Ints32
    multipliers: Floats


class Point(NamedTuple):
    """Where the ascent stands, by variable."""

    cut_share: Floats  # the fractional ranking: how far each arc is cut
    decided: Ints8  # UNDECIDED, or the last bit of the literal that holds


@kernel
def pair_variables(
    place: Ints, arc_tails: Ints, arc_heads: Ints, weights: Floats
) -> tuple[Ints32, Ints32, Floats, Ints32]:
    """The tails, heads, costs and cut literals of a dense model of items renumbered by `place`."""
    size = len(place)
    pairs = size * (size - 1) // 2
    tails, heads = np.empty(pairs, np.int32), np.empty(pairs, np.int32)
    costs, cut_literal = np.full(2 * pairs, 0.0), np.empty((size, size), np.int32)
    variable = 0
    for a in range(size):
        cut_literal[a, a] = 0
        for b in range(a + 1, size):
            tails[variable], heads[variable] = a, b
            cut_literal[a, b], cut_literal[b, a] = 2 * variable, 2 * variable + 1
            variable += 1
    for arc in range(len(weights)):
        costs[cut_literal[place[arc_tails[arc]], place[arc_heads[arc]]]] = weights[arc]
    return tails, heads, costs, cut_literal

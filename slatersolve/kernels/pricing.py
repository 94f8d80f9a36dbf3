"""What the multipliers prove: the bound, the variables that it decides, and the next steps.

A literal's load is the sum of its rows' multipliers. Every ranking costs at least what the rows
earn (each multiplier times its need) plus, for each variable, the lesser of cost minus load.
"""

import numpy as np

from slatersolve.arrays import Floats, Ints8
from slatersolve.kernels.jit import leaf, unsigned
from slatersolve.kernels.model import UNDECIDED, Model, Point, Rows

_EPSILON = 2.0**-52
# What a step is inversely proportional to; found by a search over dense and sparse relations.
_TYPICAL_SHARE, _COST_SHARE, _LOAD_SHARE, _PRICE_SHARE = 0.55, 0.22, 0.04, 4.5
_ONE = unsigned(1)


@leaf
def evaluate(
    model: Model, rows: Rows, count: int, decided: Ints8, loads: Floats
) -> tuple[float, float]:
    """Fill `loads`; return the bound less the most that rounding can have added, and that most."""
    starts, literals, needs, multipliers = rows
    for literal in range(len(loads)):
        loads[literal] = 0.0
    earned = magnitude = 0.0
    for row in range(unsigned(count)):
        multiplier = multipliers[row]
        earned += multiplier * needs[row]
        magnitude += multiplier * (starts[row + _ONE] - starts[row])
        for slot in range(starts[row], starts[row + _ONE]):
            loads[literals[slot]] += multiplier
    paid = 0.0
    for variable in range(unsigned(len(decided))):
        cut, kept = _prices(model.costs, loads, variable)
        term = (
            min(cut, kept)
            if decided[variable] == UNDECIDED
            else (kept if decided[variable] else cut)
        )
        paid += term
        magnitude += abs(term)
    error = _EPSILON * (count + len(decided) + 4) * (magnitude + earned)
    return earned + paid - error, error


@leaf
def decide_by_price(model: Model, decided: Ints8, loads: Floats, room: float) -> None:
    """Decide each variable whose dearer literal would lift the bound by more than `room`."""
    for variable in range(unsigned(len(decided))):
        cut, kept = _prices(model.costs, loads, variable)
        ruled_out = (decided[variable] == UNDECIDED) & (abs(cut - kept) > room)
        decided[variable] = np.int8(cut > kept) if ruled_out else decided[variable]


@leaf
def aim(
    model: Model, point: Point, loads: Floats, reach: float, steps: Floats, targets: Floats
) -> None:
    """Choose each variable's step, and the unclipped share that each literal then heads for.

    Steps shrink with a variable's cost, load and price, so weights may span many decades, and a
    variable that its price holds at 0 or 1 hardly slows the rows that it is in.
    """
    costs, floor = model.costs, _TYPICAL_SHARE * model.typical_cost
    cut_share, decided = point
    for variable in range(unsigned(len(steps))):
        cut = variable + variable
        kept = cut + _ONE
        extra = (costs[cut] - loads[cut]) - (costs[kept] - loads[kept])
        scale = floor + _COST_SHARE * (costs[cut] + costs[kept])
        scale += _LOAD_SHARE * (loads[cut] + loads[kept])
        free = decided[variable] == UNDECIDED
        step = steps[variable] = free / (scale / reach + _PRICE_SHARE * abs(extra))
        share = cut_share[variable] = cut_share[variable] if free else 1.0 - decided[variable]
        targets[cut] = share - step * extra
        targets[kept] = 1 - targets[cut]


@leaf
def fractional_cost(model: Model, cut_share: Floats) -> float:
    """What the fractional ranking costs. The bound ends there once the ascent has converged."""
    total = 0.0
    for variable in range(unsigned(len(cut_share))):
        share, cut = cut_share[variable], variable + variable
        total += share * model.costs[cut] + (1 - share) * model.costs[cut + _ONE]
    return total


@leaf
def _prices(costs: Floats, loads: Floats, variable: int) -> tuple[float, float]:
    cut = variable + variable
    return costs[cut] - loads[cut], costs[cut + _ONE] - loads[cut + _ONE]

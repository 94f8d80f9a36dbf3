"""Raising the cycle bound: a proximal-point method with coordinate ascent on the multipliers."""

import numpy as np

from slatersolve.arrays import Floats, Ints8
from slatersolve.kernels.jit import inner
from slatersolve.kernels.model import UNDECIDED, Model, Point, Rows

_EPSILON = 2.0**-52
_ONE = np.uint32(1)


@inner
def evaluate(model: Model, rows: Rows, count: int, decided: Ints8, loads: Floats) -> tuple[float, float]:
    """The bound that the multipliers prove, less its rounding error, and that error.

    Fills `loads` with the sum of the multipliers on each literal.
    """
    starts, literals, needs, multipliers = rows
    costs = model.costs
    for literal in range(len(loads)):
        loads[literal] = 0.0
    earned = magnitude = 0.0
    for row in range(count):
        multiplier = multipliers[row]
        earned += multiplier * needs[row]
        magnitude += multiplier * (starts[row + 1] - starts[row])
        for slot in range(starts[row], starts[row + 1]):
            loads[literals[slot]] += multiplier
    paid = 0.0
    for variable in range(len(decided)):
        cut = costs[2 * variable] - loads[2 * variable]
        kept = costs[2 * variable + 1] - loads[2 * variable + 1]
        term = min(cut, kept)
        term = cut if decided[variable] == 0 else term
        term = kept if decided[variable] == 1 else term
        paid += term
        magnitude += abs(term)
    error = _EPSILON * (count + len(decided) + 4) * (magnitude + earned)
    return earned + paid - error, error


@inner
def aim(model: Model, point: Point, loads: Floats, reach: float, steps: Floats, targets: Floats, T: Floats) -> None:
    """Choose each variable's step, and the unclipped share that each literal then heads for."""
    costs, floor = model.costs, T[0] * model.typical_cost
    cut_share, decided = point
    for variable in range(len(steps)):
        cut, kept = 2 * variable, 2 * variable + 1
        reduced = (costs[cut] - loads[cut]) - (costs[kept] - loads[kept])
        scale = floor + T[1] * (costs[cut] + costs[kept]) + T[2] * (loads[cut] + loads[kept])
        step = 1 / (scale / reach + T[3] * abs(reduced))
        free = decided[variable] == UNDECIDED
        steps[variable] = step if free else 0.0
        cut_share[variable] = cut_share[variable] if free else 1.0 - decided[variable]
        targets[cut] = cut_share[variable] - steps[variable] * reduced
        targets[kept] = 1 - targets[cut]


@inner
def row_rates(rows: Rows, count: int, steps: Floats, cutoff: float, rates: Floats, T: Floats) -> None:
    """How far each multiplier moves for a unit of violation."""
    starts, literals = rows.starts, rows.literals
    for row in range(count):
        curvature, repeats, previous = 0.0, 0, -1
        for slot in range(starts[row], starts[row + 1]):
            literal = literals[slot]
            repeats = repeats + 2 if literal == previous else 1  # odd numbers add up to squares
            curvature += repeats * steps[literal >> _ONE]
            previous = literal
        # A violated row of decided literals rules the case out: its multiplier may pass the cutoff.
        rates[row] = T[4] / curvature if curvature > 0 else abs(cutoff) + 1e-300


@inner
def sweep(rows: Rows, count: int, rates: Floats, steps: Floats, targets: Floats) -> None:
    """Move each multiplier in turn by its row's violation, and the row's targets with it."""
    starts, literals, needs, multipliers = rows
    for row in range(np.uint32(count)):
        start, end = starts[row], starts[row + _ONE]
        if end - start == 3:  # most rows are triangles, which are worth unrolling
            a, b, c = literals[start], literals[start + _ONE], literals[start + np.uint32(2)]
            at_a, at_b, at_c = targets[a], targets[b], targets[c]
            held = clipped(at_a) + clipped(at_b) + clipped(at_c)
            change = max(rates[row] * (needs[row] - held), -multipliers[row])
            at_a += change * steps[a >> _ONE]
            at_b += change * steps[b >> _ONE]
            at_c += change * steps[c >> _ONE]
            targets[a], targets[b], targets[c] = at_a, at_b, at_c
            targets[a ^ _ONE], targets[b ^ _ONE], targets[c ^ _ONE] = 1 - at_a, 1 - at_b, 1 - at_c
        else:
            held = 0.0
            for slot in range(start, end):
                held += clipped(targets[literals[slot]])
            change = max(rates[row] * (needs[row] - held), -multipliers[row])
            if change != 0:
                for slot in range(start, end):
                    literal = literals[slot]
                    moved = targets[literal] + change * steps[literal >> _ONE]
                    targets[literal], targets[literal ^ _ONE] = moved, 1 - moved
        multipliers[row] += change


@inner
def recentre(cut_share: Floats, targets: Floats, stride: float) -> None:
    """The proximal step: move the fractional ranking to its targets, which move along."""
    for variable in range(len(cut_share)):
        move = stride * (clipped(targets[2 * variable]) - cut_share[variable])
        cut_share[variable] += move
        targets[2 * variable] += move
        targets[2 * variable + 1] -= move


@inner
def clipped(share: float) -> float:
    share = share if share > 0.0 else 0.0
    return share if share < 1.0 else 1.0

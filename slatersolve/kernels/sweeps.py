"""Coordinate ascent on the multipliers, where most of a proof's time goes.

A literal's target is its unclipped share after a proximal step. Raising a row's multiplier raises
its literals' targets, each by its own step. Nothing here states a bound.
"""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints, Singles, Unsigned32
from slatersolve.kernels.jit import inner, leaf, signed, unsigned
from slatersolve.kernels.model import Rows

_PROXIMAL_STEPS, _SWEEPS_PER_STEP = 4, 3
_OVERSHOOT = 1.38  # from about 1.6 on, so few sweeps no longer settle
_ONE = unsigned(1)


class _Plan(NamedTuple):
    """The rows as the sweeps want them: triangles first, and packed, since most rows are."""

    sources: Unsigned32  # each entry's row
    rates: Floats  # how far its multiplier moves for a unit of violation
    levels: Floats  # its multiplier over its rate
    corners: Unsigned32  # three literals a triangle
    pulls: Singles  # how far their targets move for a unit of violation


@inner
def ascend(
    rows: Rows,
    count: int,
    steps: Floats,
    targets: Floats,
    cut_share: Floats,
    cutoff: float,
    halt: Ints,
) -> int:
    """Take a few proximal steps, each after sweeps over `count` rows; return the round's work."""
    plan = _Plan(
        np.empty(count, np.uint32),
        np.empty(count, np.float64),
        np.empty(count, np.float64),
        np.empty(3 * count, np.uint32),
        np.empty(3 * count, np.float32),
    )
    triangles = _fill_plan(plan, rows, steps, cutoff)
    for _ in range(_PROXIMAL_STEPS):
        for _ in range(_SWEEPS_PER_STEP):
            if not halt[0]:
                _sweep_triangles(plan, triangles, targets)
                _sweep_longer_rows(plan, triangles, rows, steps, targets)
        _recentre(cut_share, targets)
    for entry in range(count):
        rows.multipliers[plan.sources[entry]] = plan.levels[entry] * plan.rates[entry]
    per_literal = 2 * _PROXIMAL_STEPS * _SWEEPS_PER_STEP + 14
    return per_literal * signed(rows.starts[count]) + 14 * len(steps)


@leaf
def clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)


@leaf
def _fill_plan(plan: _Plan, rows: Rows, steps: Floats, cutoff: float) -> int:
    starts, literals, needs, multipliers = rows
    triangles, others = 0, len(plan.sources)
    for row in range(unsigned(len(plan.sources))):
        start, end = starts[row], starts[row + _ONE]
        curvature, repeats, previous = 0.0, 0, -1
        for slot in range(start, end):
            repeats = repeats + 2 if literals[slot] == previous else 1  # odd numbers sum to squares
            curvature += repeats * steps[literals[slot] >> _ONE]
            previous = literals[slot]
        # A violated row of decided literals rules its case out: let it lift the bound at once.
        rate = _OVERSHOOT / curvature if curvature > 0 else abs(cutoff) + 1e-300
        if end - start == 3 and needs[row] == 1:
            entry, triangles = unsigned(triangles), triangles + 1
            for corner in range(unsigned(3)):
                literal = plan.corners[unsigned(3) * entry + corner] = literals[start + corner]
                plan.pulls[unsigned(3) * entry + corner] = rate * steps[literal >> _ONE]
        else:
            others -= 1
            entry = unsigned(others)
        plan.sources[entry], plan.rates[entry] = row, rate
        plan.levels[entry] = multipliers[row] / rate
    return triangles


@leaf
def _sweep_triangles(plan: _Plan, triangles: int, targets: Floats) -> None:
    _, _, levels, corners, pulls = plan
    for entry in range(unsigned(triangles)):
        first = unsigned(3) * entry
        second, third = first + _ONE, first + unsigned(2)
        a, b, c = corners[first], corners[second], corners[third]
        at_a, at_b, at_c = targets[a], targets[b], targets[c]
        change = max(1 - clipped(at_a) - clipped(at_b) - clipped(at_c), -levels[entry])
        levels[entry] += change
        at_a += change * pulls[first]
        at_b += change * pulls[second]
        at_c += change * pulls[third]
        targets[a], targets[b], targets[c] = at_a, at_b, at_c
        targets[a ^ _ONE], targets[b ^ _ONE], targets[c ^ _ONE] = 1 - at_a, 1 - at_b, 1 - at_c


@leaf
def _sweep_longer_rows(
    plan: _Plan, triangles: int, rows: Rows, steps: Floats, targets: Floats
) -> None:
    starts, literals, needs, _ = rows
    for entry in range(unsigned(triangles), unsigned(len(plan.sources))):
        row, held = plan.sources[entry], 0.0
        for slot in range(starts[row], starts[row + _ONE]):
            held += clipped(targets[literals[slot]])
        change = max(needs[row] - held, -plan.levels[entry])
        if change != 0:
            plan.levels[entry] += change
            change *= plan.rates[entry]
            for slot in range(starts[row], starts[row + _ONE]):
                literal = literals[slot]
                moved = targets[literal] + change * steps[literal >> _ONE]
                targets[literal], targets[literal ^ _ONE] = moved, 1 - moved


@leaf
def _recentre(cut_share: Floats, targets: Floats) -> None:
    """The proximal step: move the fractional ranking to its targets, which move along."""
    for variable in range(unsigned(len(cut_share))):
        cut = variable + variable
        move = clipped(targets[cut]) - cut_share[variable]
        cut_share[variable] += move
        targets[cut] += move
        targets[cut + _ONE] -= move

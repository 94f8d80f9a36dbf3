"""One spell of work on a case's bound: add rows, ascend, and decide what the bound rules out.

Work is counted in rough nanoseconds, from sizes and not from a clock, so runs are repeatable.
"""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Ints
from slatersolve.kernels.branching import choose_split
from slatersolve.kernels.jit import kernel, leaf
from slatersolve.kernels.long_cycles import add_violated_cycles
from slatersolve.kernels.model import Model, Point, Rows
from slatersolve.kernels.odd_cuts import add_odd_cuts
from slatersolve.kernels.pool import index_rows, pool_of, rows_of, shed_idle_rows
from slatersolve.kernels.pricing import aim, decide_by_price, evaluate, fractional_cost
from slatersolve.kernels.sweeps import ascend, clipped
from slatersolve.kernels.triangles import add_violated_triangles, close_transitively

_MOST_ROWS = 4_000_000  # at some 150 bytes each
_LEAST_VIOLATION = 0.002
_LEAST_ROUNDS = 3
_CONVERGED_WITHIN = 0.02  # of the distance to the cutoff


class Effort(NamedTuple):
    """How to spend a spell, which is a number of rounds."""

    budget: int
    reach: float  # how long the proximal steps are
    patience: float  # give up once this many rounds at the recent pace would not reach the cutoff
    cut_every: int  # rounds between searches for odd cuts; 0 for none
    fixing: bool  # whether prices may decide variables
    pinned: int  # the first rows define the case, and stay


class Course(NamedTuple):
    """How a case's bound has fared."""

    best: float = 0.0
    turn: int = 0  # rounds since the root, which varies the choices that rounds make
    rounds: int = 0
    pace: float = 0.0  # recent gain per round
    calm: int = 0  # rounds on end that looked converged


class Spell(NamedTuple):
    rows: Rows
    course: Course
    work: int
    stalled: bool
    split: int  # the variable to split on; -1 if all are decided
    fractional: float  # how far the fractional ranking is from whole, at most


@kernel
def tighten(
    model: Model,
    point: Point,
    rows: Rows,
    course: Course,
    cutoff: float,
    effort: Effort,
    halt: Ints,
) -> Spell:
    """Work on `point`, in place, until the bound passes `cutoff`, stalls, or runs out of budget.

    The bound holds for every order in the case that costs at most `cutoff`.
    """
    variables, dense = len(point.decided), len(model.cut_literal) > 0
    if dense and not close_transitively(model, point.decided):
        return Spell(rows, _advanced(course, np.inf, np.inf, cutoff), variables, False, -1, 1.0)
    spare = min(3 * variables + len(rows.needs) // 2 + 16, max(_MOST_ROWS - len(rows.needs), 0))
    pool = pool_of(rows, spare, (3 if dense else 12) * spare + len(rows.literals))
    loads, targets = np.empty(2 * variables, np.float64), np.empty(2 * variables, np.float64)
    truth, steps = np.empty(2 * variables, np.float64), np.empty(variables, np.float64)
    bound, error = evaluate(model, pool.rows, pool.used[0], point.decided, loads)
    course = Course(
        _higher(course.best, bound), course.turn, course.rounds, course.pace, course.calm
    )
    work, stalled = 20 * variables + 6 * len(rows.literals) + 50_000, False
    while not (course.best > cutoff or stalled or halt[0]):
        if effort.fixing:
            decide_by_price(model, point.decided, loads, cutoff - bound + error)
        aim(model, point, loads, effort.reach, steps, targets)
        for literal in range(2 * variables):
            truth[literal] = clipped(targets[literal])
        shed_idle_rows(pool, truth, point.decided, effort.pinned)
        index_rows(pool)
        if effort.cut_every and course.turn % effort.cut_every == 0 and not halt[0]:
            work += add_odd_cuts(truth, pool, course.turn)
        if dense:
            work += add_violated_triangles(model, truth, pool, _LEAST_VIOLATION, course.turn, halt)
        else:
            work += add_violated_cycles(model, truth, pool, _LEAST_VIOLATION, course.turn)
        if halt[0]:
            break
        work += ascend(pool.rows, pool.used[0], steps, targets, point.cut_share, cutoff, halt)
        bound, error = evaluate(model, pool.rows, pool.used[0], point.decided, loads)
        course = _advanced(course, bound, fractional_cost(model, point.cut_share), cutoff)
        too_slow = course.pace * effort.patience <= cutoff - course.best
        stalled = course.rounds >= _LEAST_ROUNDS and (too_slow or course.calm >= _LEAST_ROUNDS)
        if work > effort.budget:
            break
    split, fractional = choose_split(model, point, loads)
    return Spell(rows_of(pool), course, work, stalled, split, fractional)


@leaf
def _advanced(course: Course, bound: float, fractional: float, cutoff: float) -> Course:
    """The course after a round that ended with this bound and this fractional cost."""
    rounds, gain, best = (
        course.rounds + 1,
        _higher(0.0, bound - course.best),
        _higher(course.best, bound),
    )
    memory = max(0.5, 1 - 4 / rounds) if rounds > 1 else 0.0
    calm = abs(fractional - bound) + gain <= _CONVERGED_WITHIN * (cutoff - best)
    pace = memory * course.pace + (1 - memory) * gain
    return Course(best, course.turn + 1, rounds, pace, course.calm + 1 if calm else 0)


@leaf
def _higher(known: float, new: float) -> float:
    """`known` if `new` is NaN, as it can be with weights at the very ends of the float range."""
    return new if new > known else known

"""One spell of work on a case's bound: add rows, ascend, and decide what the bound rules out."""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints
from slatersolve.kernels.pricing import aim, decide_by_price, evaluate, fractional_cost
from slatersolve.kernels.sweeps import ascend, clipped
from slatersolve.kernels.branching import choose_split
from slatersolve.kernels.jit import kernel
from slatersolve.kernels.long_cycles import add_violated_cycles
from slatersolve.kernels.model import UNDECIDED, Model, Point, Rows
from slatersolve.kernels.odd_cuts import add_odd_cuts
from slatersolve.kernels.pool import index_rows, pool_of, rows_of, shed_idle_rows
from slatersolve.kernels.triangles import add_violated_triangles, close_transitively

_MOST_ROWS = 4_000_000  # at some 150 bytes each


class Effort(NamedTuple):
    """How to spend a spell, which is a number of rounds."""

    budget: int  # of work, in rough nanoseconds
    patience: float  # give up once this many rounds at the recent pace would not reach the cutoff
    cut_every: int  # rounds between searches for odd cuts; 0 for none
    fixing: bool  # whether reduced costs may decide variables
    pinned: int  # the first rows define the case, and stay


class Course(NamedTuple):
    """How a case's bound has fared."""

    best: float
    pace: float  # recent gain per round
    rounds: int
    turn: int  # rounds since the root, which varies the choices that rounds make


class Spell(NamedTuple):
    rows: Rows
    course: Course
    work: int
    stalled: bool
    split: int
    fractional: float


@kernel
def tighten(
    model: Model, point: Point, rows: Rows, course: Course, cutoff: float, effort: Effort, halt: Ints, T: Floats
) -> Spell:
    """Work on `point`, in place, until the bound passes `cutoff`, stalls, or runs out of budget."""
    variables, dense = len(point.decided), len(model.cut_literal) > 0
    best, pace, rounds, turn = course
    if dense and not close_transitively(model, point.decided):
        return Spell(rows, Course(np.inf, pace, rounds, turn), variables, False, -1, 1.0)
    spare = int(T[26] * variables) + len(rows.needs) // 2 + 16
    spare = min(spare, max(_MOST_ROWS - len(rows.needs), 0))
    pool = pool_of(rows, spare, (3 if dense else 12) * spare + len(rows.literals))
    loads, targets = np.empty(2 * variables, np.float64), np.empty(2 * variables, np.float64)
    steps = np.empty(variables, np.float64)
    truth = np.empty(2 * variables, np.float64)
    shares = np.empty(model.cut_literal.shape, np.int32)
    bound, error = evaluate(model, pool.rows, pool.count[0], point.decided, loads)
    best, work, stalled = max(best, bound), 4 * (variables + len(rows.literals)), False
    calm = 0
    while not (best > cutoff or stalled or halt[0]):
        if effort.fixing:
            decide_by_price(model, point.decided, loads, cutoff - bound + error)
        aim(model, point, loads, steps, targets, T)
        for literal in range(2 * variables):
            truth[literal] = clipped(targets[literal])
        shed_idle_rows(pool, truth, point.decided, effort.pinned, T[14])
        index_rows(pool)
        size = np.int64(pool.rows.starts[pool.count[0]]) + variables
        if effort.cut_every and turn % effort.cut_every == 0:
            work += add_odd_cuts(truth, pool, turn, min(int(T[20] * size), 50_000_000), T)
        if dense:
            work += add_violated_triangles(model, truth, pool, shares, T[15], turn, halt, T)
        else:
            work += add_violated_cycles(model, truth, pool, T[15], turn, min(int(T[21] * size), 50_000_000), T)
        count = pool.count[0]
        ascend(pool.rows, count, steps, targets, point.cut_share, cutoff, halt, T)
        work += np.int64(pool.rows.starts[count]) * (int(T[16]) * int(T[17]) + 6) + variables * (8 + int(T[16]))
        bound, error = evaluate(model, pool.rows, count, point.decided, loads)
        rounds, turn = rounds + 1, turn + 1
        memory = max(T[22], 1 - T[28] / rounds) if rounds > 1 else 0.0
        gain, best = max(0.0, bound - best), max(best, bound)
        pace = memory * pace + (1 - memory) * gain
        unsettled = T[29] * (abs(fractional_cost(model, point.cut_share) - bound) + gain)
        calm = calm + 1 if unsettled <= cutoff - best else 0
        stalled = rounds >= T[23] and (pace * effort.patience <= cutoff - best or calm >= 3)
        if work > effort.budget:
            break
    split, fractional = choose_split(model, point, loads, T)
    return Spell(rows_of(pool), Course(best, pace, rounds, turn), work, stalled, split, fractional)

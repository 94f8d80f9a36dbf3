"""Branch and bound: the open cases, best bound first, shared by any number of threads."""

from __future__ import annotations

import heapq
import math
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from slatersolve.arrays import Ints
from slatersolve.kernels.model import Point, Rows
from slatersolve.kernels.tighten import Course, Effort, Spell, tighten
from slatersolve.solver.bound.relaxation import Relaxation
from slatersolve.solver.bound.tuning import P, T
from slatersolve.solver.task import Task
from slatersolve.solver.verdict import RELATIVE_TOLERANCE

OPEN_CASES_BYTES = 256 * 2**20  # past this, threads finish their cases depth first
_LONGEST_SPELL = 20_000_000
_ROUND_EVERY = 8  # cases


@dataclass(eq=False)
class Case:
    """The rankings that obey some decided pairs."""

    point: Point
    rows: Rows
    course: Course
    depth: int = 0
    work: int = 0
    cutting: bool = False
    split: tuple[int, Case, Case] | None = field(default=None, repr=False)

    def __lt__(self, other: Case) -> bool:
        return self.course.best < other.course.best

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (*self.point, *self.rows))


class Tree:
    """Looks for an order that beats the task's best, and so raises the task's bound.

    `polish` receives the orders that rounding suggests. A `plain` tree uses cycles and splits
    alone, and keeps every case under `root`: that is what a certificate can state.
    """

    def __init__(
        self, task: Task, polish: Callable[[Ints], int], halt: Ints, plain: bool = False
    ) -> None:
        self.relaxation = Relaxation(task.component, task.order)
        self.root = Case(*self.relaxation.start(), Course(0.0, 0.0, 0, 0))
        self.splits = 0
        self.depth_gain = 0.0
        self._task, self._polish, self._halt, self._plain = task, polish, halt, plain
        self._open = [self.root]
        self._open_bytes = self.root.nbytes
        self._dives: defaultdict[int, list[Case]] = defaultdict(list)
        self._lock = threading.Lock()

    def step(self, worker: int) -> int:
        """One spell on this worker's case; return the work done, 0 if no case is free."""
        with self._lock:
            dive = self._dives[worker]
            if not dive and self._open:
                dive.append(heapq.heappop(self._open))
                self._open_bytes -= dive[0].nbytes
        if not dive:
            return 0
        case = dive[-1]
        spell = self._tighten(case)
        work = spell.work
        if case.course.best <= self._cutoff() and self._worth_rounding(case, spell):
            work += self._polish(self.relaxation.rounded(case.point))
        with self._lock:
            if case.course.best > self._cutoff() or (spell.stalled and spell.split < 0):
                dive.pop()
            elif spell.stalled and not (case.cutting or self._plain):
                case.cutting, case.course = True, case.course._replace(rounds=0)
            elif spell.stalled:
                self._split(dive, spell.split)
            bound = self._bound()
        self._task.raise_bound(bound)
        return work

    def _tighten(self, case: Case) -> Spell:
        if case.depth:
            budget, patience, cut_every = _LONGEST_SPELL, P["treepat"], P["treecut"]
        else:  # the root pauses often, for the orders that its rounding gives
            budget = min(_LONGEST_SPELL, case.work // 2 + 100_000)
            patience, cut_every = P["cutpat" if case.cutting else "rootpat"], P["rootcut"]
        effort = Effort(budget, float(patience), int(cut_every) * case.cutting, not self._plain)
        model, cutoff = self.relaxation.model, self._cutoff()
        spell = tighten(model, case.point, case.rows, case.course, cutoff, effort, self._halt, T)
        case.rows, case.course, case.work = spell.rows, spell.course, case.work + spell.work
        return spell

    def _worth_rounding(self, case: Case, spell: Spell) -> bool:
        settled = spell.split < 0 or spell.fractional < 0.25
        return settled or not spell.stalled or self.splits % _ROUND_EVERY == 0

    def _split(self, dive: list[Case], variable: int) -> None:
        case = dive.pop()
        cut, kept = _child(case, variable, 0), _child(case, variable, 1)
        likely, unlikely = (cut, kept) if case.point.cut_share[variable] > 0.5 else (kept, cut)
        if self._plain:
            case.split = variable, kept, cut
        if self._open_bytes < OPEN_CASES_BYTES:
            heapq.heappush(self._open, unlikely)
            self._open_bytes += unlikely.nbytes
        else:
            dive.append(unlikely)
        dive.append(likely)
        self.splits += 1

    def _cutoff(self) -> float:
        """A case whose bound is above this holds no order worth finding."""
        cost, unit = self._task.cost, self._task.component.unit
        return cost - unit if unit else cost * (1 - RELATIVE_TOLERANCE / 2)

    def _bound(self) -> float:
        # Closed cases, and orders that fixing ruled out, cost more than the cutoff.
        closed = self._task.cost if self._task.component.unit else self._cutoff()
        waiting = [cases[0] for cases in (self._open, *self._dives.values()) if cases]
        return min(closed, min((case.course.best for case in waiting), default=math.inf))


def _child(case: Case, variable: int, kept: int) -> Case:
    point = Point(case.point.cut_share.copy(), case.point.decided.copy())
    point.decided[variable], point.cut_share[variable] = kept, 1 - kept
    course = Course(case.course.best, 0.0, 0, case.course.turn)
    return Case(point, case.rows, course, case.depth + 1, cutting=case.cutting)

"""Branch and bound: the open cases, best bound first, shared by any number of threads."""

from __future__ import annotations

import heapq
import threading
from collections import defaultdict
from collections.abc import Callable

from slatersolve.arrays import Ints
from slatersolve.kernels.tighten import Course, Effort, Spell, tighten
from slatersolve.solver.bound.cases import Case, CycleSplitter, is_balanced
from slatersolve.solver.bound.relaxation import Relaxation
from slatersolve.solver.task import Task

OPEN_CASES_BYTES = 512 * 2**20  # past this, threads finish their cases depth first
_LONGEST_SPELL = 100_000_000
_ROUND_EVERY = 8  # splits


class Tree:
    """Looks for an order that beats the task's best, and so raises the task's bound.

    `polish` receives the orders that rounding suggests. A `plain` tree uses only cycles and splits
    on pairs, and keeps every case under `root`: that is what a certificate can state.
    """

    def __init__(
        self, task: Task, polish: Callable[[Ints], int], halt: Ints, plain: bool = False
    ) -> None:
        self.relaxation = Relaxation(task.component, task.order)
        self.root = Case(*self.relaxation.start(), Course())
        self.blocks: Ints | None = None  # set if the root falls apart, which ends the tree
        self.splits = self.work = self.kept_bytes = 0
        self.bound = 0.0
        self._task, self._polish, self._halt, self._plain = task, polish, halt, plain
        splits_cycles = not plain and task.component.is_sparse and is_balanced(task.component)
        self._cycle_splitter = CycleSplitter() if splits_cycles else None
        self._open = [self.root]
        self._open_bytes = self.root.nbytes
        self._dives: defaultdict[int, list[Case]] = defaultdict(list)
        self._lock = threading.Lock()

    @property
    def is_full(self) -> bool:
        return self._open_bytes >= OPEN_CASES_BYTES and self.splits > 0

    def step(self, worker: int) -> int:
        """One spell on this worker's case; return the work done, 0 if no case is free."""
        with self._lock:
            dive = self._dives[worker]
            if not dive and self._open:
                dive.append(heapq.heappop(self._open))
                self._open_bytes -= dive[0].nbytes
        if not dive:
            return 0
        case, task = dive[-1], self._task
        spell = self._tighten(case)
        work = spell.work
        is_open = case.course.best <= task.cutoff
        if is_open and spell.split < 0:
            task.offer(self.relaxation.decided_order(case.point))
        elif is_open and not task.done and self._worth_rounding(case, spell):
            work += self._polish(self.relaxation.rounded(case.point))
        with self._lock:
            self.work += work
            if case.course.best > task.cutoff or spell.split < 0:
                dive.pop()
            elif spell.stalled and not self._has_more_to_try(case):
                self._split(dive, spell.split)
            least = [cases[0].course.best for cases in (self._open, *self._dives.values()) if cases]
            self.bound = bound = min(least, default=float("inf"))
        task.raise_bound_beyond_cutoff(bound)
        return work

    def _tighten(self, case: Case) -> Spell:
        if case.depth:
            budget, patience, cut_every = _LONGEST_SPELL, 3.0, 3
        else:  # the root pauses often, for the orders that its rounding gives
            budget, patience, cut_every = min(_LONGEST_SPELL, self.work * 4 // 5 + 400_000), 50.0, 2
        long_steps = not (case.depth or case.cutting or self.relaxation.is_sparse)
        reach = 8.0 if long_steps else 4.0
        effort = Effort(
            budget, reach, patience, cut_every * case.cutting, not self._plain, case.pinned
        )
        model, cutoff = self.relaxation.model, self._task.cutoff
        spell = tighten(model, case.point, case.rows, case.course, cutoff, effort, self._halt)
        case.rows, case.course = spell.rows, spell.course
        if self._cycle_splitter and not case.cutting:
            self._cycle_splitter.remember(case.rows)
        return spell

    def _worth_rounding(self, case: Case, spell: Spell) -> bool:
        return spell.fractional < 0.25 or not spell.stalled or self.splits % _ROUND_EVERY == 0

    def _has_more_to_try(self, case: Case) -> bool:
        """Before the root is split: see if it has fallen apart, and then bring in odd cuts."""
        if case.depth or self._plain:
            return False
        self.blocks = self.relaxation.blocks(case.point)
        if case.cutting:
            return self.blocks is not None
        case.cutting, case.course = True, Course(case.course.best, case.course.turn)
        return True

    def _split(self, dive: list[Case], variable: int) -> None:
        case = dive.pop()
        children = self._cycle_splitter.split(case) if self._cycle_splitter else None
        if children is None:
            kept, cut = case.with_variable(variable, True), case.with_variable(variable, False)
            children = (cut, kept) if case.point.cut_share[variable] > 0.5 else (kept, cut)
            if self._plain:
                case.split = variable, kept, cut
                self.kept_bytes += 3 * case.nbytes
        likely, unlikely = children
        if self.is_full:
            dive.append(unlikely)
        else:
            heapq.heappush(self._open, unlikely)
            self._open_bytes += unlikely.nbytes
        dive.append(likely)
        self.splits += 1

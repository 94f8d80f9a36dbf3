"""The tree and the search working together on one task."""

from __future__ import annotations

import threading
import time

from slatersolve.solver.bound.tree import Tree
from slatersolve.solver.bound.tuning import P
from slatersolve.solver.crew import Crew
from slatersolve.solver.search.schedule import Schedule
from slatersolve.solver.search.searcher import Campaign, searcher_for
from slatersolve.solver.task import Task

_WORK_BEFORE_THREADS = 20_000_000  # starting threads would slow the many easy cases
_LARGEST_UNWATCHED = 200_000  # arcs; beyond, one round can outlast the deadline


class Prover:
    def __init__(self, task: Task, plain: bool = False) -> None:
        self._task, self._crew = task, Crew(task)
        self._searcher = searcher_for(task)
        self._searcher.polish(task.order)
        self.tree = Tree(task, self._searcher.polish, self._crew.halt, plain)
        self.proof_work = self.search_work = 0
        self._campaigns = 0
        self._campaign: tuple[Campaign, Schedule] | None = None
        self._lock = threading.Lock()

    def run(self, work_limit: float = float("inf")) -> None:
        task = self._task
        if len(task.component.arcs.tails) <= _LARGEST_UNWATCHED:
            while not task.done and self.proof_work < min(work_limit, _WORK_BEFORE_THREADS):
                self._step(0)
        if not task.done and self.proof_work < work_limit:
            self._crew.run(lambda worker: self._step(worker) and self.proof_work < work_limit, task.settings.threads)

    def _step(self, worker: int) -> bool:
        owed = int(P["kickshare"] * self.proof_work) - self.search_work
        if owed > 0 and self.proof_work < _WORK_BEFORE_THREADS:
            self.search_work += self._searcher.kick(owed)
        elif owed > 0 and worker == self._task.settings.threads - 1:
            self._search()
            return True
        work = self.tree.step(worker)
        self.proof_work += work
        if not work:
            self._search()
        return True

    def _search(self) -> None:
        with self._lock:
            if self._campaign is None or self._campaign[1].progress >= 1:
                self._campaigns += 1
                schedule = Schedule(max(2e6, 1.0 * self.search_work), self._task.deadline)
                self._campaign = self._searcher.campaign(schedule, self._campaigns), schedule
            campaign, schedule = self._campaign
        work = campaign.step()
        schedule.spent += work
        self.search_work += work

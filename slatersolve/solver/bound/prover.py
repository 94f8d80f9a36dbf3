"""The tree and the search working together on one task, sharing its time and threads."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable

from slatersolve.solver.bound.tree import Tree
from slatersolve.solver.crew import Crew
from slatersolve.solver.search.schedule import Schedule
from slatersolve.solver.search.searcher import Campaign, ample_work, first_work, searcher_for
from slatersolve.solver.task import Task

_WORK_BEFORE_THREADS = 20_000_000  # starting threads would slow the many easy cases
_LARGEST_UNWATCHED = 200_000  # arcs or pairs; beyond, one round can outlast the deadline
_FIRST_REVIEW = 400_000_000
_SEARCH_WITH_PROOF_IN_SIGHT, _SEARCH_WITH_NO_PROOF_IN_SIGHT = 0.12, 2.0  # times the tree's work


class Prover:
    """Search gets a small share while a proof is in sight. With `adaptive`, it then gets most."""

    def __init__(self, task: Task, plain: bool = False, adaptive: bool = False) -> None:
        self._task, self._crew = task, Crew(task)
        self._searcher = searcher_for(task)
        self._searcher.polish(task.order)
        self.tree = Tree(task, self._searcher.polish, self._crew.halt, plain)
        self.search_work = 0
        self._search_ratio = _SEARCH_WITH_PROOF_IN_SIGHT
        self._search_owed = 0.0
        self._next_review = _FIRST_REVIEW / 2 if adaptive else math.inf
        self._reviewed_bound: float | None = None
        self._campaigns = 0
        self._campaign: tuple[Campaign, Schedule] | None = None
        self._all_in = False
        self._lock = threading.Lock()

    def run(self, until: Callable[[Tree], bool] = lambda tree: False) -> None:
        """Work until the task is done, the root falls into blocks, or `until` holds."""
        task, tree = self._task, self.tree

        def unfinished() -> bool:
            return not (task.done or tree.blocks is not None or until(tree))

        def step(worker: int) -> bool:
            if self._search_owed > 0 or not self._prove(worker):
                self._search()
            return unfinished()

        if len(tree.relaxation.model.tails) <= _LARGEST_UNWATCHED:
            while unfinished() and tree.work < _WORK_BEFORE_THREADS:
                self._search_owed -= self._searcher.kick(int(self._search_owed))
                self._prove(0)
        if unfinished():
            self._crew.run(step, task.settings.threads)

    def _prove(self, worker: int) -> bool:
        work = self.tree.step(worker)
        self._search_owed += work * self._search_ratio
        if self.tree.work >= self._next_review:
            self._review()
        return work > 0

    def _review(self) -> None:
        """At each doubling of the tree's work, ask if the bound would meet the cost in time."""
        task, work = self._task, self.tree.work
        earlier, self._reviewed_bound = self._reviewed_bound, self.tree.bound
        self._next_review = 2 * work
        if earlier is None or self.tree.is_full:  # depth first, the bound stands still to the end
            return
        doublings_left = math.log2(1 + task.deadline.remaining * 1e9 * task.settings.threads / work)
        in_sight = task.cutoff - self.tree.bound <= (self.tree.bound - earlier) * 2 * (
            doublings_left + 1
        )
        in_sight |= math.isinf(doublings_left)
        self._search_ratio = (
            _SEARCH_WITH_PROOF_IN_SIGHT if in_sight else _SEARCH_WITH_NO_PROOF_IN_SIGHT
        )

    def _search(self) -> None:
        with self._lock:
            all_in = self._search_ratio == _SEARCH_WITH_NO_PROOF_IN_SIGHT
            if self._campaign is None or self._campaign[1].is_spent or all_in != self._all_in:
                self._all_in, self._campaigns = all_in, self._campaigns + 1
                budget = (
                    ample_work(self._task.component)
                    if all_in
                    else max(first_work(self._task.component), self.search_work)
                )
                schedule = Schedule(budget, self._task.deadline, 0.7 * self._task.settings.threads)
                self._campaign = self._searcher.campaign(schedule, self._campaigns), schedule
            campaign, schedule = self._campaign
        work = campaign.step()
        schedule.spent += work
        self.search_work += work
        self._search_owed = max(self._search_owed - work, -1e8)

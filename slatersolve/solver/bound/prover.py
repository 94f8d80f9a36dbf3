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
_LITTLE_SEARCH, _MUCH_SEARCH = 0.12, 2.0  # times the tree's work
_MOST_SEARCH_CREDIT = 100_000_000  # idle threads search, which must not starve later searches


class Prover:
    """Search gets a small share while a proof is in sight. With `adaptive`, it then gets most."""

    def __init__(self, task: Task, plain: bool = False, adaptive: bool = False) -> None:
        self._task, self._crew = task, Crew(task)
        self._searcher = searcher_for(task)
        self._searcher.polish(task.order)
        self.tree = Tree(task, self._searcher.polish, self._crew.halt, plain)
        self.search_work = 0
        self._proof_in_sight = True
        self._search_owed = 0.0
        self._next_review = _FIRST_REVIEW / 2 if adaptive else math.inf
        self._reviewed_bound: float | None = None
        self._campaigns = 0
        self._campaign: tuple[Campaign, Schedule] | None = None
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
        self._search_owed += work * (_LITTLE_SEARCH if self._proof_in_sight else _MUCH_SEARCH)
        if self.tree.work >= self._next_review:
            self._review()
        return work > 0

    def _review(self) -> None:
        """At each doubling of the tree's work, ask if the bound would meet the cost in time."""
        task, tree = self._task, self.tree
        earlier, self._reviewed_bound = self._reviewed_bound, tree.bound
        self._next_review = 2 * tree.work
        if earlier is None or tree.is_full:  # depth first, the bound stands still to the end
            return
        work_left = task.deadline.remaining * 1e9 * task.settings.threads
        hoped_gain = 2 * (tree.bound - earlier) * (math.log2(1 + work_left / tree.work) + 1)
        in_sight = math.isinf(work_left) or task.cutoff - tree.bound <= hoped_gain
        with self._lock:
            if in_sight != self._proof_in_sight:
                self._proof_in_sight, self._campaign = in_sight, None

    def _search(self) -> None:
        with self._lock:
            if self._campaign is None or self._campaign[1].is_spent:
                self._campaign = self._next_campaign()
            campaign, schedule = self._campaign
        work = campaign.step()
        schedule.spent += work
        self.search_work += work
        self._search_owed = max(self._search_owed - work, -_MOST_SEARCH_CREDIT)

    def _next_campaign(self) -> tuple[Campaign, Schedule]:
        """Campaigns double in length while a proof is in sight; then one may take all the time."""
        task = self._task
        if self._proof_in_sight:
            budget = max(first_work(task.component), self.search_work)
        else:
            budget = ample_work(task.component)
        schedule = Schedule(budget, task.deadline, cores=0.7 * task.settings.threads)
        self._campaigns += 1
        return self._searcher.campaign(schedule, self._campaigns), schedule

"""What the exact methods ask of a search, and which kind a component gets."""

from __future__ import annotations

from typing import Protocol

from slatersolve.arrays import Ints
from slatersolve.solver.component import Component
from slatersolve.solver.crew import Crew
from slatersolve.solver.search.dense import DenseSearch
from slatersolve.solver.search.schedule import Schedule
from slatersolve.solver.search.sparse import SparseSearch
from slatersolve.solver.task import Task


class Campaign(Protocol):
    def step(self) -> int:
        """Search for a few milliseconds, on any thread, and return the work done."""


class Searcher(Protocol):
    """Every better order goes to the task at once."""

    def polish(self, order: Ints) -> int: ...

    def kick(self, work: int) -> int: ...

    def campaign(self, schedule: Schedule, number: int) -> Campaign: ...


def searcher_for(task: Task) -> Searcher:
    return SparseSearch(task) if task.component.is_sparse else DenseSearch(task)


def run_campaign(task: Task) -> None:
    """Search on all the task's threads, until its deadline or until more would find nothing."""
    searcher = searcher_for(task)
    searcher.polish(task.order)
    if task.done:
        return
    schedule = Schedule(ample_work(task.component), task.deadline, task.settings.threads)
    campaign = searcher.campaign(schedule, 0)

    def step(worker: int) -> bool:
        work = campaign.step()
        schedule.spent += work
        return not schedule.is_spent

    Crew(task).run(step, task.settings.threads)


def ample_work(component: Component) -> float:
    """A budget past which a campaign on so small a component finds nothing more."""
    return 2e5 + 0.5 * float(component.size) ** 5


def first_work(component: Component) -> float:
    """A budget below which a campaign would not get past a plain polish."""
    return 2e6 + 2000.0 * len(component.arcs.weights)

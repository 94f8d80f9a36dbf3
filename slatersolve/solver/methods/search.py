"""`search`: heuristic search alone. It proves nothing beyond what contraction gives."""

from slatersolve import limits
from slatersolve.solver.crew import Crew
from slatersolve.solver.search.schedule import Schedule
from slatersolve.solver.search.searcher import ample_work, searcher_for
from slatersolve.solver.shrink import run_contracted
from slatersolve.solver.task import Task

MAX_ITEMS = limits.MAX_ITEMS


def run(task: Task) -> None:
    if not run_contracted(task, run):
        run_whole(task)


def run_whole(task: Task) -> None:
    """One campaign on the component as it stands."""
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

"""`search`: heuristic search alone. It proves nothing beyond what the reductions give."""

from slatersolve.limits import MAX_ITEMS as MAX_ITEMS
from slatersolve.solver.crew import Crew
from slatersolve.solver.search.schedule import Schedule
from slatersolve.solver.search.searcher import searcher_for
from slatersolve.solver.shrink import run_shrunk
from slatersolve.solver.task import Task


def run(task: Task) -> None:
    if run_shrunk(task, run):
        return
    searcher = searcher_for(task)
    searcher.polish(task.order)
    # Small components settle long before any time limit, and then more work finds nothing.
    schedule = Schedule(2e5 + 0.5 * task.component.size**5, task.deadline)
    campaign = searcher.campaign(schedule, 0)

    def step(worker: int) -> bool:
        work = campaign.step()
        schedule.spent += work
        return schedule.progress < 1

    Crew(task).run(step, task.settings.threads)

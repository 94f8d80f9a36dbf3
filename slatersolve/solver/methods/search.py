"""`search`: heuristic search alone. It proves nothing beyond what contraction gives."""

from slatersolve import limits
from slatersolve.solver.loading import kernels_ready
from slatersolve.solver.task import Task

MAX_ITEMS = limits.MAX_ITEMS


def run(task: Task) -> None:
    if not kernels_ready(task.deadline):
        return
    from slatersolve.solver.search.searcher import run_campaign
    from slatersolve.solver.shrink import run_contracted

    if not run_contracted(task, run):
        run_campaign(task)

"""`auto`: the method that suits each component."""

from slatersolve.limits import MAX_ITEMS as MAX_ITEMS
from slatersolve.solver.methods import dp
from slatersolve.solver.task import Task

_LARGEST_FOR_DP = 12


def run(task: Task) -> None:
    if task.component.size <= _LARGEST_FOR_DP:
        dp.run(task)
        return
    # Imported here because they load numba, which small inputs should not wait for.
    from slatersolve.solver.bound.prover import Prover
    from slatersolve.solver.shrink import run_shrunk

    if not run_shrunk(task, run):
        Prover(task).run()

"""`auto`: the method that suits each component."""

from slatersolve import limits
from slatersolve.solver.methods import dp
from slatersolve.solver.task import Task

MAX_ITEMS = limits.MAX_ITEMS
_LARGEST_FOR_DP = 12


def run(task: Task) -> None:
    if task.component.size <= _LARGEST_FOR_DP:
        dp.run(task)
        return
    # Imported here because they load numba, which small inputs should not wait for.
    from slatersolve.solver.bound.prover import Prover
    from slatersolve.solver.shrink import run_blocks, run_contracted

    if run_contracted(task, run):
        return
    prover = Prover(task, adaptive=True)
    prover.run()
    if prover.tree.blocks is not None:
        run_blocks(task, run, prover.tree.blocks)

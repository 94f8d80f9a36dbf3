"""`auto`: the method that suits each component. The crossovers are in docs/benchmarks.md."""

from slatersolve import limits
from slatersolve.solver.methods import dp
from slatersolve.solver.task import Task

MAX_ITEMS = limits.MAX_ITEMS
_LARGEST_FOR_DP = 12
_DP_WORK_PER_SUBSET = 40
_PACKED_FROM_ITEMS = 1500


def run(task: Task) -> None:
    if task.component.size <= _LARGEST_FOR_DP:
        dp.run(task)
    else:
        _run_with_kernels(task)


def _run_with_kernels(task: Task) -> None:
    # Imported here because they load numba, which small inputs should not wait for.
    from slatersolve.solver.bound.packing import raise_bound_by_packing
    from slatersolve.solver.bound.prover import Prover
    from slatersolve.solver.bound.relaxation import fits
    from slatersolve.solver.methods import search
    from slatersolve.solver.search.searcher import searcher_for
    from slatersolve.solver.shrink import run_blocks, run_contracted

    component = task.component
    if run_contracted(task, run):
        return
    if component.size >= _PACKED_FROM_ITEMS and not component.is_sparse:
        searcher_for(task).polish(task.order)
        raise_bound_by_packing(task, task.deadline.remaining / 2)
    if task.done:
        return
    if not fits(component):
        search.run(task)
        return

    prover = Prover(task, adaptive=True)
    if component.size <= dp.MAX_ITEMS:  # the tree gets as long as the sure method would take
        prover.run(until=lambda tree: tree.work > _DP_WORK_PER_SUBSET << component.size)
    else:
        prover.run()
    if prover.tree.blocks is not None:
        run_blocks(task, run, prover.tree.blocks)
    elif not task.done and component.size <= dp.MAX_ITEMS:
        dp.run(task)

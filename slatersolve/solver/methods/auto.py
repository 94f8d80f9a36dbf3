"""`auto`: the method that suits each component. The crossovers are in docs/benchmarks.md."""

from slatersolve import limits
from slatersolve.solver.methods import dp
from slatersolve.solver.task import Task

MAX_ITEMS = limits.MAX_ITEMS
_LARGEST_FOR_DP = 12
_DP_WORK_PER_SUBSET = 40
_PACKED_FROM_ITEMS, _PACKED_FROM_ARCS = 1500, 50_000


def run(task: Task) -> None:
    if task.component.size <= _LARGEST_FOR_DP:
        dp.run(task)
    else:
        _run_with_kernels(task)


def _run_with_kernels(task: Task) -> None:
    # Imported here because they load numba, which small inputs should not wait for.
    from slatersolve.solver.bound.prover import Prover
    from slatersolve.solver.bound.relaxation import fits
    from slatersolve.solver.methods import search
    from slatersolve.solver.shrink import run_blocks, run_contracted

    component = task.component
    if run_contracted(task, run):
        return
    if component.size >= _PACKED_FROM_ITEMS and len(component.arcs.weights) >= _PACKED_FROM_ARCS:
        _pack(task)
    if task.done:
        return
    if not fits(component):
        search.run_whole(task)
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


def _pack(task: Task) -> None:
    """A first bound where the cycle bound would be long in coming. It needs a good order."""
    from slatersolve.solver.bound.packing import raise_bound_by_packing
    from slatersolve.solver.methods import search

    brief = task.deadline.within(
        min(task.deadline.remaining / 8, 2e-6 * len(task.component.arcs.weights))
    )
    own = Task(task.component, task.order, brief, task.settings, lambda own: task.offer(own.order))
    search.run_whole(own)
    raise_bound_by_packing(task, task.deadline.remaining / 3)

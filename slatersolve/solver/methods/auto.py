"""`auto`: the method that suits each component. The crossovers are in docs/benchmarks.md."""

from slatersolve import limits
from slatersolve.solver.loading import kernels_ready
from slatersolve.solver.methods import dp
from slatersolve.solver.task import Task

MAX_ITEMS = limits.MAX_ITEMS
_LARGEST_FOR_DP = 12
_DP_WORK_PER_SUBSET = 40
_PACKED_FROM_ITEMS, _PACKED_FROM_ARCS = 1500, 50_000
_SEARCH_SECONDS_PER_ARC = 2e-6


def run(task: Task) -> None:
    if task.component.size <= _LARGEST_FOR_DP:
        dp.run(task)
    elif kernels_ready(task.deadline):
        _run_with_kernels(task)


def _run_with_kernels(task: Task) -> None:
    from slatersolve.solver.bound.packing import raise_bound_by_packing
    from slatersolve.solver.bound.prover import Prover
    from slatersolve.solver.bound.relaxation import fits
    from slatersolve.solver.search.searcher import run_campaign
    from slatersolve.solver.shrink import run_blocks, run_contracted

    if run_contracted(task, run):
        return
    size, arcs = task.component.size, len(task.component.arcs.weights)
    if size >= _PACKED_FROM_ITEMS and arcs >= _PACKED_FROM_ARCS:  # packing wants a good order
        run_campaign(task.errand(min(task.deadline.remaining / 8, _SEARCH_SECONDS_PER_ARC * arcs)))
        raise_bound_by_packing(task, task.deadline.remaining * 2 / 3)
    if task.done:
        return
    if not fits(task.component):
        run_campaign(task)
        return

    prover, dp_fits = Prover(task, adaptive=True), size <= dp.MAX_ITEMS
    # The tree gets as long as the sure method would take.
    prover.run(until=lambda tree: dp_fits and tree.work > _DP_WORK_PER_SUBSET << size)
    if (blocks := prover.tree.blocks) is not None:
        del prover  # its model is as large as the blocks' will be
        run_blocks(task, run, blocks)
    elif dp_fits and not task.done:
        dp.run(task)

"""`branch`: branch and bound on the cycle bound."""

import numpy as np

from slatersolve import limits
from slatersolve.arrays import Ints
from slatersolve.errors import TooLargeError
from slatersolve.solver.loading import kernels_ready
from slatersolve.solver.task import Task

MAX_ITEMS = limits.MAX_ITEMS


def run(task: Task) -> None:
    if not kernels_ready(task.deadline):
        return
    from slatersolve.solver.bound.prover import Prover
    from slatersolve.solver.bound.relaxation import MAX_VARIABLES, fits
    from slatersolve.solver.shrink import run_blocks, run_contracted

    if run_contracted(task, run):
        return
    if not fits(task.component):
        raise TooLargeError(
            f"method 'branch' takes at most {MAX_VARIABLES:,} pairs in a dense strong component, "
            "or as many arcs in a sparse one; use 'auto'"
        )
    prover = Prover(task)
    prover.run()
    if prover.tree.blocks is not None:
        run_blocks(task, run, prover.tree.blocks)


def seed_for_ilp(task: Task) -> tuple[Ints, Ints]:
    """Improve the task's order, and return the cycles that carry the bound, as starts and items."""
    if not kernels_ready(task.deadline):
        return np.zeros(1, np.int64), np.empty(0, np.int64)
    from slatersolve.solver.bound.prover import Prover

    prover = Prover(task.errand(task.deadline.remaining / 4), plain=True)
    prover.run(until=lambda tree: tree.splits > 0)
    cycles = prover.tree.relaxation.cycles(prover.tree.root.rows)
    return cycles.starts, cycles.items

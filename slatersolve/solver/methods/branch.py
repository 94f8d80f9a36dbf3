"""`branch`: branch and bound on the cycle bound."""

from slatersolve import limits
from slatersolve.arrays import Ints
from slatersolve.errors import TooLargeError
from slatersolve.solver.bound.prover import Prover
from slatersolve.solver.bound.relaxation import MAX_VARIABLES, fits
from slatersolve.solver.shrink import run_blocks, run_contracted
from slatersolve.solver.task import Task

MAX_ITEMS = limits.MAX_ITEMS


def run(task: Task) -> None:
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
    deadline = task.deadline.within(task.deadline.remaining / 4)
    own = Task(task.component, task.order, deadline, task.settings)
    prover = Prover(own, plain=True)
    prover.run(until=lambda tree: tree.splits > 0)
    task.offer(own.order)
    cycles = prover.tree.relaxation.cycles(prover.tree.root.rows)
    return cycles.starts, cycles.items

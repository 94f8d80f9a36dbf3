"""`branch`: branch and bound on the cycle bound."""

from slatersolve.arrays import Ints
from slatersolve.limits import MAX_ITEMS as MAX_ITEMS
from slatersolve.solver.bound.prover import Prover
from slatersolve.solver.shrink import run_shrunk
from slatersolve.solver.task import Task


def run(task: Task) -> None:
    if not run_shrunk(task, run):
        Prover(task).run()


def seed_for_ilp(task: Task) -> tuple[Ints, Ints]:
    """Improve the task's order, and return the cycles that carry the bound, as starts and items."""
    deadline = task.deadline.within(task.deadline.remaining / 4)
    own = Task(task.component, task.order, deadline, task.settings)
    prover = Prover(own, plain=True)
    while not (own.done or prover.tree.splits):
        prover._step(0)
    task.offer(own.order)
    cycles = prover.tree.relaxation.cycles(prover.tree.root.rows)
    return cycles.starts, cycles.items

"""`auto`: the method that suits each component."""

from slatersolve.solver.methods import dp
from slatersolve.solver.task import Task

MAX_ITEMS = 24


def run(task: Task) -> None:
    dp.run(task)

"""Runs one method on a whole matrix, with none of `solve` around it."""

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.limits import Deadline
from slatersolve.solver.component import Component
from slatersolve.solver.task import Settings, Task


def margins_of(matrix):
    return np.maximum(matrix - matrix.T, 0.0)


def task_for(matrix, seconds=60, **settings):
    component = Component(len(matrix), Arcs.of_matrix(margins_of(matrix)))
    return Task(component, np.arange(len(matrix)), Deadline(seconds), Settings(**settings))


def run_method(method, matrix, seconds=60, **settings):
    task = task_for(matrix, seconds, **settings)
    method.run(task)
    return task

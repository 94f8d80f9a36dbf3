"""Solving a sparse component through the smaller graph that contraction leaves."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.kernels.contraction import contract, expand
from slatersolve.solver.division import Division
from slatersolve.solver.task import Task

_ROUNDING_ALLOWANCE = 1e-11
_SECONDS_BETWEEN_REPORTS = 0.1


def run_shrunk(task: Task, method: Callable[[Task], None]) -> bool:
    """If the component is sparse and contracts, run `method` on what is left and say True."""
    component = task.component
    if not component.is_sparse:
        return False
    tails, heads, weights, paid, steps = contract(component.size, *component.arcs)
    if not len(steps):
        return False
    remains = np.ones(component.size, bool)
    remains[steps[:, 0]] = False
    items, number = np.flatnonzero(remains), np.cumsum(remains) - 1
    arcs = Arcs(number[tails], number[heads], weights).merged(len(items))
    next_report = task.deadline.elapsed + _SECONDS_BETWEEN_REPORTS

    def report(division: Division) -> None:
        task.offer(expand(items[division.order()], steps))
        bound = math.fsum([paid, *(part.bound for part in division.tasks)])
        task.raise_bound(bound if component.unit else bound * (1 - _ROUNDING_ALLOWANCE))

    def report_at_times(division: Division) -> None:
        nonlocal next_report
        if (began := task.deadline.elapsed) >= next_report:
            report(division)
            next_report = began + max(_SECONDS_BETWEEN_REPORTS, 20 * (task.deadline.elapsed - began))

    start = number[task.order[remains[task.order]]]
    division = Division(len(items), arcs, task.deadline, task.settings, start, report_at_times)
    try:
        division.run(method)
    finally:
        report(division)
    return True

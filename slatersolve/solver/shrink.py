"""Solving a component through a smaller problem: a contracted graph, or blocks of items."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Ints
from slatersolve.kernels.contraction import contract, expand
from slatersolve.solver.division import Division
from slatersolve.solver.strong import layout
from slatersolve.solver.task import Method, Task

_ROUNDING_ALLOWANCE = 1e-11
_SECONDS_BETWEEN_REPORTS = 0.1


def run_contracted(task: Task, method: Method) -> bool:
    """If the component is sparse and contracts, run `method` on what is left and say True."""
    component = task.component
    if not component.is_sparse:
        return False
    tails, heads, weights, paid, steps = contract(component.size, *component.arcs)
    if not len(steps) and not component.is_pool:
        return False
    remains = np.ones(component.size, bool)
    remains[steps[:, 0]] = False
    items, number = np.flatnonzero(remains), np.cumsum(remains) - 1
    arcs = Arcs(number[tails], number[heads], weights).merged(len(items))
    start = number[task.order[remains[task.order]]]
    _run_smaller(task, method, arcs, start, paid, lambda order: expand(items[order], steps))
    return True


def run_blocks(task: Task, method: Method, blocks: Ints) -> None:
    """Run `method` inside each block. Every order within the task's cutoff keeps them in order."""
    arcs = task.component.arcs
    paid = float(arcs.weights[blocks[arcs.tails] > blocks[arcs.heads]].sum())
    inside = arcs.where(blocks[arcs.tails] == blocks[arcs.heads])

    def lift(order: Ints) -> Ints:
        return order[layout(blocks[order])]

    _run_smaller(task, method, inside, task.order, paid, lift)


def _run_smaller(
    task: Task, method: Method, arcs: Arcs, start: Ints, paid: float, lift: Callable[[Ints], Ints]
) -> None:
    """An order of the smaller problem, lifted, costs `paid` more."""
    deadline = task.deadline
    next_report = deadline.elapsed + _SECONDS_BETWEEN_REPORTS

    def report(division: Division) -> None:
        task.offer(lift(division.order()))
        bound = math.fsum([paid, *(claim.bound for claim in division.claims())])
        task.raise_bound_beyond_cutoff(
            bound * (1 if task.component.unit else 1 - _ROUNDING_ALLOWANCE)
        )

    def report_at_times(division: Division) -> None:
        nonlocal next_report
        if (began := deadline.elapsed) >= next_report:
            report(division)
            next_report = began + max(_SECONDS_BETWEEN_REPORTS, 20 * (deadline.elapsed - began))

    division = Division(len(start), arcs, deadline, task.settings, start, report_at_times)
    try:
        division.run(method)
    finally:
        report(division)

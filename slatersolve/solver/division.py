"""A problem divided into strong components that share one deadline."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator

import numpy as np

from slatersolve.arcs import Arcs, positions
from slatersolve.arrays import Ints
from slatersolve.limits import Deadline
from slatersolve.solver.component import Component
from slatersolve.solver.constraints import finite_component
from slatersolve.solver.strong import cyclic_parts, layout, score_order, strong_components
from slatersolve.solver.task import Method, Settings, Task
from slatersolve.solver.tiny import MAX_TINY_ITEMS, settle
from slatersolve.solver.verdict import Claim

_LEAST_SHARE_SECONDS = 0.05
_POOLED_FROM_ITEMS = 13  # smaller components need no kernels, and a pool would load them


class Division:
    """A task for each component with a cycle, and the running totals of their costs and bounds.

    With `pooling`, a sparse graph with whole margins becomes one task, whose contraction clears
    most components in a single kernel call. Its proof is exact, so it holds for each of them.
    `groups` numbers the items by task, and otherwise by component.
    """

    def __init__(
        self,
        size: int,
        arcs: Arcs,
        deadline: Deadline,
        settings: Settings,
        start: Ints | None = None,
        on_change: Callable[[Division], None] = lambda division: None,
        pooling: bool = False,
    ) -> None:
        start = score_order(size, arcs) if start is None else start
        self._membership = self.groups = strong_components(size, arcs, start)
        self._order = np.arange(size)
        self._settled: list[Claim] = []
        if pooling and (pool := _pool(self._membership, arcs)):
            self.groups = np.zeros(size, np.int64)
            problems = [(np.arange(size), pool, start)]
        else:
            problems = list(self._unsettled(arcs, start, settings.settles_tiny))
        self.items = [items for items, _, _ in problems]
        self.tasks = [
            Task(part, order, deadline, settings, self._count) for _, part, order in problems
        ]
        self.bound = sum(claim.bound for claim in self._settled)
        self.cost = self.bound + sum(task.cost for task in self.tasks)
        self._counted = {task: (task.cost, task.bound) for task in self.tasks}
        self._deadline = deadline
        self._on_change = on_change
        self._lock = threading.Lock()

    def order(self) -> Ints:
        """The components' best orders, end to end."""
        order = self._order.copy()
        for items, task in zip(self.items, self.tasks, strict=True):
            order[items] = items[task.order]
        return order[layout(self._membership[order])]

    def claims(self) -> list[Claim]:
        """The bound of each group."""
        return self._settled + [
            Claim(items[0], task.bound, task.component.unit > 0)
            for items, task in zip(self.items, self.tasks, strict=True)
        ]

    def run(self, method: Method) -> None:
        """Run a method on each task, smallest first, with time in proportion to its arcs.

        Time that the others did not need goes to the tasks that ran out of theirs.
        """
        waiting = sorted(self.tasks, key=_arc_count)
        while waiting:
            arcs_left = sum(map(_arc_count, waiting))
            cut_short = []
            for task in waiting:
                if not (seconds := self._deadline.remaining):
                    return
                share = seconds * (_arc_count(task) / arcs_left)
                arcs_left -= _arc_count(task)
                task.deadline = self._deadline.within(max(share, _LEAST_SHARE_SECONDS))
                if not task.proven:
                    method(task)
                if not task.proven and task.deadline.expired:
                    cut_short.append(task)
            waiting = cut_short

    def _unsettled(
        self, arcs: Arcs, start: Ints, settles_tiny: bool
    ) -> Iterator[tuple[Ints, Component, Ints]]:
        constrained = arcs.weights.max(initial=0) == np.inf
        place, tiny = positions(start), []
        for items, own_arcs in cyclic_parts(self._membership, arcs):
            if constrained:
                yield items, *finite_component(len(items), own_arcs, place[items].argsort())
            elif settles_tiny and len(items) <= MAX_TINY_ITEMS:
                tiny.append((items, own_arcs))
            else:
                yield items, Component(len(items), own_arcs), place[items].argsort()
        if tiny:
            self._settled = settle(tiny, self._order)

    def _count(self, task: Task) -> None:
        with self._lock:
            cost, bound = self._counted[task]
            self._counted[task] = task.cost, task.bound
            self.cost += task.cost - cost
            self.bound += task.bound - bound
            self._on_change(self)


def _pool(membership: Ints, arcs: Arcs) -> Component | None:
    if not _POOLED_FROM_ITEMS <= np.bincount(membership).max() < len(membership):
        return None
    if not Component(len(membership), arcs, unit=0).is_sparse:
        return None
    inside = arcs.where(membership[arcs.tails] == membership[arcs.heads])
    pool = Component(len(membership), inside, is_pool=True)
    return pool if pool.unit else None


def _arc_count(task: Task) -> int:
    return len(task.component.arcs.tails)

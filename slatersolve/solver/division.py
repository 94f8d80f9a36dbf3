"""A problem divided into strong components that share one deadline."""

from __future__ import annotations

import threading
from collections.abc import Callable

import numpy as np

from slatersolve.arcs import Arcs, positions
from slatersolve.arrays import Ints
from slatersolve.limits import Deadline
from slatersolve.solver.constraints import finite_component
from slatersolve.solver.strong import cyclic_parts, layout, score_order, strong_components
from slatersolve.solver.task import Settings, Task


class Division:
    """A task for each component with a cycle, and the running totals of their costs and bounds."""

    def __init__(
        self,
        size: int,
        arcs: Arcs,
        deadline: Deadline,
        settings: Settings,
        start: Ints | None = None,
        on_change: Callable[[Division], None] = lambda division: None,
    ) -> None:
        start = score_order(size, arcs) if start is None else start
        self.membership = strong_components(size, arcs, start)
        self.parts = list(cyclic_parts(self.membership, arcs))
        place = positions(start)
        self.tasks = []
        for _, items, own_arcs in self.parts:
            component, order = finite_component(len(items), own_arcs, np.argsort(place[items]))
            self.tasks.append(Task(component, order, deadline, settings, self._count))
        self.cost = sum(task.cost for task in self.tasks)
        self.bound = 0.0
        self._counted = {task: (task.cost, task.bound) for task in self.tasks}
        self._deadline = deadline
        self._on_change = on_change
        self._lock = threading.Lock()

    def order(self) -> Ints:
        """The components' best orders, end to end."""
        order = layout(self.membership)
        for part, task in zip(self.parts, self.tasks, strict=True):
            order[part.places] = part.items[task.order]
        return order

    def run(self, method: Callable[[Task], None]) -> None:
        """Run a method on each task, smallest first, with time in proportion to its arcs.

        Time that the others did not need goes to the tasks that ran out of theirs.
        """
        waiting = sorted(self.tasks, key=_arc_count)
        while waiting:
            arcs_left = sum(map(_arc_count, waiting))
            cut_short = []
            for task in waiting:
                if self._deadline.expired:
                    return
                share = self._deadline.remaining * _arc_count(task) / arcs_left
                arcs_left -= _arc_count(task)
                task.deadline = self._deadline.within(max(share, _LEAST_SHARE_SECONDS))
                if not task.proven:
                    method(task)
                if task.deadline.expired and not task.proven:
                    cut_short.append(task)
            waiting = cut_short

    def _count(self, task: Task) -> None:
        with self._lock:
            cost, bound = self._counted[task]
            self._counted[task] = task.cost, task.bound
            self.cost += task.cost - cost
            self.bound += task.bound - bound
            self._on_change(self)


_LEAST_SHARE_SECONDS = 0.05


def _arc_count(task: Task) -> int:
    return len(task.component.arcs.tails)

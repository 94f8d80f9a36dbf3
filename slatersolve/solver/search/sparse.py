"""Search on a sparse component: simulated annealing over insert moves."""

from __future__ import annotations

import itertools
import threading

import numpy as np

from slatersolve.arcs import positions
from slatersolve.arrays import Floats, Ints
from slatersolve.kernels.annealing import Neighbours, anneal, neighbours_of
from slatersolve.kernels.chance import stream
from slatersolve.solver.search.schedule import Schedule
from slatersolve.solver.task import Task

_SWEEPS_BETWEEN_RESPACING = 10  # keys crowd together as items land between close neighbours


class SparseSearch:
    def __init__(self, task: Task) -> None:
        self.task = task
        arcs = task.component.arcs
        self.sweep_work = 30 * len(arcs.weights) + 30 * task.component.size
        self.typical_weight = float(arcs.weights[:: 1 + len(arcs.weights) // 500].mean())
        self._local = threading.local()
        self._threads = itertools.count()

    def polish(self, order: Ints) -> int:
        """Offer the task a better order near `order`; return the work done."""
        self.task.offer(order)
        sweeps = 4 if self.sweep_work < 10_000_000 else 1
        self.task.offer(self.annealed(order, sweeps, 0.0))
        return sweeps * self.sweep_work

    def kick(self, work: int) -> int:
        """Spend about `work` on perturbing the best order."""
        sweeps = min(work // self.sweep_work, _SWEEPS_BETWEEN_RESPACING)
        if sweeps < 4:
            return 0
        order = self.annealed(self.task.order, sweeps // 2, 0.1 * self.typical_weight)
        self.task.offer(self.annealed(order, sweeps // 2, 0.0))
        return sweeps * self.sweep_work

    def campaign(self, schedule: Schedule, number: int) -> Annealing:
        return Annealing(self, schedule)

    def annealed(self, order: Ints, sweeps: int, temperature: float) -> Ints:
        local = self._local
        if not hasattr(local, "graph"):  # annealing reorders the lists, so each thread has its own
            component = self.task.component
            local.graph = neighbours_of(component.size, *component.arcs)
            local.state = stream(self.task.settings.seed, next(self._threads))
        keys = (positions(order) + 0.5) / len(order)
        anneal(local.graph, keys, sweeps, temperature, local.state)
        return np.argsort(keys)


class Annealing:
    """Each thread that calls `step` cools a chain of its own."""

    def __init__(self, search: SparseSearch, schedule: Schedule) -> None:
        self._search, self._schedule = search, schedule
        self._chains: dict[int, Ints] = {}

    def step(self) -> int:
        search, thread = self._search, threading.get_ident()
        sweeps = int(np.clip(self._schedule.expected_work / 40 / search.sweep_work, 1, min(_SWEEPS_BETWEEN_RESPACING, 1 + 30_000_000 // search.sweep_work)))
        heat = max(0.0, 1 - self._schedule.progress / 0.95)
        temperature = search.typical_weight * (0.05 + 0.35 * heat) if heat else 0.0
        order = search.annealed(self._chains.get(thread, search.task.order), sweeps, temperature)
        self._chains[thread] = order
        search.task.offer(order)
        return sweeps * search.sweep_work

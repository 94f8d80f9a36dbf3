"""Simulated annealing on a dense component too large for a population."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable

import numpy as np

from slatersolve.arrays import Ints, Ints32
from slatersolve.kernels.chance import stream
from slatersolve.kernels.dense_annealing import redraw_places
from slatersolve.solver.search.schedule import Schedule

# Temperatures are shares of a row's norm: how far an item's cost wanders over all its places.
_HOTTEST, _COLDEST = 0.12, 0.002
_NORMS_TO_GIVE_UP = 1.5
_CELLS_PER_STEP = 10_000_000


class DenseAnnealing:
    """Each thread that calls `step` cools a chain of its own, and polishes it from time to time."""

    def __init__(
        self,
        leads: Ints32,
        start: Ints,
        schedule: Schedule,
        seed: tuple[int, ...],
        polish: Callable[[Ints], int],
    ) -> None:
        self._leads, self._start, self._schedule, self._polish = leads, start, schedule, polish
        self._norms = np.sqrt(np.einsum("ij,ij->i", leads, leads, dtype=np.float64))
        self._typical_norm = float(np.median(self._norms))
        self._gumbel = np.random.default_rng(seed).gumbel(size=4 * len(start) + 2000)
        self._seed, self._steps = seed, itertools.count()
        self._chain = threading.local()

    def step(self) -> int:
        chain, size, progress = self._chain, len(self._start), self._schedule.progress
        if not hasattr(chain, "order"):
            chain.order, chain.moves, chain.next_polish = self._start.copy(), 0, 0.5
        temperature = self._typical_norm * (_COLDEST + (_HOTTEST - _COLDEST) * (1 - progress) ** 2)
        noise = (self._gumbel * temperature).astype(np.int64)
        give_up = _NORMS_TO_GIVE_UP * self._norms + 8 * temperature
        moves = max(size // 4, int(min(_CELLS_PER_STEP, self._schedule.expected_work / 200) / size))
        items = np.arange(chain.moves, chain.moves + moves) % size
        chain.moves += moves
        state = stream(*self._seed, next(self._steps))
        work = redraw_places(self._leads, chain.order, items, noise, give_up, state) + 50 * moves
        if progress >= chain.next_polish:  # ever more often, as any step may be the last
            chain.next_polish = progress + max(0.01, (1 - progress) / 2)
            work += self._polish(chain.order)
        return work

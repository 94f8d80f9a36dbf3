"""A population under crossover and insert search, kept diverse until its schedule runs out.

The survival rule is that of MA-EDM (Lugo, Segura and Miranda).
"""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable

import numpy as np

from slatersolve.arrays import Ints, Ints32
from slatersolve.kernels.breeding import breed, survivors
from slatersolve.kernels.chance import stream
from slatersolve.kernels.insertion import descend
from slatersolve.solver.search.schedule import Schedule

_FIRST_SPACING = 0.6  # of the mean distance between the founders


def child_work(leads: Ints32) -> int:
    return leads.size * 3 // 4 + 1500


class Evolution:
    """Any number of threads may call `step`: each breeds on its own and then merges."""

    def __init__(
        self,
        leads: Ints32,
        size: int,
        schedule: Schedule,
        seed: tuple[int, ...],
        offer: Callable[[Ints, int], None],
    ) -> None:
        self._leads, self._schedule, self._seed, self._offer = leads, schedule, seed, offer
        self._child_work = child_work(leads)
        self._members = int(np.clip((schedule.expected_work / self._child_work) ** 0.5 / 5, 4, 200))
        self._orders, self._scores = np.empty((0, size), np.int64), np.empty(0, np.int64)
        self._founders_apart = 0.0
        self._steps = itertools.count()
        self._lock = threading.Lock()

    def step(self) -> int:
        """Breed a litter and let it compete; return the work done."""
        parents, number = self._orders, next(self._steps)
        litter = int(np.clip(20_000_000 // self._child_work, 1, self._members))
        children, scores = (
            np.empty((litter, parents.shape[1]), np.int64),
            np.empty(litter, np.int64),
        )
        if len(parents) < self._members:
            chance = np.random.default_rng([*self._seed, number])
            for row in range(litter):
                children[row] = chance.permutation(parents.shape[1])
                scores[row] = descend(self._leads, children[row], len(self._leads))[0]
        else:
            breed(self._leads, parents, children, scores, stream(*self._seed, number))
        with self._lock:
            self._offer(children[scores.argmax()], int(scores.max()))
            self._admit(children, scores)
        return litter * self._child_work

    def _admit(self, children: Ints, child_scores: Ints) -> None:
        orders = np.concatenate([self._orders, children])
        scores = np.concatenate([self._scores, child_scores])
        if len(orders) >= self._members:
            if not self._founders_apart:
                places = np.argsort(orders, axis=1)
                self._founders_apart = float(np.abs(np.diff(places, axis=0)).sum(axis=1).mean())
            spacing = max(
                1.0, _FIRST_SPACING * self._founders_apart * (1 - self._schedule.progress)
            )
            chosen = survivors(orders, scores, self._members, spacing)
            chosen = chosen[np.argsort(-scores[chosen])]
            orders, scores = orders[chosen], scores[chosen]
        self._orders, self._scores = orders, scores

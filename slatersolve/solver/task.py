"""One component being solved: its best order and bound so far, shared by methods and threads."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from slatersolve.arcs import is_permutation
from slatersolve.arrays import Ints
from slatersolve.errors import SolverError
from slatersolve.limits import Deadline
from slatersolve.solver.component import Component
from slatersolve.solver.verdict import RELATIVE_TOLERANCE


@dataclass(frozen=True)
class Settings:
    """What the caller of `solve` chose for the methods.

    With `independent`, a method takes no order, bound or fixing from another one. With
    `settles_tiny`, the smallest components are enumerated together and never reach a method.
    """

    threads: int = 1
    seed: int = 0
    ilp_solver: Any = None
    independent: bool = False
    settles_tiny: bool = False


class Task:
    """A method reports each better order and bound here at once, and polls `done`.

    Nothing is lost, then, wherever a deadline or Ctrl-C ends it.
    """

    def __init__(
        self,
        component: Component,
        order: Ints,
        deadline: Deadline,
        settings: Settings,
        on_change: Callable[[Task], object] = lambda task: None,
    ) -> None:
        self.component = component
        self.deadline = deadline
        self.settings = settings
        self.order = order
        self.cost = component.cost(order)
        self.bound = 0.0
        self._on_change = on_change
        self._lock = threading.RLock()

    @property
    def proven(self) -> bool:
        return self.component.bound_meets(self.bound, self.cost)

    @property
    def done(self) -> bool:
        return self.proven or self.deadline.expired

    @property
    def cutoff(self) -> float:
        """Orders that cost more than this are no improvement worth looking for."""
        unit = self.component.unit
        return self.cost - unit if unit else self.cost * (1 - RELATIVE_TOLERANCE / 2)

    def errand(self, seconds: float) -> Task:
        """A task of at most `seconds` that hands its orders to this one, but not its bounds."""
        deadline = self.deadline.within(seconds)
        return Task(
            self.component, self.order, deadline, self.settings, lambda own: self.offer(own.order)
        )

    def offer(self, order: Ints) -> bool:
        """Keep `order` if it costs less than the best so far, and say whether it did."""
        order = np.array(order, np.int64)
        if not is_permutation(order, self.component.size):
            raise SolverError("a method returned an order that is not a permutation")
        cost = self.component.cost(order)
        with self._lock:
            if cost >= self.cost:
                return False
            self.order, self.cost = order, cost
            self._on_change(self)
        return True

    def raise_bound(self, bound: float) -> None:
        """Record that no order costs less than `bound`, which must allow for rounding error."""
        bound = self.component.rounded_up(bound)
        with self._lock:
            if bound > self.bound:
                self.bound = bound
                self._on_change(self)

    def raise_bound_beyond_cutoff(self, bound: float) -> None:
        """Record that every order costs at least `bound` or more than some earlier `cutoff`."""
        self.raise_bound(min(bound, self.cost if self.component.unit else self.cutoff))


Method: TypeAlias = Callable[[Task], None]

"""The course of a solve: its history, the caller's progress callback, and the target gap."""

from __future__ import annotations

from collections.abc import Callable

from slatersolve.limits import Deadline
from slatersolve.result import Progress
from slatersolve.solver.division import Division

_HISTORY_SPACING = 1.02  # each entry is this much later than the last, which keeps it short


class Monitor:
    """Hears of every change in a division. `forced_cost` is what constraints overrule directly."""

    def __init__(
        self,
        deadline: Deadline,
        unavoidable: float,
        forced_cost: float,
        target_gap: float,
        callback: Callable[[Progress], None] | None,
    ) -> None:
        self.history: list[Progress] = []
        self.reached_target = False
        self._deadline = deadline
        self._unavoidable = unavoidable
        self._forced_cost = forced_cost
        self._target_gap = target_gap
        self._callback = callback

    def __call__(self, division: Division) -> None:
        cost = division.cost + self._forced_cost
        bound = min(division.bound + self._forced_cost, cost)
        gap = (cost - bound) / cost if cost > 0 else 0.0
        now = self._deadline.elapsed
        self.record(Progress(now, self._unavoidable + cost, self._unavoidable + bound, gap))
        if self._target_gap > 0 and gap <= self._target_gap:
            self.reached_target = True
            self._deadline.cancel()

    def record(self, progress: Progress) -> None:
        history = self.history
        if len(history) > 1 and history[-1].seconds < history[-2].seconds * _HISTORY_SPACING:
            history.pop()
        history.append(progress)
        if self._callback is not None:
            self._callback(progress)

"""One time limit for all the solves that an analysis makes."""

from __future__ import annotations

from collections.abc import Sequence

from slatersolve.arrays import Ints
from slatersolve.limits import Deadline
from slatersolve.relation import Relation
from slatersolve.result import Result, Stopped
from slatersolve.solver.solve import checked_settings, solve_with


class Effort:
    """Solves under a shared deadline. Ctrl-C in one of them ends the rest at once."""

    def __init__(self, time_limit: float | None, threads: int | None, seed: int) -> None:
        self.deadline = Deadline(time_limit)
        self.interrupted = False
        self._settings = checked_settings(threads, seed)

    def solve(
        self,
        relation: Relation,
        method: str = "auto",
        pairs: Sequence[tuple[int, int]] = (),
        start: Ints | None = None,
        share: float = 1.0,
    ) -> Result:
        """Solve within that share of the time that is left."""
        result = solve_with(relation, method, self._settings, self.share(share), pairs, start)
        if result.stopped == "interrupted":
            self.interrupt()
        return result

    def share(self, share: float) -> Deadline:
        return self.deadline.within(share * self.deadline.remaining)

    def interrupt(self) -> None:
        self.interrupted = True
        self.deadline.cancel()

    def stopped(self, *results: Result) -> Stopped | None:
        """Why one of these solves, or the work after them, was cut short."""
        if self.interrupted:
            return "interrupted"
        return next((result.stopped for result in results if result.stopped), None)

"""Search on a dense component."""

from __future__ import annotations

from slatersolve.arrays import Ints
from slatersolve.kernels.chance import stream
from slatersolve.kernels.insertion import descend, kick_and_descend, whole_leads
from slatersolve.solver.search.dense_annealing import DenseAnnealing
from slatersolve.solver.search.evolution import Evolution, child_work
from slatersolve.solver.search.schedule import Schedule
from slatersolve.solver.task import Task

_CELLS_PER_CALL = 100_000_000
_CHILDREN_PER_ITEM = 150


class DenseSearch:
    """Insert moves on 32-bit leads. Margins that do not fit are rounded; the task recounts."""

    def __init__(self, task: Task) -> None:
        self._task = task
        size, arcs = task.component.size, task.component.arcs
        room = (2.0**31 - 1) / size - 1
        scale = room / max(float(arcs.weights.max()), 1e-290)
        self._exact = bool(task.component.unit) and scale >= 1
        self.leads = whole_leads(size, *arcs, 1.0 if self._exact else scale)
        self._best_score = -(2**63)
        self._state = stream(task.settings.seed)

    def polish(self, order: Ints) -> int:
        """Offer the task the local optimum under `order`; return the work done."""
        if not self._exact:
            self._task.offer(order)
        order, settled, work = order.copy(), False, 0
        while not settled:
            score, settled = descend(self.leads, order, 1 + _CELLS_PER_CALL // self.leads.size)
            self.offer(order, score)
            settled |= self._task.done
            work += self.leads.size + 20_000
        return work

    def offer(self, order: Ints, score: int) -> None:
        if score > self._best_score:
            self._best_score = score
            self._task.offer(order)

    def kick(self, work: int) -> int:
        """Spend about `work` on perturbing the best order."""
        each = self.leads.size // 2 + 500
        if work < each:
            return 0
        order = self._task.order.copy()
        self.offer(order, kick_and_descend(self.leads, order, work // each, 6, self._state))
        return work

    def campaign(self, schedule: Schedule, number: int) -> Evolution | DenseAnnealing:
        """A population where there is time for one to converge, and otherwise annealing."""
        seed, size = (self._task.settings.seed, number), self._task.component.size
        if (
            schedule.expected_work / child_work(self.leads) >= _CHILDREN_PER_ITEM * size
            or size < 100
        ):
            return Evolution(self.leads, size, schedule, seed, self.offer)
        return DenseAnnealing(self.leads, self._task.order, schedule, seed, self.polish)

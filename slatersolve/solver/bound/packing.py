"""The greedy triangle bound, for components too large for the cycle bound to converge quickly."""

import numpy as np

from slatersolve.arcs import positions
from slatersolve.kernels.packing import pack_triangles
from slatersolve.solver.task import Task

_CELLS_PER_CALL = 30_000_000
_LARGEST_LEAD = 2**31 - 1


def raise_bound_by_packing(task: Task, seconds: float) -> None:
    """Triangles that share no weight each cost their own, whatever the ranking."""
    component, deadline = task.component, task.deadline.within(seconds)
    size, (tails, heads, weights) = component.size, component.arcs
    # A power of two scales exactly, and margins are rounded down, so the bound stays true.
    scale = 2.0 ** np.floor(np.log2(_LARGEST_LEAD / min(weights.max(), task.cost)) - 1e-9)
    place = positions(task.order).astype(np.int32)
    leads = np.zeros((size, size), np.int32)
    leads[place[tails], place[heads]] = np.minimum(weights, task.cost) * scale
    leads -= leads.T
    packed, span = 0, 2
    while span < size and not (task.proven or deadline.expired):
        spans = 1 + min(span // 4, _CELLS_PER_CALL // (span * (size - span)))
        packed += pack_triangles(leads, span, span + spans - 1)
        span += spans
        task.raise_bound(packed / scale * (1 - 1e-15))

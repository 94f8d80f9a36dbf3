"""A case of the branch and bound, and the two ways to split one."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from slatersolve.arrays import Unsigned32
from slatersolve.kernels.model import Point, Rows
from slatersolve.kernels.tighten import Course
from slatersolve.solver.component import Component

_BALANCED_BELOW = 0.1  # the items' net scores, as a share of all the weight
_LEAST_FRACTION = 0.15
_CYCLES_REMEMBERED = 5_000


@dataclass(eq=False)
class Case:
    """The rankings that obey the decided variables and the first `pinned` rows."""

    point: Point
    rows: Rows
    course: Course
    depth: int = 0
    pinned: int = 0
    cutting: bool = False
    split: tuple[int, Case, Case] | None = field(default=None, repr=False)

    def __lt__(self, other: Case) -> bool:
        return self.course.best < other.course.best

    @property
    def nbytes(self) -> int:
        return 1000 + sum(array.nbytes for array in (*self.point, *self.rows))

    def with_variable(self, variable: int, kept: bool) -> Case:
        child = self._child()
        child.point.decided[variable], child.point.cut_share[variable] = kept, not kept
        return child

    def with_row(self, literals: Unsigned32, need: int) -> Case:
        child, rows = self._child(), self.rows
        child.pinned += 1
        child.rows = Rows(
            np.concatenate([np.zeros(1, np.uint32), rows.starts + np.uint32(len(literals))]),
            np.concatenate([literals, rows.literals]),
            np.concatenate([np.array([need], np.int32), rows.needs]),
            np.concatenate([[0.0], rows.multipliers]),
        )
        return child

    def _child(self) -> Case:
        point = Point(self.point.cut_share.copy(), self.point.decided.copy())
        course = Course(self.course.best, self.course.turn)
        return Case(point, self.rows, course, self.depth + 1, self.pinned, self.cutting)


def is_balanced(component: Component) -> bool:
    """Whether the items win about as much as they lose."""
    net = component.arcs.net_scores(component.size)
    return bool(np.abs(net).sum() < _BALANCED_BELOW * component.arcs.weights.sum())


class CycleSplitter:
    """Splits on how often a cycle is cut.

    In a balanced graph, cut shares can slide from the arcs into an item to those out of it at no
    cost, so deciding one arc gains nothing. Sums around cycles do not slide.
    """

    def __init__(self) -> None:
        self._literals, self._starts = np.empty(0, np.uint32), np.zeros(1, np.int64)

    def remember(self, rows: Rows) -> None:
        if len(self._starts) < _CYCLES_REMEMBERED:
            self._starts = np.concatenate([self._starts, self._starts[-1] + rows.starts[1:]])
            self._literals = np.concatenate([self._literals, rows.literals])

    def split(self, case: Case) -> tuple[Case, Case] | None:
        """The likelier child and the other one, unless no cycle's sum is fractional."""
        if not len(self._literals):
            return None
        shares = case.point.cut_share.clip(0, 1)[self._literals >> 1]
        sums = np.add.reduceat(shares, self._starts[:-1]).clip(1)
        fractions, wholes = np.modf(sums)
        promise = fractions * (1 - fractions) / (wholes * np.diff(self._starts))
        best = int(promise.argmax())
        if not _LEAST_FRACTION < fractions[best] < 1 - _LEAST_FRACTION:
            return None
        cuts, most = self._literals[self._starts[best] : self._starts[best + 1]], int(wholes[best])
        fewer = case.with_row(cuts ^ np.uint32(1), len(cuts) - most)
        return fewer, case.with_row(cuts, most + 1)

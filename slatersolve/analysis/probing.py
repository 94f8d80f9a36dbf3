"""Questions about the optima that the solver can answer where they are too many to walk.

Scale the margins up, and add a unit weight to each pair that is wished for. The best order is
then an optimum of the block that grants as many of the wishes as any does.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from slatersolve.analysis.block import Block, Ties
from slatersolve.analysis.effort import Effort
from slatersolve.analysis.precedence import covers, rank_limits
from slatersolve.arrays import Bools, Floats, Ints
from slatersolve.relation import Relation
from slatersolve.solver.verdict import RELATIVE_TOLERANCE, cost_unit

# At this cost the tolerance of a tie, and that of a proof, are a tenth of one wish.
_REAL_COST = 0.1 / RELATIVE_TOLERANCE


class Probe:
    """The optima of a block that have been seen, and the places that they show to be possible."""

    def __init__(self, block: Block, effort: Effort) -> None:
        self.block = block
        self._effort = effort
        self._seen = [np.arange(len(block))]
        self._best, self._worst = block.places_near(self._seen[0])
        self._exact = True

    def settle_pairs(self) -> bool:
        """Prove which pairs all optima keep, add them to `block`, and say whether that worked."""
        agreed = self.block.upheld(self._seen[0])
        # An order that breaks a partial order breaks one of its covering pairs.
        while (doubted := covers(agreed) & ~self.block.before).any():
            order = self._grant(doubted.T)
            if order is None:
                return False
            if not np.tril(doubted[np.ix_(order, order)]).any():
                break
            agreed &= self.block.upheld(order)
        self.block = replace(self.block, before=agreed)
        return True

    def settle_places(self) -> None:
        """Push each item as high and as low as any optimum has it."""
        before = self.block.before
        highest, lowest = rank_limits(before)
        for item in range(len(before)):
            if self._best[item] > highest[item]:
                self._grant(self._rivals(item))
            if self._worst[item] < lowest[item]:
                self._grant(self._rivals(item).T)
            if not self._exact and self._effort.deadline.expired:
                return

    @property
    def exact(self) -> bool:
        """Whether every question so far had a proven answer that is itself an optimum."""
        return self._exact

    def ties(self, limit: int) -> Ties:
        """What is known, with up to `limit` optima: those seen and those a few moves away."""
        orders = list({order.tobytes(): order for order in self._seen}.values())[:limit]
        listed = {order.tobytes() for order in orders}
        for order in orders:
            if len(orders) == limit or self._effort.deadline.expired:
                break
            for moved in self.block.neighbours(order):
                if len(orders) == limit:
                    break
                if moved.tobytes() not in listed:
                    listed.add(moved.tobytes())
                    orders.append(moved)
        return Ties(None, orders, self._best, self._worst, self.block.before, self._exact)

    def _rivals(self, item: int) -> Bools:
        """The wishes that put `item` above each item that it may pass."""
        before = self.block.before
        wishes = np.zeros_like(before)
        wishes[item] = ~(before[item] | before[:, item])
        wishes[item, item] = False
        return wishes

    def _grant(self, wishes: Bools) -> Ints | None:
        """An order that grants no fewer wishes than any optimum; `None` without a proof."""
        if self._effort.deadline.expired:
            self._exact = False
            return None
        scale = wishes.sum() + 1.0
        weights = _scaled(self.block, scale) + scale * covers(self.block.before) + wishes
        result = self._effort.solve(Relation(weights), start=self._seen[-1])
        # With real margins, an order a hair's breadth from a tie can win on wishes.
        tied = self.block.is_optimal(result.order)
        if tied:
            self._seen.append(result.order)
            best, worst = self.block.places_near(result.order)
            self._best, self._worst = np.minimum(self._best, best), np.maximum(self._worst, worst)
        self._exact &= tied and result.status == "optimal"
        return result.order if result.status == "optimal" else None


def _scaled(block: Block, scale: float) -> Floats:
    """The margins, so large that any true difference in cost outweighs `scale` wishes."""
    unit = 0 if block.slack.any() else cost_unit(block.margins[block.margins > 0])
    if unit and (block.margins.sum() / unit + len(block) ** 2) * scale < 2**52:
        return block.margins / unit * scale
    # An account that pays nothing here has only margins that every optimum obeys.
    paying = block.costs(np.arange(len(block)))[block.account, None]
    share = np.minimum(block.margins, 2 * paying) / np.where(paying > 0, paying, 1)
    return np.where(paying > 0, share * _REAL_COST / len(block.slack), scale * (block.margins > 0))

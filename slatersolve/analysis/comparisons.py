"""The record of a pair of items, and the records that a ranking overrules."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Floats, Ints
from slatersolve.relation import Relation
from slatersolve.result import plain_number


class Comparison(NamedTuple):
    """`winner` leads `loser`, by a weight of `support` to one of `opposition`."""

    winner: Any
    loser: Any
    support: float
    opposition: float

    @property
    def margin(self) -> float:
        return self.support - self.opposition

    def to_dict(self) -> dict[str, Any]:
        amounts = {"support": self.support, "opposition": self.opposition, "margin": self.margin}
        plain = {name: plain_number(amount) for name, amount in amounts.items()}
        return {"winner": self.winner, "loser": self.loser, **plain}


def weights_at(relation: Relation, tails: Ints, heads: Ints) -> Floats:
    if relation.is_sparse:
        return relation.arcs().weights_at(tails, heads, len(relation))
    return relation.matrix()[tails, heads]


def strongest(relation: Relation, margins: Arcs, limit: int | None = None) -> list[Comparison]:
    """The comparisons behind the given margins, largest first."""
    tails, heads, _ = margins.where(np.argsort(-margins.weights, kind="stable")[:limit])
    columns = (tails, heads, weights_at(relation, tails, heads), weights_at(relation, heads, tails))
    return [
        Comparison(relation.labels[winner], relation.labels[loser], support, opposition)
        for winner, loser, support, opposition in zip(*(c.tolist() for c in columns), strict=True)
    ]

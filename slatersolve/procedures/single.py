"""One procedure on one relation."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from slatersolve.arrays import Floats, Ints
from slatersolve.procedures.table import SCORING, check_procedure
from slatersolve.procedures.voting import best_first, sparse_votes, tossed
from slatersolve.relation import Relation, as_relation
from slatersolve.result import Result, plain_number
from slatersolve.solver.solve import solve


@dataclass(frozen=True, eq=False)
class Ranked:
    """A procedure's ranking, and its cost on the relation as it was given.

    `scores` maps labels, best first, to votes (`vote`, `vote-b`), to the probability of being
    the best (`coupling`), or to that of being the best of those left (`choice`). The SLATER
    procedures have the solver's `result` in their place; for `slater-b` it counts the arcs of the
    binary relation.
    """

    procedure: str
    ranking: list[Any]
    order: Ints = field(repr=False)
    cost: float
    scores: dict[Any, float] | None = None
    result: Result | None = field(default=None, repr=False)

    @property
    def status(self) -> str | None:
        """Whether `cost` is proven least. Only `slater` has a status."""
        return self.result.status if self.result and self.procedure == "slater" else None

    def to_dict(self) -> dict[str, Any]:
        """The fields that `slatersolve rank --json` prints for a procedure."""
        fields = {"ranking": list(self.ranking), "cost": plain_number(self.cost)}
        if self.result is None:
            return {**fields, "scores": self.scores}
        solved = self.result.to_dict()
        if self.procedure == "slater":
            return fields | {key: solved[key] for key in ("status", "lower_bound", "stopped")}
        binary = {f"binary_{key}": solved[key] for key in ("cost", "status")}
        return {**fields, **binary, "stopped": solved["stopped"]}


def rank(
    relation: Any,
    by: str = "slater",
    *,
    method: str = "auto",
    time_limit: float | None = 60,
    threads: int | None = None,
    seed: int = 0,
) -> Ranked:
    """Rank a relation (or anything that `solve` takes) by one of `PROCEDURES`.

    `seed` tosses the coin of `vote-b`; the other scoring procedures leave tied labels in their
    given order. The other keywords go to `solve`.

    >>> R = [[0, .9, .8, .1], [.1, 0, .9, .9], [.2, .1, 0, .9], [.9, .1, .1, 0]]
    >>> [rank(R, by).ranking for by in ("vote", "coupling", "choice", "slater")]
    [[1, 0, 2, 3], [0, 1, 3, 2], [0, 1, 2, 3], [0, 1, 2, 3]]
    """
    relation = as_relation(relation)
    check_procedure(by, len(relation))
    if by not in SCORING:
        solved = relation if by == "slater" else relation.binary()
        result = solve(solved, method, time_limit, threads, seed)
        cost = result.cost if by == "slater" else relation.cost_of_order(result.order)
        return Ranked(by, result.ranking, result.order, cost, result=result)
    orders, scores = _score(relation, by)
    order = (tossed(scores, seed) if by == "vote-b" else orders)[0]
    ranking = [relation.labels[item] for item in order]
    by_label = dict(zip(ranking, scores[0, order].tolist(), strict=True))
    return Ranked(by, ranking, order, relation.cost_of_order(order), by_label)


def _score(relation: Relation, by: str) -> tuple[Ints, Floats]:
    if relation.is_sparse and by in ("vote", "vote-b"):
        votes = sparse_votes(relation if by == "vote" else relation.binary())[None]
        return best_first(votes), votes
    return SCORING[by](relation.matrix()[None])

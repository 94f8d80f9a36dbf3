"""The minimum feedback arc set of a networkx graph."""

from __future__ import annotations

from typing import Any, NamedTuple

from slatersolve.errors import InputError
from slatersolve.result import Result
from slatersolve.solver.solve import solve


class FeedbackArcSet(NamedTuple):
    """`arcs` are the loops and the arcs that `result.ranking` contradicts.

    They weigh `result.cost`, loops aside, which is proven least if `result.status` is "optimal".
    """

    arcs: list[tuple[Any, ...]]
    result: Result


def feedback_arc_set(
    graph: Any,
    method: str = "auto",
    time_limit: float | None = 60,
    threads: int | None = None,
    seed: int = 0,
) -> FeedbackArcSet:
    """The arcs of least total `weight` whose removal leaves a directed graph without cycles.

    The arcs of a multigraph come with their keys. The other arguments are those of `solve`.

    >>> import networkx as nx
    >>> graph = nx.DiGraph([(1, 2), (2, 3), (3, 1), (2, 4), (4, 1)])
    >>> arcs, result = feedback_arc_set(graph)
    >>> arcs, result.status
    ([(1, 2)], 'optimal')
    """
    if not hasattr(graph, "is_multigraph"):
        raise InputError(f"feedback_arc_set takes a networkx graph, not {type(graph).__name__}")
    result = solve(graph, method, time_limit, threads, seed)
    place = {node: rank for rank, node in enumerate(result.ranking)}
    return FeedbackArcSet([arc for arc in graph.edges if place[arc[0]] >= place[arc[1]]], result)

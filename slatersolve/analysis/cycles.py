"""The strongest cycles of the majority graph. A cycle is as strong as its weakest margin."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from slatersolve.analysis.triads import triads_per_arc
from slatersolve.arcs import Arcs, positions
from slatersolve.arrays import Bools, Ints

_FIRST_LOOK = 1_000  # arcs


class Rings(NamedTuple):
    """Cycles as lists of indices, and whether there is no other."""

    cycles: list[list[int]]
    complete: bool


def strongest_rings(size: int, arcs: Arcs, limit: int) -> Rings:
    """All the cycles if there are at most `limit`, and otherwise a choice of the strongest.

    The very strongest are often long, so up to half of that choice goes to the strongest triads.
    For the rest, it takes the largest margins that are the weakest of some cycle, and the shortest
    such cycles of each in turn. `arcs` are the margins inside strong components.
    """
    if len(arcs.tails) < len(np.unique(arcs.tails)) + limit:  # more arcs mean more cycles
        cycles = list(islice(nx.simple_cycles(_digraph(arcs)), limit + 1))
        if len(cycles) <= limit:
            return Rings([_from_lowest(cycle) for cycle in cycles], True)
    arcs = arcs.where(np.lexsort((np.maximum(arcs.tails, arcs.heads), -arcs.weights)))
    links = islice(_closing(size, arcs, np.arange(len(arcs.tails)), 0, len(arcs.tails)), limit)
    turns = zip_longest(*(_shortest_through(size, arcs, link) for link in links))
    chosen = _strongest_triads(size, arcs, limit // 2)
    for cycle in (cycle for turn in turns for cycle in turn if cycle):
        if cycle not in chosen:
            chosen.append(cycle)
        if len(chosen) == limit:
            break
    return Rings(chosen, False)


def _strongest_triads(size: int, arcs: Arcs, limit: int) -> list[list[int]]:
    """`arcs` come strongest first, and only as many are looked at as it takes."""
    wanted = _FIRST_LOOK
    while True:
        top = arcs.where(slice(wanted))
        by_tail = np.argsort(top.tails, kind="stable")
        counts = triads_per_arc(size, top.where(by_tail))[positions(by_tail)]
        if counts.sum() >= 3 * limit or wanted >= len(arcs.tails):
            return list(islice(_triads_as_they_close(top.where(counts > 0)), limit))
        wanted *= 3


def _triads_as_they_close(arcs: Arcs) -> Iterator[list[int]]:
    graph = nx.DiGraph()
    for tail, head in zip(arcs.tails.tolist(), arcs.heads.tolist(), strict=True):
        graph.add_edge(tail, head)
        for third in sorted(graph.succ[head].keys() & graph.pred[tail].keys()):
            yield _from_lowest([tail, head, third])


def _closing(size: int, arcs: Arcs, kept: Ints, first: int, end: int) -> Iterator[int]:
    """The arcs from `first` to before `end` that close a cycle with earlier ones, by bisection."""
    kept = kept[kept < end]
    kept = kept[_on_a_cycle(size, arcs.where(kept))]
    if not len(kept) or kept[-1] < first:
        return
    if end - first == 1:
        yield first
        return
    middle = (first + end) // 2
    yield from _closing(size, arcs, kept, first, middle)
    yield from _closing(size, arcs, kept, middle, end)


def _on_a_cycle(size: int, arcs: Arcs) -> Bools:
    component = connected_components(_adjacency(size, arcs), connection="strong")[1]
    return np.asarray(component[arcs.tails] == component[arcs.heads])


def _shortest_through(size: int, arcs: Arcs, link: int) -> Iterator[list[int]]:
    """The shortest cycles in which no margin is weaker than `link`."""
    start, goal = int(arcs.heads[link]), int(arcs.tails[link])
    arcs = arcs.where(arcs.weights >= arcs.weights[link])
    adjacency = _adjacency(size, arcs)
    (out,), (back,) = dijkstra(adjacency, indices=[start]), dijkstra(adjacency.T, indices=[goal])
    direct = _digraph(arcs.where(out[arcs.tails] + 1 + back[arcs.heads] == out[goal]))
    return map(_from_lowest, nx.all_shortest_paths(direct, start, goal))


def _adjacency(size: int, arcs: Arcs) -> Any:
    ends = (arcs.tails.astype(np.int32), arcs.heads.astype(np.int32))
    return csr_array((np.ones(len(arcs.tails)), ends), shape=(size, size))


def _digraph(arcs: Arcs) -> Any:
    return nx.DiGraph(zip(arcs.tails.tolist(), arcs.heads.tolist(), strict=True))


def _from_lowest(cycle: list[int]) -> list[int]:
    start = cycle.index(min(cycle))
    return cycle[start:] + cycle[:start]

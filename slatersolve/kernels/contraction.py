"""Shrinking a sparse graph without changing its optimum, and putting the removed items back.

An item with no arc in goes first, and one with no arc out goes last. An item whose only arc in
weighs at least as much as all its arcs out can stand right after that arc's tail, so the two
merge; likewise with the directions swapped. Opposite arcs that merging makes cancel, at a cost.
"""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints
from slatersolve.kernels.jit import kernel, leaf

_MOST_PASSES = 50
_FIRST, _LAST, _AFTER, _BEFORE, _STAYS = range(5)


class _Graph(NamedTuple):
    """Each item has a linked list of arc ends: `2k` at arc k's tail and `2k + 1` at its head."""

    item_at: Ints  # by end
    following: Ints  # by end
    flows: Floats  # by arc: its weight, negative if it has turned round, and 0 if it is gone
    first: Ints
    last: Ints
    merged_into: Ints
    stale: Ints  # whether an item's arcs have changed since it was last looked at


@kernel
def contract(
    size: int, tails: Ints, heads: Ints, weights: Floats
) -> tuple[Ints, Ints, Floats, float, Ints]:
    """The remaining arcs (unsorted; weight 0 where gone), the cost paid, and the steps taken.

    A step is a row: the item removed, where it goes, and beside which item.
    """
    count = len(tails)
    item_at, following = np.full(2 * count, -1), np.full(2 * count, -1)
    first, last, flows = np.full(size, -1), np.full(size, -1), np.empty(count, np.float64)
    for end in range(2 * count):
        item = item_at[end] = heads[end >> 1] if end & 1 else tails[end >> 1]
        following[end], first[item], flows[end >> 1] = first[item], end, weights[end >> 1]
        if following[end] < 0:
            last[item] = end
    graph = _Graph(item_at, following, flows, first, last, np.full(size, -1), np.full(size, 1))

    steps, end_towards = np.empty((size, 3), np.int64), np.full(size, -1)
    taken, paid = 0, 0.0
    for turn in range(_MOST_PASSES + 1):
        looked = 0
        for offset in range(size):
            item = size - 1 - offset if turn & 1 else offset
            if not graph.stale[item]:
                continue
            looked, graph.stale[item] = looked + 1, 0
            paid += _add_up_parallel_arcs(graph, item, end_towards)
            if turn < _MOST_PASSES:  # the last pass only tidies up
                steps[taken, 0] = item
                steps[taken, 1], steps[taken, 2] = _remove_if_possible(graph, item)
                taken += steps[taken, 1] != _STAYS
        if not looked:
            break

    new_tails, new_heads = np.empty(count, np.int64), np.empty(count, np.int64)
    for arc in range(count):
        turned = flows[arc] < 0
        new_tails[arc] = _survivor(graph.merged_into, item_at[2 * arc + turned])
        new_heads[arc] = _survivor(graph.merged_into, item_at[2 * arc + 1 - turned])
        flows[arc] = abs(flows[arc])
    return new_tails, new_heads, flows, paid, steps[:taken]


@kernel
def expand(order: Ints, steps: Ints) -> Ints:
    """An order of all the items, from an order of those that `contract` left."""
    size = len(order) + len(steps)
    before, after = np.full(size + 1, size), np.full(size + 1, size)  # a ring through `size`
    for index in range(size):
        if index < len(order):
            item, place, anchor = order[index], _LAST, size
        else:
            step = steps[size - 1 - index]
            item, place, anchor = step[0], step[1], step[2] if step[2] >= 0 else size
        left = anchor if place in (_FIRST, _AFTER) else before[anchor]
        before[item], after[item] = left, after[left]
        before[after[left]] = item
        after[left] = item
    full, item = np.empty(size, np.int64), size
    for index in range(size):
        full[index] = item = after[item]
    return full


@leaf
def _add_up_parallel_arcs(graph: _Graph, item: int, end_towards: Ints) -> float:
    """Leave one arc to each neighbour; return the cost of cancelling. `end_towards` is scratch."""
    item_at, following, flows = graph.item_at, graph.following, graph.flows
    end, previous, paid = graph.first[item], -1, 0.0
    while end >= 0:
        if flows[end >> 1] != 0:
            neighbour = item_at[end ^ 1] = _survivor(graph.merged_into, item_at[end ^ 1])
            twin = end_towards[neighbour]
            if twin < 0:
                end_towards[neighbour] = end
            else:
                own, other = _outflow(flows, end), _outflow(flows, twin)
                paid += min(abs(own), abs(other)) if (own > 0) != (other > 0) else 0.0
                flows[twin >> 1], flows[end >> 1] = (own + other) * (1 - 2 * (twin & 1)), 0.0
                graph.stale[neighbour] = 1
        if flows[end >> 1] != 0:
            previous = end
        elif previous < 0:
            graph.first[item] = following[end]
        else:
            following[previous] = following[end]
        end = following[end]
    graph.last[item], end = previous, graph.first[item]
    while end >= 0:
        end_towards[item_at[end ^ 1]], end = -1, following[end]
    return paid


@leaf
def _remove_if_possible(graph: _Graph, item: int) -> tuple[int, int]:
    """Where the item goes, or `_STAYS`, and the item that it merges with, or -1."""
    arcs_in = arcs_out = end_in = end_out = 0
    weight_in = weight_out = 0.0
    end = graph.first[item]
    while end >= 0:
        flow = _outflow(graph.flows, end)
        if flow > 0:
            arcs_out, end_out, weight_out = arcs_out + 1, end, weight_out + flow
        elif flow < 0:
            arcs_in, end_in, weight_in = arcs_in + 1, end, weight_in - flow
        end = graph.following[end]

    if arcs_in == 0 or arcs_out == 0:
        end = graph.first[item]
        while end >= 0:
            if graph.flows[end >> 1] != 0:
                graph.flows[end >> 1], graph.stale[graph.item_at[end ^ 1]] = 0.0, 1
            end = graph.following[end]
        return _FIRST if arcs_in == 0 else _LAST, -1
    follows = arcs_in == 1 and weight_in >= weight_out
    if not (follows or (arcs_out == 1 and weight_out >= weight_in)):
        return _STAYS, -1
    end = end_in if follows else end_out
    anchor, graph.flows[end >> 1] = graph.item_at[end ^ 1], 0.0
    graph.following[graph.last[anchor]], graph.last[anchor] = graph.first[item], graph.last[item]
    graph.merged_into[item], graph.stale[anchor] = anchor, 1
    return _AFTER if follows else _BEFORE, anchor


@leaf
def _outflow(flows: Floats, end: int) -> float:
    flow: float = flows[end >> 1]
    return -flow if end & 1 else flow


@leaf
def _survivor(merged_into: Ints, item: int) -> int:
    while merged_into[item] >= 0:
        parent = merged_into[item]
        if merged_into[parent] >= 0:
            merged_into[item] = merged_into[parent]
        item = parent
    return item

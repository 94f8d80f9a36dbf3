"""Shrinking a sparse graph without changing its optimum, and putting the removed items back.

An item with no arc in goes first, and one with no arc out goes last. An item whose only arc in
weighs at least as much as all its arcs out can stand right after that arc's tail, so the two
merge; likewise with the directions swapped. Opposite arcs that merging makes cancel, at a cost.
"""

import numpy as np

from slatersolve.arrays import Floats, Ints
from slatersolve.kernels.jit import kernel, leaf

_MOST_PASSES = 50
_FIRST, _LAST, _AFTER, _BEFORE = range(4)


@kernel
def contract(
    size: int, tails: Ints, heads: Ints, weights: Floats
) -> tuple[Ints, Ints, Floats, float, Ints]:
    """The remaining arcs (unsorted; weight 0 where gone), the cost paid, and the steps taken.

    A step is a row: the item removed, where it goes, and beside which item.
    """
    count = len(tails)
    ends, flows = np.empty(2 * count, np.int64), np.empty(count, np.float64)
    # Each item has a linked list of arc ends: 2k at arc k's tail and 2k + 1 at its head.
    first, last, following = np.full(size, -1), np.full(size, -1), np.full(2 * count, -1)
    for arc in range(count):
        ends[2 * arc], ends[2 * arc + 1], flows[arc] = tails[arc], heads[arc], weights[arc]
        for end in range(2 * arc, 2 * arc + 2):
            following[end], first[ends[end]] = first[ends[end]], end
            if following[end] < 0:
                last[ends[end]] = end
    merged_into, end_towards, stale = np.full(size, -1), np.full(size, -1), np.full(size, 1)
    steps, taken, paid = np.empty((size, 3), np.int64), 0, 0.0

    for turn in range(_MOST_PASSES + 1):
        taken_before = taken
        for offset in range(size):
            item = size - 1 - offset if turn & 1 else offset
            if not stale[item]:
                continue
            stale[item] = 0

            end, previous = first[item], -1
            while end >= 0:  # add up the arcs to each neighbour, and unlink the dead ones
                twin = -1
                if flows[end >> 1] != 0:
                    ends[end], ends[end ^ 1] = item, _survivor(merged_into, ends[end ^ 1])
                    twin = end_towards[ends[end ^ 1]]
                if twin >= 0:
                    own, other = _outflow(flows, end), _outflow(flows, twin)
                    paid += min(abs(own), abs(other)) if (own > 0) != (other > 0) else 0.0
                    flows[twin >> 1], flows[end >> 1] = (own + other) * (1 - 2 * (twin & 1)), 0.0
                    stale[ends[end ^ 1]] = 1
                if flows[end >> 1] != 0:
                    end_towards[ends[end ^ 1]], previous = end, end
                elif previous < 0:
                    first[item] = following[end]
                else:
                    following[previous] = following[end]
                end = following[end]
            last[item] = previous

            arcs_in = arcs_out = end_in = end_out = 0
            weight_in = weight_out = 0.0
            end = first[item]
            while end >= 0:
                end_towards[ends[end ^ 1]], flow = -1, _outflow(flows, end)
                if flow > 0:
                    arcs_out, end_out, weight_out = arcs_out + 1, end, weight_out + flow
                elif flow < 0:
                    arcs_in, end_in, weight_in = arcs_in + 1, end, weight_in - flow
                end = following[end]

            if turn == _MOST_PASSES:  # the last pass only tidies up
                continue
            if arcs_in == 0 or arcs_out == 0:
                place, anchor, end = _FIRST if arcs_in == 0 else _LAST, -1, first[item]
                while end >= 0:
                    flows[end >> 1], stale[ends[end ^ 1]] = 0.0, 1
                    end = following[end]
            elif (arcs_in == 1 and weight_in >= weight_out) or (
                arcs_out == 1 and weight_out >= weight_in
            ):
                place = _AFTER if arcs_in == 1 and weight_in >= weight_out else _BEFORE
                end = end_in if place == _AFTER else end_out
                anchor, flows[end >> 1] = ends[end ^ 1], 0.0
                following[last[anchor]], last[anchor] = first[item], last[item]
                merged_into[item], stale[anchor] = anchor, 1
            else:
                continue
            stale[item] = 0
            steps[taken, 0], steps[taken, 1], steps[taken, 2] = item, place, anchor
            taken += 1
        if taken == taken_before and not _any(stale):
            break

    new_tails, new_heads = np.empty(count, np.int64), np.empty(count, np.int64)
    for arc in range(count):
        turned = flows[arc] < 0
        new_tails[arc] = _survivor(merged_into, ends[2 * arc + turned])
        new_heads[arc] = _survivor(merged_into, ends[2 * arc + 1 - turned])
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
            item, place, anchor = (
                steps[size - 1 - index, 0],
                steps[size - 1 - index, 1],
                steps[size - 1 - index, 2],
            )
        if place in (_FIRST, _LAST):
            anchor = size
        left = anchor if place in (_FIRST, _AFTER) else before[anchor]
        before[item], after[item] = left, after[left]
        before[after[left]] = item
        after[left] = item
    full, item = np.empty(size, np.int64), size
    for index in range(size):
        full[index] = item = after[item]
    return full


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


@leaf
def _any(flags: Ints) -> bool:
    total = 0
    for flag in flags:
        total += flag
    return total > 0

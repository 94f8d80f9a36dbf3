"""A quick bound for large components: cycles packed greedily into their margins.

Items are numbered by a good order, and each cycle has exactly one arc against that order.
"""

import numpy as np

from slatersolve.arrays import Ints, Ints32
from slatersolve.kernels.jit import kernel, unsigned


@kernel
def pack_triangles(leads: Ints32, first_span: int, last_span: int) -> int:
    """Take triangles out of `leads`, in place, and return the sum of their weights.

    Their backward arcs join items from `first_span` to `last_span` apart.
    """
    size, packed = len(leads), 0
    for upper in range(size):
        from_upper = leads[upper]
        for lower in range(upper + first_span, min(size, upper + last_span + 1)):
            left, from_lower = -from_upper[lower], leads[lower]
            if left <= 0:
                continue
            span = lower - upper
            middle = upper + 1 + (upper * 7919 + lower * 104729) % (span - 1)
            for _ in range(span - 1):
                taken = min(min(from_upper[unsigned(middle)], -from_lower[unsigned(middle)]), left)
                if taken > 0:
                    from_upper[middle] -= taken
                    from_lower[middle] += taken
                    leads[middle, upper] += taken
                    leads[middle, lower] -= taken
                    packed, left = packed + taken, left - taken
                    if left == 0:
                        break
                middle = middle + 1 if middle + 1 < lower else upper + 1
            from_upper[lower], from_lower[upper] = -left, left
    return packed


@kernel
def pack_paths(
    ends: Ints, starts: Ints, arcs_at: Ints, beyond: Ints32, left: Ints, returns: Ints, reach: int
) -> int:
    """Close each of the backward arcs `returns` by forward paths; return the weight taken.

    `ends[0]` and `ends[1]` are the arcs' tails and heads, and `left` their unused weight. Row 0 of
    `starts` and `arcs_at` lists the forward arcs out of each item, and row 1 those into it,
    shortest first; `beyond` has their other ends. The search runs from both ends, and gives up
    after `reach` items.
    """
    size = starts.shape[1] - 1
    met_in, arrived_by = np.full((2, size), -1), np.full((2, size), -1)
    queue, bounds = np.full((2, size), 0), np.full((2, 2), 0)  # each side's next and last in queue
    packed = search = 0
    for back in returns:
        top, bottom = ends[1, back], ends[0, back]
        while left[back] > 0:
            search, meeting = search + 1, -1
            for side in range(2):
                root = queue[side, 0] = bottom if side else top
                met_in[side, root], arrived_by[side, root] = search, -1
                bounds[side, 0], bounds[side, 1] = 0, 1
            while meeting < 0 and bounds[0, 1] + bounds[1, 1] < reach:
                side = 1 if bounds[1, 1] < bounds[0, 1] else 0
                if bounds[side, 0] == bounds[side, 1]:
                    break
                item = queue[side, bounds[side, 0]]
                bounds[side, 0] += 1
                for slot in range(starts[side, item], starts[side, item + 1]):
                    arc, other = arcs_at[side, slot], beyond[side, slot]
                    if not top <= other <= bottom:
                        break
                    if met_in[side, other] != search and left[arc] > 0:
                        met_in[side, other], arrived_by[side, other] = search, arc
                        queue[side, bounds[side, 1]] = other
                        bounds[side, 1] += 1
                        meeting = other if met_in[1 - side, other] == search else meeting
            if meeting < 0:
                break
            taken = left[back]
            for taking in range(2):  # first find the narrowest arc, then take that much from all
                for side in range(2):
                    arc = arrived_by[side, meeting]
                    while arc >= 0:
                        taken = taken if taking else min(taken, left[arc])
                        left[arc] -= taking * taken
                        arc = arrived_by[side, ends[side, arc]]
            left[back] -= taken
            packed += taken
    return packed

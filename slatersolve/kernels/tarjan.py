"""Tarjan's strong components. It runs compiled or as it stands, so it does not import numba."""

import numpy as np

from slatersolve.arrays import Ints


def label_components(starts: Ints, heads: Ints, roots: Ints) -> Ints:
    """Number the components so that arcs never run from a higher number to a lower one.

    The arcs of item `i` lead to `heads[starts[i]:starts[i + 1]]`. Where the arcs leave a choice,
    items that come early in `roots` get high numbers.
    """
    size = len(roots)
    component = np.full(size, -1)
    visited_at = np.full(size, -1)
    earliest_reached = np.full(size, -1)
    next_arc = starts.copy()
    path, unassigned = np.full(size, -1), np.full(size, -1)
    visits = waiting = found = 0
    for root in roots:
        if visited_at[root] >= 0:
            continue
        path[0], depth = root, 0
        while depth >= 0:
            item = path[depth]
            if visited_at[item] < 0:
                visited_at[item] = earliest_reached[item] = visits
                unassigned[waiting] = item
                visits += 1
                waiting += 1
            arc, end = next_arc[item], starts[item + 1]
            while arc < end and visited_at[heads[arc]] >= 0:
                if component[heads[arc]] < 0:
                    earliest_reached[item] = min(
                        earliest_reached[item], earliest_reached[heads[arc]]
                    )
                arc += 1
            next_arc[item] = arc
            if arc < end:
                depth += 1
                path[depth] = heads[arc]
                continue
            depth -= 1
            if earliest_reached[item] == visited_at[item]:
                while component[item] < 0:
                    waiting -= 1
                    component[unassigned[waiting]] = found
                found += 1
    for item in range(size):
        component[item] = found - 1 - component[item]
    return component

"""Tarjan's strong components. It runs compiled or as it stands, so it does not import numba."""

from typing import TypeAlias

from slatersolve.arrays import Ints

Indices: TypeAlias = Ints | list[int]  # uncompiled, lists are much the faster


def label_components(starts: Indices, heads: Indices, roots: Indices, component: Indices) -> None:
    """Replace the -1s in `component` by numbers, so that no arc runs to a lower number.

    The arcs of item `i` lead to `heads[starts[i]:starts[i + 1]]`. Where the arcs leave a choice,
    items that come early in `roots` get high numbers.
    """
    size = len(roots)
    visited_at, earliest_reached, next_arc = [-1] * size, [0] * size, [0] * size
    path, unassigned = [0] * size, [0] * size
    visits = waiting = found = 0
    for root in roots:
        if visited_at[root] >= 0:
            continue
        path[0], depth = root, 0
        while depth >= 0:
            item = path[depth]
            if visited_at[item] < 0:
                visited_at[item] = earliest_reached[item] = visits
                unassigned[waiting], next_arc[item] = item, starts[item]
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

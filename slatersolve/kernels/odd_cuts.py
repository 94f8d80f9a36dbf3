"""Cuts that no cycle gives: half the sum of some rows, rounded up. Möbius ladders are among them.

Two fractional variables of a nearly tight row are joined by a link, whose length is the row's slack
plus the cost of rounding its other variables. A closed walk of odd parity and length under 1 names
the rows to add up. The search is a heuristic; the cut is valid for whatever rows it names.
"""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints, Unsigned32
from slatersolve.kernels.heap import pop, push
from slatersolve.kernels.jit import inner, leaf, signed
from slatersolve.kernels.model import Rows
from slatersolve.kernels.pool import Pool, add_row

_LEAST_FRACTION = 0.05
_MOST_FRACTIONAL = 6  # variables in a row that makes links
_LONGEST_WALK, _LONGEST_LINK = 0.8, 0.48
_LINK_TOLL = 0.04  # favours cuts of few rows, which are cheap to sweep
_MOST_USES = 2  # a variable in this many of a round's cuts starts no more
_MOST_LITERALS = 400
_MOST_WORK = 100_000_000


class _Links(NamedTuple):
    """A linked list for each variable. `ends` holds twice the other variable, plus the parity."""

    first: Ints
    following: Ints
    ends: Ints
    rows: Ints
    lengths: Floats


class _Search(NamedTuple):
    """Dijkstra's tables. A node is twice a variable, plus the parity of the walk to it."""

    source: Ints
    came_from: Ints
    by_row: Ints
    distance: Floats
    keys: Floats
    queue: Ints


@inner
def add_odd_cuts(truth: Floats, pool: Pool, turn: int) -> int:
    """Add violated cuts, at most one from each fractional variable, and return the work done."""
    nodes, variables, room = len(truth), len(truth) // 2, min(6 * pool.used[0], 2_000_000)
    links = _Links(
        np.full(variables, -1),
        np.empty(room, np.int64),
        np.empty(room, np.int64),
        np.empty(room, np.int64),
        np.empty(room, np.float64),
    )
    search = _Search(
        np.full(nodes, -1),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.float64),
        np.empty(2 * room + 1, np.float64),
        np.empty(2 * room + 1, np.int64),
    )
    uses, net = np.full(variables, 0), np.full(variables, 0)
    chosen, cut = np.empty(_MOST_LITERALS, np.int64), np.empty(_MOST_LITERALS, np.uint32)
    _link(pool.rows, pool.used[0], truth, links, cut)
    size = signed(pool.rows.starts[pool.used[0]]) + variables
    work = 0
    for offset in range(variables):
        variable = (offset * 1000003 + turn * 7919) % variables
        if links.first[variable] < 0 or uses[variable] >= _MOST_USES:
            continue
        if work > min(12 * size, _MOST_WORK):
            break
        meeting, effort = _shortest_odd_walk(links, search, 2 * variable)
        count = 0
        for parity in range(2 * (meeting >= 0)):
            node = meeting ^ parity
            while node != 2 * variable and count < len(chosen):
                chosen[count], count = search.by_row[node], count + 1
                uses[node >> 1] += 1
                node = search.came_from[node]
        length, need = halved_sum(pool.rows, chosen[:count], truth, net, cut)
        held, work = 0.0, work + effort + 100 * count
        for slot in range(length):
            held += truth[cut[slot]]
        if held < need - (1 - _LONGEST_WALK) / 2:
            add_row(pool, cut, length, need)
    return work + 15 * size


@leaf
def halved_sum(
    rows: Rows, chosen: Ints, truth: Floats, net: Ints, cut: Unsigned32
) -> tuple[int, int]:
    """Write half the sum of the chosen rows to `cut`; return its length and need.

    `net` is scratch space, zero before and after. A cut too long for `cut` has no need.
    """
    need = 0
    for row in chosen:
        need += rows.needs[row]
        for slot in range(rows.starts[row], rows.starts[row + 1]):
            literal = signed(rows.literals[slot])
            sign = 1 - 2 * (literal & 1)
            need -= net[literal >> 1] * sign < 0  # a literal and its opposite add up to 1
            net[literal >> 1] += sign
    length = 0
    for row in chosen:
        for slot in range(rows.starts[row], rows.starts[row + 1]):
            variable = signed(rows.literals[slot]) >> 1
            literal, times = 2 * variable + (net[variable] < 0), abs(net[variable])
            net[variable] = 0
            if times & 1 and truth[literal] > 0.5:  # subtract "literal <= 1"
                times, need = times - 1, need - 1
            for _ in range((times + 1) // 2):
                cut[min(length, len(cut) - 1)] = literal
                length += 1
    if length > len(cut):
        return 0, 0
    return length, (need + 1) // 2


@leaf
def _shortest_odd_walk(links: _Links, search: _Search, source: int) -> tuple[int, int]:
    """The node where the walk meets its mirror image, or -1, and the work done."""
    searched_from, came_from, by_row, distance, keys, queue = search
    meeting, shortest, work = -1, _LONGEST_WALK, 0
    searched_from[source], distance[source] = source, 0.0
    queued = push(keys, queue, signed(0), 0.0, source)
    while queued and 2 * keys[0] < shortest:
        reached, node = keys[0], queue[0]
        queued, work = pop(keys, queue, queued), work + 40
        link = links.first[node >> 1] if reached <= distance[node] else -1
        while link >= 0:
            end, further = links.ends[link] ^ (node & 1), reached + links.lengths[link]
            if further < shortest and (searched_from[end] != source or further < distance[end]):
                searched_from[end], distance[end] = source, further
                came_from[end], by_row[end] = node, links.rows[link]
                queued = push(keys, queue, queued, further, end)
                if searched_from[end ^ 1] == source and further + distance[end ^ 1] < shortest:
                    meeting, shortest = end, further + distance[end ^ 1]
            link, work = links.following[link], work + 12
    return meeting, work


@leaf
def _link(rows: Rows, count: int, truth: Floats, links: _Links, fractional: Unsigned32) -> None:
    made = 0
    for row in range(count):
        held = rounding = 0.0
        parity, found = signed(rows.needs[row]), 0
        for slot in range(rows.starts[row], rows.starts[row + 1]):
            literal = rows.literals[slot]
            share = truth[literal]
            held, rounding = held + share, rounding + min(share, 1 - share)
            parity += (share > 0.5) | ((share == 0.5) & (literal & 1 == 0))
            fractional[min(found, _MOST_FRACTIONAL)] = literal
            found += min(share, 1 - share) > _LEAST_FRACTION
        whole_row = max(0.0, held - rows.needs[row]) + rounding + _LINK_TOLL
        for one in fractional[: found * (found <= _MOST_FRACTIONAL)]:
            for other in fractional[:found]:
                length = whole_row - 1 + abs(truth[one] - 0.5) + abs(truth[other] - 0.5)
                if one >> 1 != other >> 1 and length < _LONGEST_LINK and made < len(links.ends):
                    links.following[made], links.first[one >> 1] = links.first[one >> 1], made
                    links.ends[made] = 2 * (other >> 1) + (parity & 1)
                    links.rows[made], links.lengths[made] = row, length
                    made += 1

"""Cuts that no cycle gives: half the sum of some rows, rounded up. Möbius ladders are among them.

Two fractional variables of a nearly tight row are joined by a link, whose length is the row's slack
plus the cost of rounding its other variables. A closed walk of odd parity and length under 1 names
the rows to add up. The search is a heuristic; the cut is valid for whatever rows it names.
"""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints, Unsigned32
from slatersolve.kernels.heap import pop, push
from slatersolve.kernels.jit import inner, leaf
from slatersolve.kernels.model import Rows
from slatersolve.kernels.pool import Pool, add_row

_MOST_FRACTIONAL = 6  # in a row that makes links
_LONGEST_CUT = 400


class _Links(NamedTuple):
    """A linked list for each variable. `ends` holds twice the other variable, plus the parity."""

    first: Ints
    following: Ints
    ends: Ints
    rows: Ints
    lengths: Floats


@inner
def add_odd_cuts(truth: Floats, pool: Pool, turn: int, budget: int, T: Floats) -> int:
    """Add violated cuts, at most one from each fractional variable, and return the work done."""
    variables = len(truth) // 2
    longest = T[9]
    links = _links(pool.rows, pool.count[0], truth, longest, T)
    searched_from, arrived_by = np.full(2 * variables, -1), np.empty(2 * variables, np.int64)
    came_from, distance = np.empty(2 * variables, np.int64), np.empty(2 * variables, np.float64)
    keys, values = np.empty(2 * len(links.ends) + 1, np.float64), np.empty(2 * len(links.ends) + 1, np.int64)
    uses, net = np.full(variables, 0), np.full(variables, 0)
    chosen, cut = np.empty(_LONGEST_CUT, np.int64), np.empty(_LONGEST_CUT, np.uint32)
    work = 4 * np.int64(pool.rows.starts[pool.count[0]]) + variables
    budget += work
    for offset in range(variables):
        variable = (offset * 1000003 + turn * 7919) % variables
        if links.first[variable] < 0 or uses[variable] >= T[12]:
            continue
        if work > budget:
            break
        # The walk and its mirror image meet half-way, in the two parities of one variable.
        source, meeting, shortest = 2 * variable, -1, longest
        searched_from[source], distance[source] = source, 0.0
        queued = push(keys, values, np.int64(0), 0.0, source)
        while queued and 2 * keys[0] < shortest:
            reached, node = keys[0], values[0]
            queued = pop(keys, values, queued)
            link = links.first[node >> 1] if reached <= distance[node] else -1
            work += 8
            while link >= 0:
                end, further = links.ends[link] ^ (node & 1), reached + links.lengths[link]
                if further < shortest and (searched_from[end] != source or further < distance[end]):
                    searched_from[end], distance[end] = source, further
                    arrived_by[end], came_from[end] = link, node
                    queued = push(keys, values, queued, further, end)
                    if searched_from[end ^ 1] == source and further + distance[end ^ 1] < shortest:
                        meeting, shortest = end, further + distance[end ^ 1]
                link = links.following[link]
                work += 3
        if meeting < 0:
            continue
        count = 0
        for parity in range(2):
            node = meeting ^ parity
            while node != source and count < _LONGEST_CUT:
                chosen[count], count = links.rows[arrived_by[node]], count + 1
                uses[node >> 1] += 1
                node = came_from[node]
        length, need = halved_sum(pool.rows, chosen[:count], truth, net, cut)
        held = 0.0
        for slot in range(length):
            held += truth[cut[slot]]
        if held < need - (1 - longest) / 2:
            add_row(pool, cut, length, need)
    return work


@leaf
def halved_sum(rows: Rows, chosen: Ints, truth: Floats, net: Ints, cut: Unsigned32) -> tuple[int, int]:
    """Write half the sum of the chosen rows to `cut`; return its length and need.

    `net` is scratch space, zero before and after. A cut too long for `cut` has no need.
    """
    need = 0
    for row in chosen:
        need += rows.needs[row]
        for slot in range(rows.starts[row], rows.starts[row + 1]):
            literal = np.int64(rows.literals[slot])
            sign = 1 - 2 * (literal & 1)
            need -= net[literal >> 1] * sign < 0  # a literal and its opposite add up to 1
            net[literal >> 1] += sign
    length = 0
    for row in chosen:
        for slot in range(rows.starts[row], rows.starts[row + 1]):
            variable = np.int64(rows.literals[slot]) >> 1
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


@inner
def _links(rows: Rows, count: int, truth: Floats, longest: float, T: Floats) -> _Links:
    room = 6 * count
    first, following, ends = np.full(len(truth) // 2, -1), np.empty(room, np.int64), np.empty(room, np.int64)
    link_rows, lengths = np.empty(room, np.int64), np.empty(room, np.float64)
    fractional, roundings = np.empty(_MOST_FRACTIONAL, np.int64), np.empty(_MOST_FRACTIONAL, np.float64)
    made = 0
    for row in range(count):
        held = rounding = 0.0
        parity, found = np.int64(rows.needs[row]), 0
        for slot in range(rows.starts[row], rows.starts[row + 1]):
            literal = rows.literals[slot]
            held += truth[literal]
            parity += truth[literal] > 0.5 or (truth[literal] == 0.5 and literal & 1 == 0)
            distance = min(truth[literal], 1 - truth[literal])
            rounding += distance
            if distance > T[10]:
                if found < _MOST_FRACTIONAL:
                    fractional[found], roundings[found] = np.int64(literal) >> 1, distance
                found += 1
        if found > _MOST_FRACTIONAL:
            continue
        base = max(0.0, held - rows.needs[row]) + rounding + T[11]
        for one in range(found):
            for other in range(found):
                length = base - roundings[one] - roundings[other]
                if fractional[one] != fractional[other] and length < longest * T[13] and made < room:
                    following[made], first[fractional[one]] = first[fractional[one]], made
                    ends[made], link_rows[made] = 2 * fractional[other] + (parity & 1), row
                    lengths[made] = length
                    made += 1
    return _Links(first, following, ends[:made], link_rows, lengths)

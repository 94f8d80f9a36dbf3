"""Dynamic programming over subsets: `least[S]` is the least cost of ordering the items of S.

Whichever item of S comes last pays its margins over the rest of S. That price is read from two
small tables, one for each half of the bits, so `least` is the only array of 2**size entries.
"""

from typing import TYPE_CHECKING

import numpy as np

from slatersolve.arrays import Bools, Floats, Ints
from slatersolve.kernels.jit import inner, kernel

if TYPE_CHECKING:

    def trailing_zeros(bits: int) -> int: ...

else:
    from numba.cpython.unsafe.numbers import trailing_zeros


@kernel
def fill_prices(margins: Floats, size: int, prices: Floats) -> None:
    """Set `prices[half, bits, item]` to the item's margins over those items of that half."""
    low = size // 2
    for half in range(2):
        for item in range(size):
            prices[half, 0, item] = 0.0
        for bits in range(1, 1 << (size - low if half else low)):
            other, rest = trailing_zeros(bits) + half * low, bits & (bits - 1)
            for item in range(size):
                prices[half, bits, item] = prices[half, rest, item] + margins[item, other]


@kernel
def fill_least(prices: Floats, size: int, least: Floats, start: int, stop: int) -> None:
    """Compute `least[start:stop]`, given the entries before them."""
    low = size // 2
    for subset in range(start, stop):
        low_bits, high_bits = np.uint64(subset & ((1 << low) - 1)), np.uint64(subset >> low)
        best, untried = (np.inf if subset else 0.0), subset
        while untried:
            last = np.uint64(trailing_zeros(untried))  # unsigned indices skip a sign test
            price = prices[0, low_bits, last] + prices[1, high_bits, last]
            best = min(best, least[np.uint64(subset ^ (untried & -untried))] + price)
            untried &= untried - 1
        least[subset] = best


@kernel
def trace_order(prices: Floats, size: int, least: Floats, order: Ints) -> None:
    """Write an order that costs `least[-1]`. Among equals, the highest item goes last."""
    low = size // 2
    subset = (1 << size) - 1
    for place in range(size - 1, -1, -1):
        best = np.inf
        for last in range(size):
            if subset >> last & 1:
                price = prices[0, subset & ((1 << low) - 1), last] + prices[1, subset >> low, last]
                if least[subset ^ (1 << last)] + price <= best:
                    best, order[place] = least[subset ^ (1 << last)] + price, last
        subset ^= 1 << int(order[place])


@inner
def _fill_reach(weights: Floats, reach: Ints) -> None:
    """Set the bits of `reach[a]` for a itself and for each item on a path of margins from it."""
    size = len(weights)
    for a in range(size):
        bits = 1 << a
        for b in range(size):
            bits |= int(weights[a, b] > weights[b, a]) << b
        reach[a] = bits
    for via in range(size):
        for a in range(size):
            reach[a] |= reach[via] & -(reach[a] >> via & 1)


@inner
def _take_top_component(reach: Ints, unplaced: int, members: Ints) -> int:
    """List a strong component that no other unplaced item reaches, and return its size."""
    top = trailing_zeros(unplaced)
    for item in range(len(reach)):
        if unplaced >> item & 1 and reach[item] >> top & 1:
            top = item  # whatever reaches this item reaches all the earlier choices too
    count = 0
    for item in range(len(reach)):
        if reach[item] == reach[top]:
            members[count] = item
            count += 1
    return count


@kernel
def order_stack(stack: Floats, orders: Ints, leaders: Ints, bounds: Floats) -> None:
    """Solve each relation one strong component at a time, so that none drowns out a lighter one.

    `leaders[k, place]` is the place at which that place's component starts, and
    `bounds[k, leader]` is the component's least cost in margins.
    """
    size = stack.shape[1]
    margins, least = np.empty((size, size)), np.empty(1 << size)
    prices = np.empty((2, 1 << (size - size // 2), size))
    reach, members = np.empty(size, np.int64), np.empty(size, np.int64)
    inside = np.empty(size, np.int64)
    for k in range(len(stack)):
        _fill_reach(stack[k], reach)
        unplaced, leader = (1 << size) - 1, 0
        while unplaced:
            count = _take_top_component(reach, unplaced, members)
            inside[0] = 0
            if count > 1:
                for a in range(count):
                    for b in range(count):
                        lead = stack[k, members[a], members[b]] - stack[k, members[b], members[a]]
                        margins[a, b] = lead if lead > 0 else 0.0
                fill_prices(margins, count, prices)
                fill_least(prices, count, least, np.int64(0).item(), 1 << count)
                trace_order(prices, count, least, inside)
                bounds[k, leader] = least[(1 << count) - 1]
            for place in range(count):
                orders[k, leader + place], leaders[k, leader + place] = (
                    members[inside[place]],
                    leader,
                )
                unplaced ^= 1 << members[inside[place]]
            leader += count


@kernel
def measure_stack(
    stack: Floats, orders: Ints, leaders: Ints, totals: Floats, avoidable: Floats, whole: Bools
) -> None:
    """Recompute from the weights what the orders cost.

    `totals[k]` gains the cost and the unavoidable cost. By leader, `avoidable` gains the margins
    contradicted, and `whole` is cleared unless the margins are whole and sum to under 2**53.
    """
    size = stack.shape[1]
    for k in range(len(stack)):
        weight = 0.0
        for upper in range(size):
            a, leader = orders[k, upper], leaders[k, upper]
            weight = 0.0 if leader == upper else weight
            for lower in range(upper + 1, size):
                agreed, opposed = stack[k, a, orders[k, lower]], stack[k, orders[k, lower], a]
                totals[k, 0] += opposed
                totals[k, 1] += min(agreed, opposed)
                avoidable[k, leader] += max(opposed - agreed, 0.0)
                if leaders[k, lower] == leader:
                    margin = abs(opposed - agreed)
                    weight += margin
                    whole[k, leader] &= margin == np.floor(margin) and weight < 2.0**53

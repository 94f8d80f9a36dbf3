"""What a component's tree of cycle multipliers proves.

No ranking obeys every step of a cycle. So with a multiplier `y >= 0` on each cycle, and `Y[a, b]`
their sum over the cycles that step from a to b, every ranking costs at least

    sum over pairs of min(M[b, a] + Y[a, b], M[a, b] + Y[b, a]) - sum of (length - 1) * y

where M holds the margins, and a pair that is already decided has no choice in the `min`.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Bools, Floats, Ints
from slatersolve.certificate.arrays import unpacked, unpacked_indices

_FULL_TABLE_ITEMS = 128


class _Pairs:
    """A slot for each direction of each pair that has a margin or lies on a cycle.

    Slots `s` and `s ^ 1` are the two directions of one pair. The last two stand for all others.
    """

    def __init__(self, size: int, steps: Iterable[tuple[Ints, Ints]]) -> None:
        self._size = size
        if size <= _FULL_TABLE_ITEMS:
            steps = [np.triu_indices(size, 1)]
        self._keys = np.unique(np.concatenate([[size * size], *(self._key(*s) for s in steps)]))
        self.slots = 2 * len(self._keys)
        self._table = self._search(*np.indices((size, size))) if size <= _FULL_TABLE_ITEMS else None

    def slot(self, uppers: Ints, lowers: Ints) -> Ints:
        if self._table is None:
            return self._search(uppers, lowers)
        slots: Ints = self._table.take(uppers * self._size + lowers)
        return slots

    def _search(self, uppers: Ints, lowers: Ints) -> Ints:
        keys = self._key(uppers, lowers)
        found = np.searchsorted(self._keys, keys)
        pair = np.where(self._keys[found] == keys, found, len(self._keys) - 1)
        slots: Ints = 2 * pair + (uppers > lowers)
        return slots

    def _key(self, uppers: Ints, lowers: Ints) -> Ints:
        keys: Ints = np.minimum(uppers, lowers) * self._size + np.maximum(uppers, lowers)
        return keys


class _Decisions:
    """A transitively closed set of `(upper, lower)` pairs, which can be wound back."""

    def __init__(self) -> None:
        self.pairs: list[tuple[int, int]] = []
        self._above: defaultdict[int, set[int]] = defaultdict(set)
        self._below: defaultdict[int, set[int]] = defaultdict(set)

    def add(self, a: int, b: int) -> bool:
        """Put a above b. False if no ranking is left."""
        if a in self._below[b]:
            return False
        lowers = self._below[b] | {b}
        for upper in self._above[a] | {a}:
            for lower in lowers - self._below[upper]:
                self._below[upper].add(lower)
                self._above[lower].add(upper)
                self.pairs.append((upper, lower))
        return True

    def rewind(self, count: int) -> None:
        while len(self.pairs) > count:
            upper, lower = self.pairs.pop()
            self._below[upper].remove(lower)
            self._above[lower].remove(upper)


def tree_bound(size: int, margins: Arcs, constraints: Arcs, stored: dict[str, Any]) -> Fraction:
    """The least bound of any leaf. Raises `ValueError` if the tree is not whole."""
    lengths = unpacked_indices(stored["cycle_lengths"], 2**31)
    items, multipliers = unpacked_indices(stored["cycles"], size), unpacked(stored["multipliers"])
    if lengths.min(initial=2) < 2 or (len(lengths), lengths.sum()) != (
        len(multipliers),
        len(items),
    ):
        raise ValueError("the cycles do not match their lengths and multipliers")
    pairs = _Pairs(size, _all_steps(margins, lengths, items))
    prices = np.zeros(pairs.slots)  # what it costs to take each direction
    prices[pairs.slot(margins.heads, margins.tails)] = margins.weights

    decisions, bounds, cycle, item = _Decisions(), [], 0, 0
    given = list(zip(constraints.tails.tolist(), constraints.heads.tolist(), strict=True))
    # A case waits with its parent's decisions: how many, and the slots they bar (None if empty).
    cases: list[tuple[int, Bools | None, list[tuple[int, int]]]]
    cases = [(0, np.zeros(pairs.slots, np.bool_), given)]
    for node in stored["tree"]:
        if not cases:
            raise ValueError("the tree goes on after its last case")
        count, barred, choices = cases.pop()
        decisions.rewind(count)
        if barred is not None and all(decisions.add(*choice) for choice in choices):
            uppers, lowers = np.array(decisions.pairs[count:], np.int64).reshape(-1, 2).T
            barred = barred.copy()
            barred[pairs.slot(lowers, uppers)], barred[-2:] = True, False
        else:
            barred = None
        if isinstance(node, list):
            a, b = node
            if not (type(a) is type(b) is int and 0 <= min(a, b) < max(a, b) < size):
                raise ValueError("a split does not name two items of its component")
            cases += [(len(decisions.pairs), barred, [choice]) for choice in ((b, a), (a, b))]
            continue
        if type(node) is not int or not 0 <= node <= len(lengths) - cycle:
            raise ValueError("a leaf has more cycles than are stored")
        own_lengths = lengths[cycle : cycle + node].astype(np.int64)
        own_items = items[item : item + int(own_lengths.sum())]
        if barred is not None:
            steps = pairs.slot(*_steps(own_lengths, own_items))
            own = multipliers[cycle : cycle + node].astype(np.float64)
            bounds.append(_leaf_bound(prices, barred, own_lengths, steps, own))
        cycle, item = cycle + node, item + len(own_items)
    if cases:
        raise ValueError("a branch of the tree is missing")
    return min(bounds)


def _leaf_bound(prices: Floats, barred: Bools, lengths: Ints, steps: Ints, y: Floats) -> Fraction:
    """The bound in 64-bit integers. Rounding margins and multipliers down keeps it true."""
    total = float(y @ lengths + prices[np.flatnonzero(barred) ^ 1].sum())
    if not total < 1e300:
        raise ValueError("a multiplier is out of range")
    shift = 59 - math.frexp(total)[1]  # no sum below can pass 2 * total, so none overflows
    grid = np.ldexp(y, shift).astype(np.int64)
    paid = np.ldexp(np.minimum(prices, total), shift).astype(np.int64)
    np.add.at(paid, steps, np.repeat(grid, lengths))
    paid[barred] = 2**62
    bound = int(np.minimum(paid[::2], paid[1::2]).sum() - grid @ (lengths - 1))
    return max(bound, 0) * Fraction(2) ** -shift


def _steps(lengths: Ints, items: Ints) -> tuple[Ints, Ints]:
    """Each item of the cycles, and the one that follows it."""
    following = np.arange(1, len(items) + 1)
    following[np.cumsum(lengths) - 1] -= lengths
    uppers = items.astype(np.int64)
    if (uppers == uppers[following]).any():
        raise ValueError("a cycle steps from an item to itself")
    return uppers, uppers[following]


def _all_steps(margins: Arcs, lengths: Ints, items: Ints) -> Iterable[tuple[Ints, Ints]]:
    yield margins.tails, margins.heads
    yield _steps(lengths.astype(np.int64), items)

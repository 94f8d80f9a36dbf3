"""What the examples say about each pair of labels, whatever form it was given in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from slatersolve.arrays import Bools, Floats, Ints

# Labels a < b, the examples that compare them, and for each of those whether a wins.
PairExamples: TypeAlias = tuple[int, int, Ints, Bools]


@dataclass(frozen=True, eq=False)
class Levels:
    """`levels[k, j]` is label j's level in example k. Lower wins; NaN and ties say nothing.

    Rankings, classes and label sets all take this form.
    """

    kind: str
    labels: list[Any]
    levels: Floats

    def __len__(self) -> int:
        return len(self.levels)

    def where(self, rows: Bools | Ints) -> Levels:
        return Levels(self.kind, self.labels, self.levels[rows])

    def telling(self) -> Bools:
        """Which examples prefer some label to another."""
        best = np.fmin.reduce(self.levels, axis=1, initial=np.inf)
        return np.asarray(best < np.fmax.reduce(self.levels, axis=1, initial=-np.inf))

    def by_pair(self) -> Iterator[PairExamples]:
        columns = self.levels.T.copy()
        for a, b in combinations(range(len(self.labels)), 2):
            wins = columns[a] < columns[b]
            rows = np.flatnonzero(wins | (columns[b] < columns[a]))
            yield a, b, rows, wins[rows]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each row of `stated` is (example, winner, loser). They need not be transitive."""

    kind: str
    labels: list[Any]
    stated: Ints
    examples: int

    def __len__(self) -> int:
        return self.examples

    def by_pair(self) -> Iterator[PairExamples]:
        size, (rows, winners, losers) = len(self.labels), self.stated.T
        keys = np.minimum(winners, losers) * size + np.maximum(winners, losers)
        by_key = np.argsort(keys, kind="stable")
        starts = np.searchsorted(keys[by_key], np.arange(size * size + 1))
        for a, b in combinations(range(size), 2):
            chosen = by_key[starts[a * size + b] : starts[a * size + b + 1]]
            yield a, b, rows[chosen], winners[chosen] == a


Preferences: TypeAlias = Levels | Pairs

"""The games or ballots behind a relation, kept for draws and for resampling."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Games:
    """Row `k` stands for `counts[k]` games, each worth `weights[k]` to its winner.

    Where `drawn[k]` holds, `winners[k]` and `losers[k]` are merely the two sides.
    """

    winners: Ints
    losers: Ints
    drawn: Bools
    weights: Floats
    counts: Floats

    def support(self, size: int) -> Arcs | Floats:
        """The weights of the relation that these games make."""
        return Arcs(self.winners, self.losers, self.weights * self.counts).where(~self.drawn)

    def draws(self, a: int, b: int) -> float:
        """How many games between items `a` and `b` were drawn."""
        met = np.isin(self.winners, (a, b)) & np.isin(self.losers, (a, b))
        return float(self.counts[met & self.drawn].sum())


@dataclass(frozen=True, eq=False)
class Ballots:
    """Ballot `k`, cast `counts[k]` times, lists `items[starts[k]:starts[k + 1]]`.

    `levels` runs beside `items`: a lower level is preferred, and equal levels are tied.
    """

    starts: Ints
    items: Ints
    levels: Ints
    counts: Floats
    unranked: Literal["ignore", "last"] = "ignore"

    def level_table(self, size: int) -> Floats:
        """A row per ballot and a column per item; NaN where the ballot says nothing."""
        table = np.full((len(self.counts), size), np.inf if self.unranked == "last" else np.nan)
        table[np.repeat(np.arange(len(self.counts)), np.diff(self.starts)), self.items] = self.levels
        return table

    def support(self, size: int) -> Arcs | Floats:
        """The weights of the relation that these ballots make."""
        table = self.level_table(size)
        return np.array([self.counts @ (table[:, [item]] < table) for item in range(size)])

    def draws(self, a: int, b: int) -> float:
        """How many ballots tie items `a` and `b`."""
        table = self.level_table(max(a, b, int(self.items.max(initial=0))) + 1)
        return float(self.counts[table[:, a] == table[:, b]].sum())


Evidence: TypeAlias = Games | Ballots

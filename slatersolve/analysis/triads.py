"""Cyclic triads: three items that beat each other in a ring."""

from __future__ import annotations

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Ints

_CELLS_AT_A_TIME = 4_000_000


def triads_per_arc(size: int, arcs: Arcs) -> Ints:
    """In how many cyclic triads each margin lies. `arcs` must be sorted by tail."""
    if 50 * len(arcs.tails) < size * size:
        return _sparse_counts(size, arcs)
    beats = np.zeros((size, size), np.float32)  # exact: no count reaches 2**24
    beats[arcs.tails, arcs.heads] = 1
    return (beats @ beats)[arcs.heads, arcs.tails].astype(np.int64)


def consistency(size: int, triads: int) -> float | None:
    """Kendall's coefficient: 1 with no cyclic triad, and 0 with as many as there can be."""
    most = size * (size * size - (1 if size % 2 else 4)) // 24
    return 1 - triads / most if most else None


def _sparse_counts(size: int, arcs: Arcs) -> Ints:
    from scipy.sparse import csr_array

    tails, heads, _ = arcs
    beats = csr_array((np.ones(len(tails), np.int64), (tails, heads)), shape=(size, size))
    beaten_by, starts = beats.T.tocsr(), arcs.starts(size)
    # A hub makes the product of the whole matrices dense, so rows go in slices of equal work.
    work = np.r_[0, np.cumsum(np.bincount(heads, np.diff(beaten_by.indptr)[tails], size))]
    counts, first = np.zeros(len(tails), np.int64), 0
    while first < size:
        end = max(first + 1, np.searchsorted(work, work[first] + _CELLS_AT_A_TIME, "right") - 1)
        own = slice(starts[first], starts[end])
        if own.start < own.stop:
            counts[own] = (beaten_by[first:end] @ beaten_by)[tails[own] - first, heads[own]]
        first = int(end)
    return counts

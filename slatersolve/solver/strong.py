"""Strong components, which can be ranked one by one and then laid end to end."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from slatersolve.arcs import Arcs, positions
from slatersolve.arrays import Ints
from slatersolve.kernels.tarjan import label_components

_WORTH_LOADING_NUMBA = 150_000  # items plus arcs


class Part(NamedTuple):
    """A component with a cycle: its places in the ranking, its items, and its renumbered arcs."""

    places: slice
    items: Ints
    arcs: Arcs


def score_order(size: int, arcs: Arcs) -> Ints:
    """The items by weight won minus weight lost."""
    weights = arcs.weights
    if weights.max(initial=0) == np.inf:  # constraints say nothing of strength
        weights = np.where(np.isinf(weights), 0, weights)
    won, lost = (np.bincount(ends, weights, size) for ends in (arcs.tails, arcs.heads))
    return np.argsort(lost - won, kind="stable")


def strong_components(size: int, arcs: Arcs, preferred: Ints | None = None) -> Ints:
    """Each item's component number. Arcs run from lower numbers to higher ones.

    Where the arcs leave a choice, the numbers follow the `preferred` order (by default, by score).
    """
    if (arcs.tails[1:] < arcs.tails[:-1]).any():
        arcs = arcs.where(np.argsort(arcs.tails, kind="stable"))
    preferred = score_order(size, arcs) if preferred is None else preferred
    numba_pays = (
        "slatersolve.kernels.jit" in sys.modules or size + len(arcs.tails) > _WORTH_LOADING_NUMBA
    )
    label = _compiled() if numba_pays else label_components
    return label(arcs.starts(size), np.ascontiguousarray(arcs.heads), preferred[::-1].copy())


def cyclic_parts(membership: Ints, arcs: Arcs) -> Iterator[Part]:
    """The components of two or more items. Their places refer to `layout(membership)`."""
    sizes = np.bincount(membership, minlength=1)
    if len(sizes) == 1 < sizes[0]:
        yield Part(slice(0, len(membership)), np.arange(len(membership)), arcs)
        return
    laid_out = layout(membership)
    ends = np.cumsum(sizes)
    local = positions(laid_out) - (ends - sizes)[membership]
    owners = membership[arcs.tails]
    inside = np.flatnonzero(owners == membership[arcs.heads])
    inside = inside[np.argsort(owners[inside], kind="stable")]
    grouped = Arcs(local[arcs.tails[inside]], local[arcs.heads[inside]], arcs.weights[inside])
    arc_starts = np.searchsorted(owners[inside], np.arange(len(sizes) + 1))
    for number in np.flatnonzero(sizes > 1):
        places = slice(ends[number] - sizes[number], ends[number])
        own_arcs = grouped.where(slice(arc_starts[number], arc_starts[number + 1]))
        yield Part(places, laid_out[places], own_arcs)


def layout(membership: Ints) -> Ints:
    """The items component by component."""
    return np.argsort(membership, kind="stable")


@cache
def _compiled() -> Callable[[Ints, Ints, Ints], Ints]:
    from slatersolve.kernels.jit import kernel

    return kernel(label_components)

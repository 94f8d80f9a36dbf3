"""Strong components, which can be ranked one by one and then laid end to end."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from slatersolve.arcs import Arcs, positions
from slatersolve.arrays import Ints
from slatersolve.kernels.tarjan import label_components
from slatersolve.solver.loading import compiled_tarjan, loaded

_WORTH_LOADING_NUMBA = 1_000_000  # items plus arcs


def score_order(size: int, arcs: Arcs) -> Ints:
    """The items by weight won minus weight lost."""
    if arcs.weights.max(initial=0) == np.inf:  # constraints say nothing of strength
        arcs = arcs.where(np.isfinite(arcs.weights))
    return (-arcs.net_scores(size)).argsort(kind="stable")


def strong_components(size: int, arcs: Arcs, preferred: Ints | None = None) -> Ints:
    """Each item's component number. Arcs run from lower numbers to higher ones.

    Where the arcs leave a choice, the numbers follow the `preferred` order (by default, by score).
    """
    if (arcs.tails[1:] < arcs.tails[:-1]).any():
        arcs = arcs.where(np.argsort(arcs.tails, kind="stable"))
    preferred = score_order(size, arcs) if preferred is None else preferred
    starts, roots = arcs.starts(size), preferred[::-1]
    if loaded.is_set() or size + len(arcs.tails) > _WORTH_LOADING_NUMBA:
        membership = np.full(size, -1)
        compiled_tarjan()(starts, np.ascontiguousarray(arcs.heads), roots.copy(), membership)
        return membership
    numbers = [-1] * size
    label_components(starts.tolist(), arcs.heads.tolist(), roots.tolist(), numbers)
    return np.array(numbers, np.int64)


def cyclic_parts(membership: Ints, arcs: Arcs) -> Iterator[tuple[Ints, Arcs]]:
    """The items of each component of two or more, and the arcs among them, renumbered."""
    sizes = np.bincount(membership, minlength=1)
    if len(sizes) == 1 < sizes[0]:
        yield np.arange(len(membership)), arcs
        return
    laid_out, ends = layout(membership), sizes.cumsum()
    local = positions(laid_out) - (ends - sizes)[membership]
    owners = membership[arcs.tails]
    inside = (owners == membership[arcs.heads]).nonzero()[0]
    inside = inside[layout(owners[inside])]
    grouped = Arcs(local[arcs.tails[inside]], local[arcs.heads[inside]], arcs.weights[inside])
    arc_starts = owners[inside].searchsorted(np.arange(len(sizes) + 1))
    for number in (sizes > 1).nonzero()[0].tolist():
        own_arcs = grouped.where(slice(arc_starts[number], arc_starts[number + 1]))
        yield laid_out[ends[number] - sizes[number] : ends[number]], own_arcs


def layout(membership: Ints) -> Ints:
    """The items component by component."""
    return membership.argsort(kind="stable")

"""The colours and geometry that the page's drawings and the plots have in common."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from slatersolve.arcs import Arcs, positions
from slatersolve.arrays import Floats, Ints
from slatersolve.relation import Relation

UPHELD = "#2563a8"
UPSET = "#d9480f"
NEUTRAL = "#8a94a3"
_BLANK = "#f4f6f9"
_MOST_PIXELS = 1000


def heat_map(relation: Relation, order: Ints) -> NDArray[np.uint8]:
    """The margins as RGB pixels, one for a pair or for the largest in a block of pairs.

    Rows beat columns, so what lies below the diagonal is an upset.
    """
    size, place = len(order), positions(order)
    tails, heads, weights = relation.margin_arcs()
    margins = Arcs(place[tails], place[heads], weights)
    # A large sparse graph gets coarser pixels, or its few arcs would be too small to see.
    side = min(size, _MOST_PIXELS, max(200, 2 * math.isqrt(len(weights))))
    # One freak margin must not wash out all the others.
    depth = np.sqrt(np.minimum(weights / (np.quantile(weights, 0.95) if len(weights) else 1), 1))
    pixels = np.tile(_rgb(_BLANK), (side, side, 1))
    upset = margins.tails > margins.heads
    for colour, chosen, faintest in ((UPHELD, ~upset, 0.1), (UPSET, upset, 0.3)):
        shade = np.zeros((side, side))
        cells = (margins.tails[chosen] * side // size, margins.heads[chosen] * side // size)
        np.maximum.at(shade, cells, faintest + (1 - faintest) * depth[chosen])
        pixels[shade > 0] = 255 + shade[shade > 0, None] * (_rgb(colour) - 255)
    return pixels.round().astype(np.uint8)


def ring_points(count: int) -> Floats:
    """Points on the unit circle, clockwise from the top, with y pointing up."""
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.sin(angles), np.cos(angles)])


def _rgb(colour: str) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:])), np.float64)

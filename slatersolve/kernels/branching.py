"""Which pair to split a case on."""

import numpy as np

from slatersolve.arrays import Floats
from slatersolve.kernels.jit import inner
from slatersolve.kernels.model import UNDECIDED, Model, Point
from slatersolve.kernels.sweeps import clipped


@inner
def choose_split(model: Model, point: Point, loads: Floats) -> tuple[int, float]:
    """An undecided variable, or -1, and how far from whole the fractional ranking is at most.

    The best is fractional, heavily loaded, and between two items whose other pairs are so too.
    """
    size = max(len(model.cut_literal), len(model.out_starts))
    doubt, item_doubt = np.empty(len(point.decided), np.float64), np.full(size, 0.0)
    furthest = 0.0
    for variable in range(len(doubt)):
        share = clipped(point.cut_share[variable])
        load = (loads[2 * variable] + loads[2 * variable + 1]) / model.typical_cost + 0.01
        doubt[variable] = (share * (1 - share) + 1e-6) * load
        furthest = max(furthest, min(share, 1 - share))
        item_doubt[model.tails[variable]] += doubt[variable]
        item_doubt[model.heads[variable]] += doubt[variable]
    best, best_score = -1, -1.0
    for variable in range(len(doubt)):
        ends = item_doubt[model.tails[variable]] * item_doubt[model.heads[variable]]
        # Even if the scores overflow, -1 must mean that nothing is left to decide.
        if point.decided[variable] == UNDECIDED and (
            best < 0 or doubt[variable] * ends > best_score
        ):
            best, best_score = variable, doubt[variable] * ends
    return best, furthest

"""Insert moves on a dense matrix: `leads[a, b]` is a's margin over b, or minus b's over a.

An order's score is the sum of the leads that it follows; the higher the score, the lower the cost.
`leads` has zero rows and columns past the last item, to a multiple of `PADDING`.
"""

import numpy as np

from slatersolve.arrays import Floats, Ints, Ints32
from slatersolve.kernels.chance import below
from slatersolve.kernels.jit import kernel, leaf, signed, unsigned

PADDING = 8


@kernel
def whole_leads(size: int, tails: Ints, heads: Ints, weights: Floats, scale: float) -> Ints32:
    """The leads times `scale`, rounded up."""
    padded = (size + PADDING - 1) // PADDING * PADDING
    leads = np.zeros((padded, padded), np.int32)
    for arc in range(len(tails)):
        lead = np.ceil(weights[arc] * scale)
        leads[tails[arc], heads[arc]], leads[heads[arc], tails[arc]] = lead, -lead
    return leads


@kernel
def descend(leads: Ints32, order: Ints, passes: int) -> tuple[int, bool]:
    """Move items to better places for at most `passes`; return the score, and if no move gains."""
    size = len(order)
    tables = np.empty((5, len(leads)), np.int32)
    present, best, hints, place = tables[0], tables[1], tables[2], tables[3]
    score = 0
    for turn in range(passes):
        _survey(leads, order, present, best, hints, tables[4])
        score = moves = 0
        for index in range(size):
            place[order[index]] = index
            score += present[index]
        for offset in range(size):
            item = size - 1 - offset if turn & 1 else offset
            if best[item] > present[item]:
                score += 2 * _move_towards(leads[item], order, place, item, signed(hints[item]))
                moves += 1
        if moves == 0:
            return score, True
    return score, False


@leaf
def _survey(
    leads: Ints32, order: Ints, present: Ints32, best: Ints32, hints: Ints32, running: Ints32
) -> None:
    """For all items at once, in SIMD: the worth of their place, of their best one, and where it is.

    A place's worth is the sum of the leads over the item of all those above the place.
    """
    size, spare = len(order), len(leads) - 1
    for item in range(len(leads)):
        running[item] = best[item] = hints[item] = 0
    for start in range(0, size, 4):
        a = order[start]
        b = order[start + 1] if start + 1 < size else spare
        c = order[start + 2] if start + 2 < size else spare
        d = order[start + 3] if start + 3 < size else spare
        row_a, row_b, row_c, row_d = leads[a], leads[b], leads[c], leads[d]
        present[a], present[b] = running[a], running[b] + row_a[b]
        present[c] = running[c] + row_a[c] + row_b[c]
        present[d] = running[d] + row_a[d] + row_b[d] + row_c[d]
        for item in range(len(leads)):
            after_a = np.int32(running[item] + row_a[item])
            after_b = np.int32(after_a + row_b[item])
            after_c = np.int32(after_b + row_c[item])
            after_d = np.int32(after_c + row_d[item])
            peak, so_far = max(max(after_a, after_b), max(after_c, after_d)), best[item]
            hints[item] = np.int32(start) if peak > so_far else hints[item]
            running[item], best[item] = after_d, max(peak, so_far)


@leaf
def _move_towards(own_leads: Ints32, order: Ints, place: Ints32, item: int, hint: int) -> int:
    """Move `item` to its best place between here and a little past `hint`; return the gain."""
    origin = target = signed(place[item])
    best = gain = 0
    for other in range(origin - 1, max(hint - 3, -1), -1):
        gain += own_leads[unsigned(order[unsigned(other)])]
        target, best = (other if gain >= best else target), max(gain, best)
    gain = 0
    for other in range(origin + 1, min(hint + 7, len(order))):
        gain -= own_leads[unsigned(order[unsigned(other)])]
        target, best = (other if gain >= best else target), max(gain, best)
    shift(order, place, origin, target)
    return best


@leaf
def shift(order: Ints, place: Ints32, origin: int, target: int) -> None:
    """Move the item at `origin` to `target`, keeping `place` the inverse of `order`."""
    item, step = order[origin], 1 if target > origin else -1
    for other in range(origin, target, step):
        shifted = order[unsigned(other)] = order[unsigned(other + step)]
        place[unsigned(shifted)] = other
    order[target], place[item] = item, target


@kernel
def kick_and_descend(leads: Ints32, order: Ints, kicks: int, strength: int, state: Ints) -> int:
    """Iterated local search: scramble a stretch of the order, descend, and keep it if no worse."""
    size = len(order)
    score = descend(leads, order, size)[0]
    trial = np.empty(size, np.int64)
    for _ in range(kicks):
        for index in range(size):
            trial[index] = order[index]
        width = min(size, 4 + below(state, 4 * strength))
        left = below(state, size - width + 1)
        for _ in range(1 + below(state, strength)):
            one, other = left + below(state, width), left + below(state, width)
            trial[one], trial[other] = trial[other], trial[one]
        trial_score = descend(leads, trial, size)[0]
        if trial_score >= score:
            score = trial_score
            for index in range(size):
                order[index] = trial[index]
    return score

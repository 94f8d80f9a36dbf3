"""Dense models: finding violated 3-cycles, and closing decided pairs under transitivity."""

import numpy as np

from slatersolve.arrays import Floats, Ints, Ints8
from slatersolve.kernels.jit import inner, signed, unsigned
from slatersolve.kernels.model import UNDECIDED, Model
from slatersolve.kernels.pool import Pool, add_row

_WHOLE = 1 << 28  # shares become integers, whose maximum the compiler vectorises
_MOST_PER_PAIR = 9
_SHORTFALL = 0.22  # how far below a pair's worst violation a triangle may be, as a share


@inner
def add_violated_triangles(
    model: Model, truth: Floats, pool: Pool, tolerance: float, turn: int, halt: Ints
) -> int:
    """Add a few of the most violated triangles on each pair, and return the work done.

    Items are numbered by a good order. Every cycle runs against that order somewhere, so only
    pairs with some share against it need a look. `turn` varies the choice among equals.
    """
    cut_literal = model.cut_literal
    size = len(cut_literal)
    shares = np.empty((size, size), np.int32)
    least, suspects = int(tolerance * _WHOLE) + 2, 1
    for a in range(size):
        for b in range(size):
            shares[a, b] = int(truth[unsigned(cut_literal[a, b])] * _WHOLE)
            suspects += (b > a) & (shares[a, b] > least)
        shares[a, a] = _WHOLE // 2
    room = len(pool.fingerprints) - pool.used[0]
    per_pair = max(1, min(_MOST_PER_PAIR, int(0.7 * room / suspects)))
    triangle = np.empty(3, np.uint32)
    work = 2 * size * size
    for offset in range(size):
        if halt[0] or pool.used[0] == len(pool.fingerprints):
            break
        a = (offset + turn * 7919) % size
        from_a = shares[a]
        for b in range(a + 1, size):
            if from_a[b] <= least:
                continue
            # The cycle b -> a -> c -> b is violated by from_a[b] + from_b[c] - from_a[c] - 1.
            from_b, best_lead = shares[b], np.int32(0)
            for c in range(size):
                best_lead = max(best_lead, np.int32(from_b[c] - from_a[c]))
            work += size // 8 + 15
            violation = from_a[b] + best_lead - _WHOLE
            if violation <= least:
                continue
            enough = best_lead - int(violation * _SHORTFALL)
            c, wanted = (turn * 7919 + a * 31 + b * 17) % size, per_pair
            for _ in range(size):
                c = c + 1 if c + 1 < size else 0
                lead = from_b[unsigned(c)] - from_a[unsigned(c)]
                if lead >= enough and c != a and c != b:
                    triangle[0], triangle[1] = cut_literal[b, a], cut_literal[a, c]
                    triangle[2] = cut_literal[c, b]
                    wanted -= add_row(pool, triangle, signed(3), signed(1))
                    if wanted == 0:
                        break
            work += size + 30 * (per_pair - wanted)
    return work


@inner
def close_transitively(model: Model, decided: Ints8) -> bool:
    """Decide every pair that the decided ones imply. False if they contain a cycle."""
    size = len(model.cut_literal)
    words = (size + 63) // 64
    below = np.full(size * words, 0)
    for variable in range(len(decided)):
        if decided[variable] != UNDECIDED:
            upper, lower = signed(model.tails[variable]), signed(model.heads[variable])
            if decided[variable] == 0:
                upper, lower = lower, upper
            below[upper * words + (lower >> 6)] |= 1 << (lower & 63)
    for middle in range(size):
        for upper in range(size):
            if below[upper * words + (middle >> 6)] >> (middle & 63) & 1:
                for word in range(words):
                    below[upper * words + word] |= below[middle * words + word]
    for variable in range(len(decided)):
        tail, head = signed(model.tails[variable]), signed(model.heads[variable])
        kept = below[tail * words + (head >> 6)] >> (head & 63) & 1
        cut = below[head * words + (tail >> 6)] >> (tail & 63) & 1
        if kept and cut:
            return False
        if kept or cut:
            decided[variable] = kept
    return True

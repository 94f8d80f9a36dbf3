"""A quick bound for a matrix too large to relax: triangles packed greedily into its margins."""

import numpy as np

from slatersolve.arrays import Ints32
from slatersolve.kernels.jit import kernel


@kernel
def pack_triangles(leads: Ints32, first_span: int, last_span: int) -> int:
    """Take triangles out of `leads`, in place, and return the sum of their weights.

    Items are numbered by a good order. Each triangle has one arc against that order, between
    items `first_span` to `last_span` apart; short arcs have the fewest triangles, so go first.
    """
    size, packed = len(leads), 0
    for upper in range(size):
        from_upper = leads[upper]
        for lower in range(upper + first_span, min(size, upper + last_span + 1)):
            left, from_lower = -from_upper[lower], leads[lower]
            if left <= 0:
                continue
            span = lower - upper
            middle = upper + 1 + (upper * 7919 + lower * 104729) % (span - 1)
            for _ in range(span - 1):
                taken = min(min(from_upper[np.uint64(middle)], -from_lower[np.uint64(middle)]), left)
                if taken > 0:
                    from_upper[middle] -= taken
                    from_lower[middle] += taken
                    leads[middle, upper] += taken
                    leads[middle, lower] -= taken
                    packed, left = packed + taken, left - taken
                    if left == 0:
                        break
                middle = middle + 1 if middle + 1 < lower else upper + 1
            from_upper[lower], from_lower[upper] = -left, left
    return packed

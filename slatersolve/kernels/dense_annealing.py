"""Insert moves on a dense matrix, drawn by Boltzmann's law."""

import numpy as np

from slatersolve.arrays import Floats, Ints, Ints32
from slatersolve.kernels.chance import below
from slatersolve.kernels.insertion import shift
from slatersolve.kernels.jit import kernel, signed, unsigned


@kernel
def redraw_places(
    leads: Ints32, order: Ints, items: Ints, noise: Ints, give_up: Floats, state: Ints
) -> int:
    """Move each of `items` to the place whose gain plus noise is highest; return the places seen.

    Gumbel noise makes that a Boltzmann draw with no exponentials. A scan ends once the item has
    lost `give_up[item]`, beyond which places are all but never drawn.
    """
    size, seen = len(order), 0
    place = np.empty(size, np.int32)
    for index in range(size):
        place[order[index]] = index
    for item in items:
        own_leads, luck = leads[item], noise[below(state, len(noise) - size) :]
        origin = target = signed(place[item])
        best, worst = luck[origin], -signed(give_up[item])
        gain, other = 0, origin - 1
        while other >= 0 and gain >= worst:
            gain += own_leads[unsigned(order[unsigned(other)])]
            if gain + luck[unsigned(other)] > best:
                best, target = gain + luck[unsigned(other)], other
            other -= 1
        seen -= other
        gain, other = 0, origin + 1
        while other < size and gain >= worst:
            gain -= own_leads[unsigned(order[unsigned(other)])]
            if gain + luck[unsigned(other)] > best:
                best, target = gain + luck[unsigned(other)], other
            other += 1
        seen += other
        shift(order, place, origin, target)
    return seen

"""Random numbers whose state is an array, so that each thread and seed has its own stream."""

import numpy as np

from slatersolve.arrays import Ints
from slatersolve.kernels.jit import inner


@inner
def uniform(state: Ints) -> float:
    """A number in (0, 1): the top bits of Knuth's 64-bit linear congruential generator."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return ((state[0] >> 24) + 2.0**39 + 0.5) * 2.0**-40


@inner
def below(state: Ints, limit: int) -> int:
    return int(uniform(state) * limit)


@inner
def shuffle(state: Ints, values: Ints) -> None:
    for index in range(1, len(values)):
        other = below(state, index + 1)
        values[index], values[other] = values[other], values[index]


def stream(*seeds: int) -> Ints:
    """The state of a new stream."""
    return np.array([hash((*seeds, 0x9E3779B9))], np.int64)

"""Random numbers whose state is an array, so that each thread and seed has its own stream."""

import numpy as np

from slatersolve.arrays import Ints
from slatersolve.kernels.jit import leaf


@leaf
def uniform(state: Ints) -> float:
    """A number in (0, 1): the top bits of Knuth's 64-bit linear congruential generator."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    top: int = state[0] >> 24
    return (top + 2.0**39 + 0.5) * 2.0**-40


@leaf
def below(state: Ints, limit: int) -> int:
    return int(uniform(state) * limit)


def stream(*seeds: int) -> Ints:
    """The state of a new stream."""
    return np.array([hash((*seeds, 0x9E3779B9))], np.int64)

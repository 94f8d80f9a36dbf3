"""Slow, obvious answers and seeded relations for the property tests."""

from functools import cache
from itertools import permutations

import numpy as np

KINDS = ("binary", "valued", "sparse", "ties", "real", "decades", "whole_decades")


def random_matrix(kind, size, seed):
    rng = np.random.default_rng([seed, size, KINDS.index(kind)])
    shape = (size, size)
    if kind == "binary":
        coin = rng.random(shape) < 0.5
        matrix = np.triu(coin, 1) + np.triu(~coin, 1).T
    elif kind == "valued":
        matrix = rng.integers(0, 100, shape)
    elif kind == "sparse":
        matrix = rng.integers(1, 6, shape) * (rng.random(shape) < 2.5 / size)
    elif kind == "ties":
        matrix = rng.integers(0, 2, shape)
    elif kind == "real":
        matrix = rng.random(shape)
    elif kind == "decades":
        matrix = 10 ** rng.uniform(-6, 6, shape) * (rng.random(shape) < 0.7)
    else:
        matrix = np.floor(10 ** rng.uniform(0, 12, shape)) * (rng.random(shape) < 0.7)
    return matrix * (1.0 - np.eye(size))


def cost_of(matrix, order):
    return float(np.tril(np.asarray(matrix)[np.ix_(order, order)], -1).sum())


@cache
def all_orders(size):
    return np.array(list(permutations(range(size))))


def all_costs(matrix):
    """The cost of each row of `all_orders`; for up to 8 items or so."""
    orders = all_orders(len(matrix))
    above, below = np.triu_indices(len(matrix), 1)
    return np.asarray(matrix, float)[orders[:, below], orders[:, above]].sum(axis=1)


def least_cost(matrix):
    return float(all_costs(matrix).min())

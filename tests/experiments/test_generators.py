from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from slatersolve import InputError, generators


@pytest.mark.parametrize(("mu", "sigma"), [(0.7, 0.1), (1, 0.4), (0.9, 0.5), (0, 0.41), (0.6, 50)])
def test_learners_follow_the_truncated_normal(mu, sigma):
    stack = generators.ensemble_relations(4000, 4, mu, sigma, seed=1)
    a, b = np.triu_indices(4, 1)
    law = stats.truncnorm(-mu / sigma, (1 - mu) / sigma, mu, sigma)
    assert stats.kstest(stack[:, a, b].ravel(), law.cdf).pvalue > 0.001
    assert np.allclose(stack + stack.swapaxes(1, 2), 1 - np.eye(4))


@pytest.mark.parametrize("phi", [0.5, 1])
def test_mallows_ballots_have_the_stated_probabilities(phi):
    counts = Counter(map(tuple, generators.mallows_ballots(4, 20_000, phi).tolist()))
    orders = list(permutations(range(4)))
    odds = np.array([phi ** sum(a > b for a, b in combinations(order, 2)) for order in orders])
    seen = [counts[order] for order in orders]
    assert stats.chisquare(seen, 20_000 * odds / odds.sum()).pvalue > 0.001


def test_a_tournament_has_one_fair_arc_a_pair():
    matrix = generators.random_tournament(100).matrix()
    assert (matrix + matrix.T == 1 - np.eye(100)).all()
    assert np.triu(matrix).sum() / 4950 == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("kind", generators.KINDS)
def test_the_seed_decides_the_relation(kind):
    first, again, other = (generators.random_relation(kind, 8, s).matrix() for s in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: generators.ensemble_relation(3, 1.5, 0.1), "mu must"),
        (lambda: generators.ensemble_relation(3, 0.5, np.nan), "sigma must"),
        (lambda: generators.ensemble_relations(10**9, 5, 0.5, 0.1), "past the limit"),
        (lambda: generators.random_tournament(0), "1 or more"),
        (lambda: generators.random_tournament(10**6), "past the limit"),
        (lambda: generators.random_tournament(3, seed=-1), "the seed"),
        (lambda: generators.mallows_ballots(3, 5, 2), "phi must"),
        (lambda: generators.random_relation("dense", 3), "no kind"),
    ],
)
def test_bad_parameters_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()

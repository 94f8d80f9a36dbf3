import numpy as np
import pytest
from scipy import stats

from slatersolve import InputError
from slatersolve.learning import (
    euclidean_distance,
    kendall_tau,
    normalised_position_error,
    position_error,
    spearman,
    squared_rank_distance,
)
from slatersolve.procedures import rank_many
from tests.oracles import all_orders

NAN = np.nan


@pytest.mark.parametrize("size", [2, 3, 8])
def test_full_rankings_match_scipy_and_the_formulas(size):
    rng = np.random.default_rng(size)
    true, guessed = rng.permuted(np.tile(np.arange(1, size + 1), (2, 20, 1)), axis=2)
    pairs, squares = list(zip(true, guessed, strict=True)), ((true - guessed) ** 2).sum(axis=1)
    expected = {
        kendall_tau: [stats.kendalltau(*pair).statistic for pair in pairs],
        spearman: [stats.spearmanr(*pair).statistic for pair in pairs],
        squared_rank_distance: squares,
        euclidean_distance: np.sqrt(squares / (size * (size**2 - 1) / 3)),
        position_error: guessed[true == 1],
        normalised_position_error: (guessed[true == 1] - 1) / (size - 1),
    }
    for loss, values in expected.items():
        assert loss(true, guessed) == pytest.approx(np.mean(values))


@pytest.mark.parametrize("loss", [kendall_tau, spearman, euclidean_distance, position_error])
def test_unranked_labels_and_silent_examples_do_not_count(loss):
    true = [[3, NAN, 1, 4], [NAN, NAN, NAN, NAN], [2, 2, NAN, 2]]
    assert loss(true, [[3, 1, 4, 2]] * 3) == pytest.approx(loss([2, 1, 3], [2, 3, 1]))


def test_ties():
    true, guessed = [1, 2, 2, 3], [1, 3, 2, 4]
    assert kendall_tau(true, guessed) == 1
    assert spearman(true, guessed) == pytest.approx(stats.spearmanr(true, guessed).statistic)
    assert position_error([1, 2, 1], [3, 1, 2]) == 2


def test_every_form_of_truth():
    guessed = [[3, 1, 2], [1, 2, 3]]
    assert position_error([0, 0], guessed) == position_error(["a", "a"], guessed, labels="abc") == 2
    assert position_error([{"a", "c"}, {"b"}], guessed) == 2
    assert kendall_tau(["b>c>a", "c>a"], guessed) == 0
    assert kendall_tau([[(1, 0), (0, 2)], [(0, 1)]], guessed) == 0.5


@pytest.mark.parametrize("seed", range(5))
def test_slater_maximises_the_expected_kendall_tau(seed):
    candidates = all_orders(4) + 1
    sample = candidates[np.random.default_rng(seed).integers(0, 24, 7)]
    marginals = (sample[:, :, None] < sample[:, None, :]).mean(axis=0)
    best = max(kendall_tau(sample, [candidate] * 7) for candidate in candidates)
    assert kendall_tau(sample, rank_many([marginals] * 7).positions) == pytest.approx(best)


@pytest.mark.parametrize(
    ("true", "guessed", "message"),
    [
        ([[1, 2]], [[1, 2], [2, 1]], "1 true rows and 2 predicted"),
        (["a"], [[1, 2]], "pass labels="),
        ([[1, 2, 3]], [[1, 2]], "3 labels"),
        ([[1, 2]], [[1, NAN]], "a position for every label"),
        ([[2, 2]], [[1, 2]], "nothing to measure"),
        ([[(0, 1)]], [[1, 2]], "use kendall_tau"),
    ],
)
def test_what_cannot_be_measured_is_refused(true, guessed, message):
    with pytest.raises(InputError, match=message):
        spearman(true, guessed)

"""Losses and rank correlations, averaged over the examples.

`y_pred` holds positions, as `predict` returns them. `y_true` takes any form that `fit` takes; if
it names its labels, `labels` says which column of `y_pred` is which (sorted order by default).
Labels that an example leaves unranked are struck from its prediction too, and an example that
states no preference is skipped. A single ranking may be given as one flat row.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import rankdata

from slatersolve.arrays import Floats, Ints
from slatersolve.errors import InputError
from slatersolve.learning.preferences import Levels, Preferences
from slatersolve.learning.supervision import read_preferences


def kendall_tau(y_true: Any, y_pred: Any, *, labels: Iterable[Any] | None = None) -> float:
    """The share of stated preferences that are kept, less the share that are reversed.

    A tied pair states no preference, so a prediction that fits a ranking with ties scores 1.

    >>> round(kendall_tau([[1, 2, 3]], [[1, 3, 2]]), 3)
    0.333
    """
    return _mean("kendall_tau", y_true, y_pred, labels)


def spearman(y_true: Any, y_pred: Any, *, labels: Iterable[Any] | None = None) -> float:
    """Spearman's rank correlation. Tied labels share their mean position.

    >>> spearman([[1, 2, 3]], [[1, 3, 2]])
    0.5
    """
    return _mean("spearman", y_true, y_pred, labels)


def squared_rank_distance(
    y_true: Any, y_pred: Any, *, labels: Iterable[Any] | None = None
) -> float:
    """The sum of the squared differences in position.

    >>> squared_rank_distance([[1, 2, 3]], [[3, 2, 1]])
    8.0
    """
    return _mean("squared_rank_distance", y_true, y_pred, labels)


def euclidean_distance(y_true: Any, y_pred: Any, *, labels: Iterable[Any] | None = None) -> float:
    """The root of the squared rank distance, scaled so that opposite rankings are 1 apart.

    >>> euclidean_distance([[1, 2, 3]], [[1, 3, 2]])
    0.5
    """
    return _mean("euclidean_distance", y_true, y_pred, labels)


def position_error(y_true: Any, y_pred: Any, *, labels: Iterable[Any] | None = None) -> float:
    """The predicted position of the true best label (the first, if several are). 1 is perfect.

    >>> position_error(["c"], [[1, 3, 2]], labels="abc")
    2.0
    """
    return _mean("position_error", y_true, y_pred, labels)


def normalised_position_error(
    y_true: Any, y_pred: Any, *, labels: Iterable[Any] | None = None
) -> float:
    """The position error on a scale from 0 (first) to 1 (last).

    >>> normalised_position_error(["c"], [[1, 3, 2]], labels="abc")
    0.5
    """
    return _mean("normalised_position_error", y_true, y_pred, labels)


def _kendall(truth: Preferences, predicted: Floats) -> Floats:
    agreement, stated = np.zeros(len(truth)), np.zeros(len(truth))
    for a, b, rows, wins in truth.by_pair():
        leads = np.sign(predicted[rows, b] - predicted[rows, a])
        np.add.at(agreement, rows, np.where(wins, leads, -leads))
        np.add.at(stated, rows, 1.0)
    return agreement[stated > 0] / stated[stated > 0]


def _spearman(truth: Preferences, predicted: Floats) -> Floats:
    true, guessed, sizes = _comparable_positions(truth, predicted)
    true, guessed = (positions - (sizes[:, None] + 1) / 2 for positions in (true, guessed))
    spread = np.sqrt(np.nansum(true**2, axis=1) * np.nansum(guessed**2, axis=1))
    return np.asarray(np.nansum(true * guessed, axis=1) / np.where(spread > 0, spread, 1))


def _squared(truth: Preferences, predicted: Floats) -> Floats:
    true, guessed, _ = _comparable_positions(truth, predicted)
    return np.asarray(np.nansum((true - guessed) ** 2, axis=1))


def _euclidean(truth: Preferences, predicted: Floats) -> Floats:
    true, guessed, sizes = _comparable_positions(truth, predicted)
    return np.asarray(np.sqrt(3 * np.nansum((true - guessed) ** 2, axis=1) / (sizes**3 - sizes)))


def _position(truth: Preferences, predicted: Floats) -> Floats:
    true, guessed, _ = _comparable_positions(truth, predicted)
    is_best = true == np.fmin.reduce(true, axis=1, keepdims=True)
    return np.asarray(np.where(is_best, guessed, np.inf).min(axis=1))


def _normalised_position(truth: Preferences, predicted: Floats) -> Floats:
    sizes = _comparable_positions(truth, predicted)[2]
    return (_position(truth, predicted) - 1) / (sizes - 1)


class Measure(NamedTuple):
    """`per_example` has a value for each example that states a preference."""

    per_example: Callable[[Preferences, Floats], Floats]
    greater_is_better: bool


MEASURES = {
    "kendall_tau": Measure(_kendall, True),
    "spearman": Measure(_spearman, True),
    "squared_rank_distance": Measure(_squared, False),
    "euclidean_distance": Measure(_euclidean, False),
    "position_error": Measure(_position, False),
    "normalised_position_error": Measure(_normalised_position, False),
}


def mean_of(name: str, truth: Preferences, positions: Any) -> float:
    """A measure's mean. Labels of `truth` past the predicted ones count as ranked last."""
    if len(truth) != len(positions):
        raise InputError(f"there are {len(truth)} true rows and {len(positions)} predicted ones")
    predicted = np.full((len(truth), len(truth.labels)), np.max(positions) + 1.0)
    predicted[:, : np.shape(positions)[1]] = positions
    values = MEASURES[name].per_example(truth, predicted)
    if not len(values):
        raise InputError("no example states a preference, so there is nothing to measure")
    return float(values.mean())


def _comparable_positions(truth: Preferences, predicted: Floats) -> tuple[Floats, Floats, Ints]:
    """Both positions among the labels that each example ranks, and how many those are."""
    if not isinstance(truth, Levels):
        raise InputError("pairwise preferences give no true positions; use kendall_tau")
    telling = truth.telling()
    levels = truth.levels[telling]
    unranked = np.isnan(levels)
    true, guessed = (
        np.where(unranked, np.nan, rankdata(np.where(unranked, np.inf, table), axis=1))
        for table in (levels, predicted[telling])
    )
    return true, guessed, (~unranked).sum(axis=1)


def _mean(name: str, y_true: Any, y_pred: Any, labels: Iterable[Any] | None) -> float:
    positions = np.asarray(y_pred)
    if positions.ndim == 1:
        y_true, positions = [y_true], positions[None]
    if positions.ndim != 2 or positions.dtype.kind not in "iuf" or not np.isfinite(positions).all():
        raise InputError("y_pred must be a table with a position for every label")
    size = positions.shape[1]
    truth = read_preferences(y_true, labels=labels)
    are_indices = all(isinstance(label, Real) and label in range(size) for label in truth.labels)
    if labels is None and len(truth.labels) < size and are_indices:
        truth = read_preferences(y_true, labels=range(size))
    if len(truth.labels) != size:
        raise InputError(
            f"y_true has {len(truth.labels)} labels and y_pred {size}; "
            "pass labels=, with one for each column of y_pred"
        )
    return mean_of(name, truth, positions)

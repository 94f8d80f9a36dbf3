"""The model of one pair of labels: a fitted classifier, or a constant where none can be fitted."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from slatersolve.arrays import Bools, Floats, Ints
from slatersolve.errors import InputError


def fit_pair(
    base: Any, X: Any, rows: Ints, wins: Bools, weights: Floats | None, seed: int, pair: str
) -> Any:
    """A model of whether the first label wins, from the `rows` of `X` that compare the pair."""
    if weights is not None:
        rows, wins = rows[weights[rows] > 0], wins[weights[rows] > 0]
    if not len(rows):
        return 0.5
    if wins.all() or not wins.any():
        return float(wins[0])
    model = seeded(base, seed)
    keywords = {} if weights is None else {_weight_keyword(model): weights[rows]}
    try:
        return model.fit(_safe_indexing(X, rows), wins.astype(np.int64), **keywords)
    except ValueError as error:
        raise InputError(f"learning {pair} from {len(rows)} examples failed: {error}") from error


def support_of(model: Any, X: Any) -> Floats:
    """For each row, the model's support for the first label: a probability, or else 0 or 1."""
    if isinstance(model, float):
        return np.full(X.shape[0], model)
    if hasattr(model, "predict_proba"):
        with np.errstate(divide="ignore", invalid="ignore"):
            support = np.asarray(model.predict_proba(X), np.float64)[:, 1]
        # A classifier that gives NaN, as naive Bayes does without variance, abstains.
        return np.asarray(np.nan_to_num(support, nan=0.5).clip(0, 1))
    return np.asarray(model.predict(X), np.float64).clip(0, 1)


def seeded(base: Any, seed: int) -> Any:
    """An unfitted copy, with `seed` for each `random_state` that was left unset."""
    unset = [
        name
        for name, value in base.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return clone(base).set_params(**dict.fromkeys(unset, seed))


def _weight_keyword(model: Any) -> str:
    if hasattr(model, "steps"):
        name, last = model.steps[-1]
        return f"{name}__{_weight_keyword(last)}"
    # Searches and other wrappers take any keyword and hand it on.
    if has_fit_parameter(model, "sample_weight") or hasattr(model, "estimator"):
        return "sample_weight"
    raise InputError(f"{type(model).__name__} does not take sample weights")

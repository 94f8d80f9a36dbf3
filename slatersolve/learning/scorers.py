"""The losses as scikit-learn scorers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from slatersolve.errors import InputError
from slatersolve.learning.losses import MEASURES, mean_of
from slatersolve.learning.supervision import read_preferences


def scorer(name: str) -> Callable[[Any, Any, Any], float]:
    """A `scoring=` argument for the loss function of this name. Distances and errors are negated.

    It takes the labels from the fitted ranker, also inside a Pipeline or a search.

    >>> from slatersolve.learning import PairwiseLabelRanker
    >>> X, y = [[0], [1]], ["a>b", "a>b"]
    >>> scorer("position_error")(PairwiseLabelRanker(procedure="vote").fit(X, y), X, y)
    -1.0
    """
    if name not in MEASURES:
        raise InputError(f"there is no loss {name!r}; choose from {', '.join(MEASURES)}")
    return partial(_score, name)


def _score(name: str, estimator: Any, X: Any, y: Any) -> float:
    positions, ranker = estimator.predict(X), _ranker_in(estimator)
    truth = read_preferences(y, ranker.supervision, ranker.labels_, extend=True)
    value = mean_of(name, truth, positions)
    return value if MEASURES[name].greater_is_better else -value


def _ranker_in(estimator: Any) -> Any:
    if hasattr(estimator, "steps"):
        return _ranker_in(estimator.steps[-1][1])
    if hasattr(estimator, "best_estimator_"):
        return _ranker_in(estimator.best_estimator_)
    if not hasattr(estimator, "supervision_"):
        raise InputError(f"this scorer is for a PairwiseLabelRanker, not for {estimator!r}")
    return estimator

"""The estimator: a classifier for each pair of labels, and a procedure that ranks their votes."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, MetaEstimatorMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_consistent_length, check_random_state, get_tags
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, validate_data

from slatersolve.arrays import Floats, Ints
from slatersolve.errors import InputError
from slatersolve.learning.pair_models import fit_pair, support_of
from slatersolve.learning.scorers import scorer
from slatersolve.learning.supervision import read_preferences
from slatersolve.procedures import rank_many
from slatersolve.procedures.fault_finding import next_of_stack
from slatersolve.procedures.table import check_procedure


class PairwiseLabelRanker(MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Label ranking by pairwise comparison.

    `estimator` is any classifier, a random forest by default; one without `predict_proba` casts
    hard votes. `procedure` is one of `slatersolve.procedures.PROCEDURES`, and may be changed
    after fitting: `vote` suits Spearman's correlation, `slater` Kendall's tau, and `choice` the
    position error after training on classes. `supervision` overrides what `y` looks like (see
    `fit`). `labels` fixes the labels and their order. `time_limit` is for each row's SLATER
    solve. `random_state` seeds the base learners that have no seed, and the coin of `vote-b`.

    Fitting sets `labels_` (the columns of a prediction), `supervision_`, and `estimators_`,
    which maps each index pair `(a, b)`, `a < b`, to its classifier, or to a constant support if
    the pair was seen one way only (1.0 or 0.0) or never (0.5).

    >>> X, Y = [[0], [1], [8], [9]], [[1, 2, 3], [1, 2, 3], [3, 1, 2], [3, 1, 2]]
    >>> PairwiseLabelRanker(procedure="vote").fit(X, Y).predict([[0.5], [8.5]]).tolist()
    [[1, 2, 3], [3, 1, 2]]
    """

    def __init__(
        self,
        estimator: Any = None,
        procedure: str = "slater",
        *,
        supervision: str = "auto",
        labels: Iterable[Any] | None = None,
        time_limit: float | None = 60,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.procedure = procedure
        self.supervision = supervision
        self.labels = labels
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> PairwiseLabelRanker:
        """Train a classifier for each pair of labels, on the examples that compare the two.

        `y` holds one of these:

        - rankings: a table whose `y[k, j]` is the position of label j (1 is best, NaN unranked,
          equal numbers tied), or a text such as `"b>a=c"` for each example;
        - classes: a label for each example;
        - multilabel: a table of 0 and 1, or a set of labels for each example;
        - pairs: a collection of `(winner, loser)` for each example.
        """
        check_procedure(self.procedure)
        X = self._features(X, reset=True)
        preferences = read_preferences(y, self.supervision, self.labels)
        check_consistent_length(X, range(len(preferences)))
        labels, weights = preferences.labels, _weights(sample_weight, X)
        if not any(len(rows) for _, _, rows, _ in preferences.by_pair()):
            raise InputError("y prefers no label to another: it has one class, ties or NaN only")
        base, seed = self._base(), int(check_random_state(self.random_state).randint(2**30))
        models = Parallel(n_jobs=self.n_jobs)(
            delayed(fit_pair)(
                base, X, rows, wins, weights, seed + number, f"{labels[a]!r} against {labels[b]!r}"
            )
            for number, (a, b, rows, wins) in enumerate(preferences.by_pair())
        )
        self.estimators_ = dict(zip(combinations(range(len(labels)), 2), models, strict=True))
        self.labels_ = np.fromiter(labels, object, len(labels))
        self.supervision_, self._seed = preferences.kind, seed
        return self

    def predict_relation(self, X: Any) -> Floats:
        """An `(n, m, m)` array whose `[k, i, j]` is the support for label i above j in row k."""
        check_is_fitted(self)
        X = self._features(X, reset=False)
        supports = Parallel(n_jobs=self.n_jobs, prefer="threads", return_as="generator")(
            delayed(support_of)(model, X) for model in self.estimators_.values()
        )
        relations = np.zeros((X.shape[0], len(self.labels_), len(self.labels_)))
        for (a, b), support in zip(self.estimators_, supports, strict=True):
            relations[:, a, b], relations[:, b, a] = support, 1 - support
        return relations

    def predict(self, X: Any) -> Ints:
        """An `(n, m)` array of each label's position, where 1 is best."""
        rankings = rank_many(
            self.predict_relation(X),
            self.procedure,
            time_limit=self.time_limit,
            threads=effective_n_jobs(self.n_jobs),
            seed=self._seed,
        )
        if rankings.unproven:
            message = f"{rankings.unproven} rankings were not proven within time_limit"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return rankings.positions

    def predict_ranking(self, X: Any) -> list[list[Any]]:
        """The labels of each row, best first."""
        orders = np.argsort(self.predict(X), axis=1)
        return list(self.labels_[orders].tolist())

    def predict_next(self, X: Any, failed: Iterable[Any] = ()) -> tuple[list[Any], Floats]:
        """For each row, the label to try next and its probability, given that `failed` are wrong.

        `failed` is a list of labels for all the rows, or a list with a list or set for each row.
        """
        relations = self.predict_relation(X)
        failed = [failed] if isinstance(failed, str) else list(failed)
        by_row = failed and all(isinstance(row, list | set | np.ndarray) for row in failed)
        if by_row and len(failed) != len(relations):
            raise InputError(f"`failed` has {len(failed)} rows and X has {len(relations)}")
        index = {label: place for place, label in enumerate(self.labels_)}
        struck = np.zeros(relations.shape[:2], np.bool_)
        for rows, labels in enumerate(failed) if by_row else [(slice(None), failed)]:
            if unknown := [label for label in labels if label not in index]:
                raise InputError(f"{unknown[0]!r} is not among the labels")
            struck[rows, [index[label] for label in labels]] = True
        items, probabilities = next_of_stack(relations, struck)
        return self.labels_[items].tolist(), probabilities

    def score(self, X: Any, y: Any) -> float:
        """The mean Kendall's tau over the preferences that `y` states, in any of its forms."""
        return scorer("kendall_tau")(self, X, y)

    def _base(self) -> Any:
        return RandomForestClassifier() if self.estimator is None else self.estimator

    def _features(self, X: Any, reset: bool) -> Any:
        # A DataFrame stays one, for base learners that pick columns by name.
        return validate_data(
            self,
            X,
            reset=reset,
            skip_check_array=hasattr(X, "columns"),
            accept_sparse=["csr", "csc"],
            dtype=None,
            ensure_all_finite=False,
        )

    def __sklearn_tags__(self) -> Any:
        tags, base = super().__sklearn_tags__(), get_tags(self._base()).input_tags
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.input_tags.sparse, tags.input_tags.allow_nan = base.sparse, base.allow_nan
        return tags


def _weights(sample_weight: Any, X: Any) -> Floats | None:
    if sample_weight is None:
        return None
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != X.shape[:1]:
        raise InputError(f"sample_weight has the shape {weights.shape}, not {X.shape[:1]}")
    if weights.min() < 0 or not weights.any():
        raise InputError("sample weights must not be negative, nor all zero")
    return weights

"""The base learners that the command line offers by name."""

from collections.abc import Callable
from typing import Any

from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from slatersolve.errors import InputError


def _on_filled_and_scaled(classifier: Any) -> Any:
    return make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), classifier)


LEARNERS: dict[str, Callable[[], Any]] = {
    "forest": RandomForestClassifier,
    "extra-trees": ExtraTreesClassifier,
    "tree": lambda: DecisionTreeClassifier(min_samples_leaf=5),
    "logistic": lambda: _on_filled_and_scaled(LogisticRegression(max_iter=1000)),
    "bayes": lambda: _on_filled_and_scaled(GaussianNB()),
    "svm": lambda: _on_filled_and_scaled(SVC()),
}


def base_learner(name: str) -> Any:
    """A new, unfitted classifier."""
    if name not in LEARNERS:
        raise InputError(f"there is no learner {name!r}; choose from {', '.join(LEARNERS)}")
    return LEARNERS[name]()

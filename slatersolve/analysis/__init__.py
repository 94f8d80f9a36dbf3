"""Explaining a ranking: cycles, tied optima, single pairs, constraints and uncertainty."""

from slatersolve.analysis.comparisons import Comparison
from slatersolve.analysis.coverage import uncompared_groups
from slatersolve.analysis.diagnosis import Cycle, Diagnosis, diagnose
from slatersolve.analysis.explanation import Explanation, explain
from slatersolve.analysis.majority import majority_graph
from slatersolve.analysis.price import Price, constraint_price
from slatersolve.analysis.resampling import Bootstrap, bootstrap
from slatersolve.analysis.swaps import free_swaps, has_other_optimum
from slatersolve.analysis.tied_optima import Optima, optima

__all__ = [
    "Bootstrap",
    "Comparison",
    "Cycle",
    "Diagnosis",
    "Explanation",
    "Optima",
    "Price",
    "bootstrap",
    "constraint_price",
    "diagnose",
    "explain",
    "free_swaps",
    "has_other_optimum",
    "majority_graph",
    "optima",
    "uncompared_groups",
]

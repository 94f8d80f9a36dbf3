"""Explaining a ranking: cycles, tied optima, single pairs, constraints and uncertainty."""

from slatersolve.analysis.coverage import uncompared_groups
from slatersolve.analysis.swaps import free_swaps, has_other_optimum

__all__ = ["free_swaps", "has_other_optimum", "uncompared_groups"]

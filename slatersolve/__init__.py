"""Provably optimal rankings from pairwise preferences."""

from slatersolve.errors import InputError
from slatersolve.formats import read
from slatersolve.relation import Relation
from slatersolve.result import Progress, Result
from slatersolve.solver.many import Results, solve_many
from slatersolve.solver.solve import solve

__version__ = "0.1.0"

__all__ = [
    "InputError",
    "Progress",
    "Relation",
    "Result",
    "Results",
    "read",
    "solve",
    "solve_many",
]

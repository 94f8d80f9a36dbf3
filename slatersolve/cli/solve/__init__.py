"""`slatersolve solve`: files become jobs, jobs become answers, and answers are printed."""

from slatersolve.cli.solve.command import solve

__all__ = ["solve"]

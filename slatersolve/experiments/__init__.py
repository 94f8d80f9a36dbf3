"""The papers' experiments: idealised learners, their figures, and the position-error study."""

from slatersolve.experiments.simulation import Comparison, Outcome, Setting, simulate

__all__ = ["Comparison", "Outcome", "Setting", "simulate"]

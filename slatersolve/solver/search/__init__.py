"""Heuristic search for good orders."""

"""Explaining a ranking: cycles, tied optima, single pairs, constraints and uncertainty."""

import lazy_loader

# The names are in __init__.pyi. Every `solve` command uses three, and should not load the rest.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

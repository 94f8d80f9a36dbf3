"""From a relation to a verified result: reductions, methods and the verdict."""

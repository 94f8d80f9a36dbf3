"""numba loops over arrays: no labels, files or clocks. Importing one imports numba."""

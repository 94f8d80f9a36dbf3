"""Lists, dictionaries, arrays and DataFrames, whether passed in or parsed from JSON."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from slatersolve.errors import InputError
from slatersolve.formats import json_data, numpy_files
from slatersolve.formats.ballot_lines import read_ballot_lines
from slatersolve.formats.cells import is_array, is_number, is_value, text_of
from slatersolve.formats.grid import Grid
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.places import choice_columns
from slatersolve.formats.reading import Parsed
from slatersolve.formats.shapes import COLUMN_OPTIONS, read_grid, refuse_options
from slatersolve.formats.spreadsheets import frame_grid
from slatersolve.formats.vocabulary import names_a_game_log


def read_data(name: str, container: str, data: Any, options: ReadOptions) -> list[Parsed]:
    if isinstance(data, Mapping):
        data = json_data.unwrap(name, container, data, options)
    if isinstance(data, Grid):
        return read_grid(data, options)
    if hasattr(data, "columns"):
        return read_grid(frame_grid(data), options)
    if isinstance(data, np.ndarray):
        return _read_array(name, container, data, options)
    if hasattr(data, "tocoo") or hasattr(data, "adj"):
        raise InputError("pass a graph or a sparse matrix to Relation or to solve, not to read")
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise InputError("this is no file, table or list")
    return _read_list(name, container, list(data), options)


def _read_array(name: str, container: str, array: Any, options: ReadOptions) -> list[Parsed]:
    if array.dtype.names and array.ndim == 1:
        return read_grid(
            Grid.of_rows(name, container, [array.dtype.names, *array.tolist()]), options
        )
    is_matrix = numpy_files.is_square(array) and options.shape in (None, "matrix")
    if not is_matrix and (array.ndim == 2 or (array.ndim == 1 and array.dtype.kind in "UO")):
        return _read_list(name, container, array.tolist(), options)
    refuse_options(name, "a matrix", options, *COLUMN_OPTIONS)
    return numpy_files.read_array(name, container, array, None, options)


def _read_list(name: str, container: str, data: list[Any], options: ReadOptions) -> list[Parsed]:
    if not data:
        raise InputError("the list is empty")
    if isinstance(data[0], Mapping):
        return read_grid(json_data.records_grid(name, container, data), options)
    if all(isinstance(entry, str) and not is_number(entry) for entry in data):
        return [read_ballot_lines(name, map(text_of, data), options.unranked)]
    for number, row in enumerate(data, 1):
        if not _is_list(row):
            raise InputError(f"{name}, row {number}: expected a list, a record or a ballot")
    if all(map(_is_matrix, data)):
        as_matrix = replace(options, format="matrix")
        grids = (Grid.of_rows(f"{name}, matrix {k}", container, m) for k, m in enumerate(data, 1))
        stack = (read_grid(grid, as_matrix)[0] for grid in grids)
        return [replace(parsed, group=str(k)) for k, parsed in enumerate(stack, 1)]
    if not options.given(*COLUMN_OPTIONS) and _are_ballots(data, options.shape):
        lines = (text_of(list(row)) + " * 1" if len(row) else "" for row in data)
        parsed = read_ballot_lines(name, lines, options.unranked)
        return [replace(parsed, account=f"ballots ({container}; names, best first)")]
    return read_grid(Grid.of_rows(name, container, data), options)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or is_array(value)


def _is_matrix(rows: Any) -> bool:
    is_square = len(rows) > 0 and all(_is_list(row) and len(row) == len(rows) for row in rows)
    return is_square and all(is_value(text_of(cell)) for cell in rows[0])


def _are_ballots(rows: list[Any], shape: str | None) -> bool:
    """Whether lists hold names, best first, and are not pairs or a table under a header."""
    top = list(map(text_of, rows[0]))
    if shape not in (None, "choices", "ballots") or names_a_game_log(top):
        return False
    if any(isinstance(level, list | tuple | set) for row in rows for level in row):
        return True
    if (shape is None and {len(row) for row in rows} == {2}) or (
        choice_columns(top) and not is_number(top[0])
    ):
        return False
    cells = [cell for row in rows[:300] for cell in row]
    return shape == "choices" or all(isinstance(c, str) and c and not is_number(c) for c in cells)

"""Square matrices as R, pandas and spreadsheets write them."""

from __future__ import annotations

from math import isclose

import numpy as np

from slatersolve.arrays import Bools, Floats
from slatersolve.errors import InputError
from slatersolve.formats import matrix_names
from slatersolve.formats.cells import Notation, is_missing, key, loose_number, name_in, quoted
from slatersolve.formats.grid import Row
from slatersolve.formats.layout import Layout
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.reading import Parsed, amount, numbered_labels, two_readings
from slatersolve.formats.vocabulary import TOTALS
from slatersolve.limits import check_dense_items
from slatersolve.relation import Relation

_BLANKS = {"zero": "--blanks zero", "1 minus the opposite cell": "--blanks complement"}


def read_matrix(layout: Layout, has_header: bool, options: ReadOptions) -> Parsed:
    square = _Square(layout, has_header)
    notes = [layout.container]
    if square.fill_blanks(options.blanks):
        notes.append("empty cells are 1 minus their opposites")
    parts = ("; ".join(notes), options.transpose, square.warnings)
    return parsed_matrix(np.nan_to_num(square.matrix, copy=False), square.labels, *parts)


def parsed_matrix(
    matrix: Floats, labels: list[str], container: str, transpose: bool, warnings: list[str]
) -> Parsed:
    relation = Relation(matrix.T if transpose else matrix, labels)
    weights = relation.matrix()
    if len(labels) > 2 and weights.any() and np.array_equal(weights, weights.T):
        warnings = [*warnings, "the matrix is symmetric, so it prefers no item to another"]
    account = f"matrix ({container}; {'columns beat rows' if transpose else 'rows beat columns'})"
    return Parsed(relation, account, [amount(int(np.count_nonzero(weights)), "weight")], warnings)


class _Square:
    """The numbers of the matrix, NaN where a cell is missing, with columns in the rows' order."""

    def __init__(self, layout: Layout, has_header: bool) -> None:
        self.layout, self.grid = layout, layout.grid
        self.named = matrix_names.has_row_names(layout, has_header)
        self.warnings: list[str] = []
        columns = matrix_names.column_names(layout, self.named) if has_header else []
        self.has_totals = len(columns) > 2 and key(columns[-1]) in TOTALS and self._rows_add_up()
        if self.has_totals:
            self.warnings.append(f"left out the column {quoted(columns.pop())}")
        self.size = len(columns) or len(layout.top) - self.named
        check_dense_items(self.size)
        self.lines: list[int] = []
        self.lengths: list[int] = []
        names, self.matrix = self._read_rows(has_header, columns)
        self.labels = columns or numbered_labels(self.size)
        if self.named:
            matrix_names.check_distinct(names, self.grid.name, "rows")
            self.labels, order = matrix_names.align(names, columns or names, self.grid.name)
            self.matrix = self.matrix[:, order]

    def fill_blanks(self, blanks: str | None) -> bool:
        """Settle the missing cells, and say whether they were taken for complements."""
        matrix, diagonal = self.matrix, self.matrix.diagonal().copy()
        np.fill_diagonal(matrix, 0)
        missing, lower = np.isnan(matrix), np.tri(self.size, k=-1, dtype=bool)
        half = next((h for h in (lower, lower.T) if h.any() and not (matrix[h] > 0).any()), None)
        others = np.empty(0) if half is None else matrix[half.T & ~missing]
        are_shares = others.max(initial=0) <= 1 and bool((others % 1).any())
        is_triangle = half is not None and bool(missing[half].all())
        if not is_triangle:
            self._check_lengths()
        if not self.named and len(set(diagonal[diagonal >= 0])) > 1:
            self._doubt_diagonal(is_triangle, diagonal)
        if blanks == "complement" or (blanks is None and is_triangle and are_shares):
            self._complement(missing if half is None else missing | half)
            return True
        if blanks is None and missing.any():
            self._never_compared(missing, is_triangle)
        elif blanks is None and are_shares and self.size > 2 and others.all():
            self.warnings.append(
                "one triangle is all zero; if it is the complement, pass --blanks complement"
            )
        return False

    def _rows_add_up(self) -> bool:
        rows = [[loose_number(c) or 0 for c in row[self.named :]] for row in self.layout.below[:9]]
        return all(isclose(sum(row[:-1]), row[-1], rel_tol=0.02) for row in rows)

    def _read_rows(self, has_header: bool, columns: list[str]) -> tuple[list[str], Floats]:
        size, named = self.size, self.named
        own_column = {name: k for k, name in enumerate(columns)} if named else {}
        names: list[str] = []
        rows: list[Floats] = []
        for line, row in self.layout.numbered(has_header):
            name = name_in(row[0])
            if len(rows) == size and named and (key(name) in TOTALS or not any(row[1:])):
                self.warnings.append(f"left out the row {quoted(name)}")
                continue
            if len(rows) == size:
                raise self.grid.error(line, f"a row too many for a square of {size} columns")
            if any(row[named + size + self.has_totals :]):
                raise self.grid.error(line, f"the matrix is ragged: more than {size} cells here")
            if named and not name:
                raise self.grid.error(line, "this row has no name")
            cells = row[named : named + size]
            rows.append(self._numbers(cells, own_column.get(name, len(rows)), line))
            names.append(name)
            self.lines.append(line)
            self.lengths.append(len(cells))
        if len(rows) != size or not size:
            shape = f"{amount(len(rows), 'row')} and {amount(size, 'column')}"
            raise InputError(f"{self.grid.name}: a matrix is square, but this has {shape}")
        return names, np.array(rows)

    def _numbers(self, cells: Row, diagonal: int, line: int) -> Floats:
        notation = self.layout.notation
        row = np.full(self.size, np.nan)
        numbers = row[: len(cells)]
        plain = [*cells[:diagonal], "", *cells[diagonal + 1 :]]
        numbers[:] = notation.plain_numbers(plain[: len(cells)])
        known: dict[str, float] = {}
        for column in np.flatnonzero(~((numbers >= 0) & (numbers < np.inf))).tolist():
            cell = cells[column]
            try:
                numbers[column] = known[cell] = (
                    known[cell] if cell in known else _weight(cell, notation)
                )
            except InputError as error:
                if column != diagonal:
                    place = f"{self.grid.unit} {line}, column {column + 1 + self.named}"
                    raise InputError(f"{self.grid.name}, {place}: {error}") from None
        return row

    def _doubt_diagonal(self, is_triangle: bool, diagonal: Floats) -> None:
        if is_triangle:  # its empty row and column were dropped, so these are weights
            raise InputError(f"{self.grid.name}: a triangle needs names, or 0 on its diagonal")
        if self.size > 2 and (diagonal > 0).all():
            self.warnings.append(
                "the diagonal varies, and is ignored; if these are scores, pass --format scores"
            )

    def _complement(self, missing: Bools) -> None:
        matrix = self.matrix
        if (matrix > 1).any():
            raise InputError(f"{self._place(matrix > 1)}: above 1, so it has no complement")
        matrix[missing] = np.nan
        matrix[missing] = np.round(1 - matrix.T[missing], 15)

    def _never_compared(self, missing: Bools, is_triangle: bool) -> None:
        if (one_sided := missing & ~missing.T).any():
            problem = "one triangle is empty" if is_triangle else "the weight is missing"
            raise two_readings(self._place(one_sided), problem, _BLANKS)
        pairs = amount(missing.sum() // 2, "pair")
        self.warnings.append(f"{pairs} with both cells empty, read as never compared")

    def _check_lengths(self) -> None:
        for row, length in enumerate(self.lengths):
            if length < self.size and not length == row == self.size - 1:
                cause = f"this row has {amount(length, 'cell')}, not {self.size}"
                raise self.grid.error(self.lines[row], f"the matrix is ragged: {cause}")

    def _place(self, cells: Bools) -> str:
        row, column = divmod(int(cells.argmax()), self.size)
        line = f"{self.grid.name}, {self.grid.unit} {self.lines[row]}"
        return f"{line}, column {quoted(self.labels[column])}"


def _weight(cell: str, notation: Notation) -> float:
    if is_missing(cell) and cell.lower() != "nan":
        return np.nan
    above, slash, below = cell.partition("/")
    if not slash or cell.startswith("#"):
        return notation.weight(cell)
    wins, games = notation.weight(above.strip()), notation.weight(below.strip())
    if not games and wins:
        raise InputError(f"{quoted(cell)} divides by zero")
    return wins / games if games else 0.0

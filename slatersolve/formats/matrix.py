"""Square matrices as R, pandas and spreadsheets write them."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

import numpy as np

from slatersolve.arrays import Bools, Floats
from slatersolve.errors import InputError
from slatersolve.formats.cells import Notation, is_missing, is_value, listed, name_in, quoted
from slatersolve.formats.grid import Row
from slatersolve.formats.layout import Layout
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.reading import Parsed, amount, folded, numbered_labels, two_readings
from slatersolve.limits import check_dense_items
from slatersolve.relation import Relation


def has_row_names(layout: Layout, has_header: bool) -> bool:
    rows = layout.below if has_header else [layout.top, *layout.below]
    if not all(is_value(row[0]) for row in rows):
        return True
    if not has_header or not rows:
        return False
    names = [cell for cell in layout.top if cell]
    is_wider = layout.is_whole and len(layout.top) == len(rows) + 1
    return not layout.top[0] or is_wider or {row[0] for row in rows} == set(names)


def read_matrix(layout: Layout, has_header: bool, options: ReadOptions) -> Parsed:
    cells = _Cells(layout, has_header)
    matrix, warnings = cells.filled(options.blanks)
    account = f"matrix ({layout.container}; {'columns beat rows' if options.transpose else 'rows beat columns'}"
    account += "; the empty half is the complement)" if cells.complemented else ")"
    return parsed_matrix(matrix.T if options.transpose else matrix, cells.labels, account, warnings)


def parsed_matrix(matrix: Floats, labels: list[str], account: str, warnings: list[str]) -> Parsed:
    relation = Relation(matrix, labels)
    weights = relation.matrix()
    if len(labels) > 2 and weights.any() and np.array_equal(weights, weights.T):
        warnings = [*warnings, "the matrix is symmetric, so it prefers no item to another"]
    return Parsed(relation, account, [amount(np.count_nonzero(weights), "weight")], warnings)


class _Cells:
    """The numbers of the matrix, NaN where a cell is missing, with columns in the rows' order."""

    def __init__(self, layout: Layout, has_header: bool) -> None:
        self.layout, self.name = layout, layout.grid.name
        self.complemented = False
        named = has_row_names(layout, has_header)
        columns = self._column_names(named) if has_header else None
        size = len(layout.top) - named if columns is None else len(columns)
        check_dense_items(size)
        self.lines: list[int] = []
        self.lengths: list[int] = []
        names, rows = [], []
        for line, row in layout.numbered(has_header):
            names.append(name_in(row[0]))
            if len(rows) == size:
                raise layout.grid.error(
                    line, f"one row too many for a matrix of {amount(size, 'column')}"
                )
            if any(row[named + size :]):
                raise layout.grid.error(line, f"the matrix is ragged: more than {size} cells here")
            own = len(rows)
            if named and columns and names[-1] in columns:
                own = columns.index(names[-1])
            rows.append(self._numbers(row[named : named + size], size, own, line, named))
            self.lines.append(line)
            self.lengths.append(len(row) - named)
        if len(rows) != size or not size:
            raise InputError(
                f"{self.name}: a matrix is square, but this has {amount(len(rows), 'row')} "
                f"and {amount(size, 'column')}"
            )
        self.matrix = np.array(rows)
        self.labels = self._labels(names if named else None, columns)
        self.is_named = named

    def filled(self, blanks: str | None) -> tuple[Floats, list[str]]:
        matrix, size = self.matrix, len(self.matrix)
        diagonal = matrix.diagonal().copy()
        np.fill_diagonal(matrix, 0)
        missing, warnings = np.isnan(matrix), []
        lower = np.tri(size, k=-1, dtype=bool)
        half = next((h for h in (lower, lower.T) if size > 1 and not (matrix[h] > 0).any()), None)
        shares = np.empty(0) if half is None else matrix[half.T & ~missing]
        are_shares = shares.max(initial=0) <= 1 and bool((shares % 1).any())
        is_triangle = half is not None and bool(missing[half].all())
        if is_triangle and not self.is_named and len(set(diagonal[diagonal >= 0])) > 1:
            raise InputError(f"{self.name}: a triangle needs its diagonal, as 0 or NA, or names")
        if not is_triangle:
            self._check_lengths()
        if blanks == "complement" or (blanks is None and is_triangle and are_shares):
            self._complement(missing if half is None else missing | half)
        elif blanks is None and missing.any():
            warnings.append(self._never_compared(missing, is_triangle))
        elif blanks is None and are_shares and size > 2 and shares.all():
            warnings.append(
                "one triangle is all zero; if it is the complement, pass --blanks complement"
            )
        if not self.is_named and size > 2 and _looks_like_scores(matrix, diagonal):
            warnings.append("the diagonal varies, and is ignored; for scores, pass --format scores")
        return np.nan_to_num(matrix, copy=False), warnings

    def _complement(self, missing: Bools) -> None:
        matrix = self.matrix
        if (matrix > 1).any():
            raise self._error(matrix > 1, "a weight above 1 has no complement; write 70% or 0.7")
        matrix[missing] = np.nan
        matrix[missing] = np.round(1 - matrix.T[missing], 15)
        self.complemented = True

    def _never_compared(self, missing: Bools, is_triangle: bool) -> str:
        if (one_sided := missing & ~missing.T).any():
            problem = "one triangle is empty" if is_triangle else "the weight is missing"
            readings = {"zero": "--blanks zero", "1 minus the opposite cell": "--blanks complement"}
            raise two_readings(self._place(one_sided), problem, readings)
        return f"{amount(missing.sum() // 2, 'pair')} with both cells empty, read as never compared"

    def _check_lengths(self) -> None:
        size = len(self.matrix)
        for row, length in enumerate(self.lengths):
            if length < size and not length == row == size - 1:
                cause = f"the matrix is ragged: this row has {amount(length, 'cell')}, not {size}"
                raise self.layout.grid.error(self.lines[row], cause)

    def _place(self, cells: Bools) -> str:
        row, column = divmod(int(cells.argmax()), len(cells))
        line = f"{self.name}, {self.layout.grid.unit} {self.lines[row]}"
        return f"{line}, column {quoted(self.labels[column])}"

    def _error(self, cells: Bools, cause: str) -> InputError:
        return InputError(f"{self._place(cells)}: {cause}")

    def _column_names(self, named: bool) -> list[str]:
        top, below = self.layout.top, self.layout.below
        # R's short header, once saved by a spreadsheet, has its empty cell at the end.
        is_shifted = top[0] and not top[-1] and any(row[0] == top[0] for row in below)
        names = top[:-1] if is_shifted else top[named:]
        if "" in names:
            raise InputError(f"{self.name}: column {names.index('') + 1 + named} has no name")
        _check_distinct(names, self.name, "columns")
        return names

    def _numbers(self, cells: Row, size: int, diagonal: int, line: int, named: bool) -> Floats:
        numbers = np.full(size, np.nan)
        notation = self.layout.notation
        if diagonal < len(cells):
            own, cells[diagonal] = cells[diagonal], "0"
        if notation.is_plain and "_" not in "".join(cells):
            with suppress(ValueError):
                numbers[: len(cells)] = list(map(float, cells))
        for column in np.flatnonzero(~((numbers >= 0) & (numbers < np.inf))[: len(cells)]).tolist():
            try:
                numbers[column] = _weight(cells[column], notation)
            except InputError as error:
                place = f"{self.layout.grid.unit} {line}, column {column + 1 + named}"
                raise InputError(f"{self.name}, {place}: {error}") from None
        if diagonal < len(cells):
            numbers[diagonal] = np.nan
            with suppress(InputError):
                numbers[diagonal] = _weight(own, notation)
        return numbers

    def _labels(self, rows: list[str] | None, columns: list[str] | None) -> list[str]:
        size = len(self.matrix)
        if rows is None:
            return columns or numbered_labels(size)
        _check_distinct(rows, self.name, "rows")
        if "" in rows:
            raise self.layout.grid.error(self.lines[rows.index("")], "this row has no name")
        if columns is None:
            return rows
        for spelling in (str, folded, as_r_spells):
            place = {spelling(name): k for k, name in enumerate(columns)}
            if len(place) == size and place.keys() == set(map(spelling, rows)):
                self.matrix = self.matrix[:, [place[spelling(name)] for name in rows]]
                return rows
        if is_counter(rows) or set(rows).isdisjoint(columns):
            return columns if is_counter(rows) else rows
        raise InputError(
            f"{self.name}: rows and columns must name the same items, but only rows have "
            f"{listed(sorted(set(rows) - set(columns)))} and only columns "
            f"{listed(sorted(set(columns) - set(rows)))}"
        )


def is_counter(names: list[str]) -> bool:
    """Whether names merely number their rows or columns: 0, 1, ... or V1, V2, ..."""
    numbers = [name.lstrip("VX") for name in names]
    return any(numbers == [str(k + start) for k in range(len(names))] for start in (0, 1))


def as_r_spells(name: str) -> str:
    """R's data frames turn the column `Man City` into `Man.City`, and `7` into `X7`."""
    name = "".join(letter if letter.isalnum() else "." for letter in name)
    return "X" + name if name[:1].isdigit() else name


def _looks_like_scores(matrix: Floats, diagonal: Floats) -> bool:
    return bool((diagonal > 0).all() and len(set(diagonal)) > 1 and np.isfinite(matrix).all())


def _check_distinct(names: list[str], file: str, what: str) -> None:
    if len(set(names)) < len(names):
        name = Counter(names).most_common(1)[0][0]
        first, second = [k + 1 for k, other in enumerate(names) if other == name][:2]
        raise InputError(
            f"{file}: the label {quoted(name)} is repeated, in {what} {first} and {second}"
        )


def _weight(cell: str, notation: Notation) -> float:
    if is_missing(cell) and cell.lower() != "nan":
        return np.nan
    above, slash, below = cell.partition("/")
    if not slash:
        return notation.weight(cell)
    wins, games = notation.weight(above.strip()), notation.weight(below.strip())
    if not games and wins:
        raise InputError(f"{quoted(cell)} divides by zero")
    return wins / games if games else 0.0

"""Chosen columns of a long table, each as its distinct cells and a code for every row."""

from __future__ import annotations

import csv
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count, islice
from operator import itemgetter
from typing import Any

import numpy as np

from slatersolve.arrays import Bools, Floats, Ints32
from slatersolve.errors import InputError, TooLargeError
from slatersolve.formats.cells import name_in, text_of
from slatersolve.formats.grid import ROWS_AT_A_TIME, Row
from slatersolve.formats.layout import Layout, is_comment, too_wide
from slatersolve.formats.table import column_name
from slatersolve.limits import MAX_ARCS


@dataclass(frozen=True)
class Column:
    cells: list[str]
    codes: Ints32

    def __getitem__(self, row: int) -> str:
        return self.cells[int(self.codes[row])]

    def test(self, predicate: Callable[[str], bool]) -> Bools:
        return np.fromiter(map(predicate, self.cells), bool, len(self.cells))[self.codes]

    def cells_in(self, rows: Bools) -> list[str]:
        used = np.bincount(self.codes[rows], minlength=len(self.cells))
        return [self.cells[code] for code in np.flatnonzero(used).tolist()]


class Columns:
    """One pass over the table. All later work is per distinct cell, or on whole arrays."""

    def __init__(self, layout: Layout, header: Row, wanted: Sequence[int]) -> None:
        self.layout, self.header = layout, header
        self.comments = 0
        self._start = layout.body_index if any(header) else layout.top_index
        wanted = list(dict.fromkeys(wanted))
        try:
            encoded = _encode(self._blocks([layout.columns[k] for k in wanted]), len(wanted))
        except csv.Error:
            deque(layout.grid.numbered(), 0)  # meets the same fault, and names its line
            raise
        self._columns = dict(zip(wanted, encoded, strict=True))

    def __getitem__(self, column: int) -> Column:
        return self._columns[column]

    def blank(self) -> Bools:
        return ~reduce(np.logical_or, (column.test(bool) for column in self._columns.values()))

    def repeated_headers(self) -> Bools:
        """The rows that repeat the header, as where files were joined."""
        same = [column.test(self.header[k].__eq__) for k, column in self._columns.items()]
        return reduce(np.logical_and, same)

    def place(self, row: int) -> str:
        grid = self.layout.grid
        return f"{grid.unit} {grid.line_of(self._start + row)}"

    def error(self, row: int, column: int, cause: object) -> InputError:
        name = column_name(self.header, column)
        return InputError(f"{self.layout.grid.name}, {self.place(row)}, column {name}: {cause}")

    def numbers(self, column: int, rows: Bools, parse: Callable[[str], float]) -> Floats:
        """The column's numbers. A cell that is none is an error only in `rows`."""
        cells, faults = self[column].cells, {}
        values = self.layout.notation.plain_numbers(cells)
        for code in np.flatnonzero(~((values >= 0) & (values < np.inf))).tolist():
            try:
                values[code] = parse(cells[code])
            except InputError as error:
                values[code], faults[cells[code]] = 0, str(error)
        if faults and (bad := rows & self[column].test(faults.__contains__)).any():
            row = int(bad.argmax())
            raise self.error(row, column, faults[self[column][row]])
        return values[self[column].codes]

    def _blocks(self, wanted: list[int]) -> Iterator[list[Any]]:
        grid, width = self.layout.grid, max(self.layout.columns) + 1
        if grid.blocks:
            yield from grid.blocks(wanted)
            return
        rows = islice(grid.rows(), self._start, None)
        getters, first = [itemgetter(k) for k in wanted], itemgetter(0)
        done = 0
        while block := list(islice(rows, ROWS_AT_A_TIME)):
            regular = set(map(len, block)) == {width}
            starts = "\n" + "\n".join(map(first, block)) if regular else ""
            if not regular or any(f"\n{mark}" in starts for mark in "#%`"):
                block = [self._regular(row, done + k, width) for k, row in enumerate(block)]
            done += len(block)
            yield [list(map(getter, block)) for getter in getters]

    def _regular(self, row: Row, index: int, width: int) -> Row:
        grid = self.layout.grid
        if row and is_comment(grid, row):
            self.comments += 1
            return [""] * width
        if "".join(row[width:]).strip():
            raise grid.error(grid.line_of(self._start + index), too_wide(row, self.layout.columns))
        return row + [""] * (width - len(row))


def _encode(blocks: Iterator[list[Any]], width: int) -> list[Column]:
    seen: list[dict[Any, int]] = [defaultdict(count().__next__) for _ in range(width)]
    codes = [array("i") for _ in range(width)]
    for block in blocks:
        for values, known, coded in zip(block, seen, codes, strict=True):
            try:
                coded.fromlist(list(map(known.__getitem__, values)))
            except TypeError:  # a list or an object in a JSON record
                coded.fromlist([known[text_of(value)] for value in values])
        if len(codes[0]) > MAX_ARCS:
            raise TooLargeError(f"the table is past the limit of {MAX_ARCS:,} rows")
    return [
        Column(_cleaned(list(known)), np.frombuffer(coded, np.int32))
        for known, coded in zip(seen, codes, strict=True)
    ]


def _cleaned(values: list[Any]) -> list[str]:
    if set(map(type, values)) == {str} and (text := "".join(values)).isascii() and "'" not in text:
        return list(map(str.strip, values))  # the same as below, and much faster
    return [name_in(text_of(value)) for value in values]

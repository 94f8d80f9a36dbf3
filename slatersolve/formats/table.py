"""A small table, held whole."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from slatersolve.errors import InputError
from slatersolve.formats.cells import Notation, key, listed, quoted


@dataclass(frozen=True)
class Table:
    """Trimmed cells under a header, without titles, empty rows or empty columns.

    Every row is as wide as the header. `lines[k]` is where `rows[k]` stands in the file.

    >>> Table("t.csv", ["size"], [["1,5"]], [2]).number(0, 0)
    1.5
    """

    name: str
    header: list[str]
    rows: list[list[str]] = field(repr=False)
    lines: list[int] = field(repr=False)
    notation: Notation = field(default_factory=Notation)
    unit: str = "line"

    def place(self, row: int, column: int | None = None) -> str:
        """Where a row or a cell is, for a message."""
        line = f"{self.name}, {self.unit} {self.lines[row]}"
        return line if column is None else f"{line}, column {column_name(self.header, column)}"

    def number(self, row: int, column: int) -> float:
        """The finite number in a cell, or an error that names its place."""
        try:
            return self.notation.number(self.rows[row][column])
        except InputError as error:
            raise InputError(f"{self.place(row, column)}: {error}") from None

    def column(self, name: str) -> int:
        """The index of the column with this name, or with this number from 1."""
        return find_column(self.header, name, self.name)

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def matching(self, patterns: Sequence[str]) -> list[int]:
        """The columns that names or patterns choose. Each must choose at least one."""
        chosen: set[int] = set()
        for pattern in split_lists(patterns, self.header):
            chosen.update(matches(self.header, pattern) or [self.column(pattern)])
        return sorted(chosen)

    def where(self, rows: Sequence[int]) -> Table:
        return replace(self, rows=[self.rows[k] for k in rows], lines=[self.lines[k] for k in rows])


def column_name(header: Sequence[str], column: int) -> str:
    return quoted(header[column]) if header[column] else str(column + 1)


def find_column(header: Sequence[str], name: str, file: str) -> int:
    found = [k for k, cell in enumerate(header) if cell == name]
    found = found or [k for k, cell in enumerate(header) if key(cell) == key(name) != ""]
    if len(found) > 1:
        raise InputError(f"{file}: {len(found)} columns are named {quoted(name)}; give its number")
    if found:
        return found[0]
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(header):
        return int(name) - 1
    known = f"the columns are {listed(header, 30)}" if any(header) else "there is no header"
    raise InputError(f"{file}: no column is named {quoted(name)}; {known}")


def split_lists(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """`a,b` stands for two patterns, unless it is itself a name."""
    return [part.strip() for p in patterns for part in ([p] if p in names else p.split(","))]


def matches(names: Sequence[str], pattern: str) -> list[int]:
    if pattern in names:
        return [k for k, name in enumerate(names) if name == pattern]
    return [k for k, name in enumerate(names) if fnmatchcase(name.casefold(), pattern.casefold())]

"""Where the table lies in a grid: under which titles and header, and in which columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from slatersolve.errors import InputError
from slatersolve.formats.cells import Notation, is_missing, is_number, is_value, name_in, trimmed
from slatersolve.formats.grid import Grid, Row
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.reading import amount
from slatersolve.formats.table import Table
from slatersolve.formats.vocabulary import names_a_game_log

_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 30_000
_MOST_TITLES = 30
_RULE = re.compile(r":?-{3,}:?")


class _Line(NamedTuple):
    position: int
    cells: Row


@dataclass(frozen=True)
class Layout:
    """A table's first row (`top`, perhaps a header) and a sample of the rows below it.

    Both hold only `columns`, the grid's columns that are not empty.
    """

    grid: Grid
    top: Row
    below: list[Row]
    top_index: int
    body_index: int
    columns: list[int]
    titles: int
    is_whole: bool
    top_is_short: bool
    decimal: str | None

    @cached_property
    def notation(self) -> Notation:
        cells = set(chain(self.top, *self.below))
        return Notation.of(cells, self.decimal, self.grid.decimal)

    @property
    def container(self) -> str:
        """The container's name, for the summary, which must own up to any title."""
        titles = f", below {amount(self.titles, 'title or comment row')}" if self.titles else ""
        return self.grid.container + titles

    def numbered(self, header: bool) -> Iterator[tuple[int, Row]]:
        """The data rows and their lines. A row that ends early is left short."""
        columns, width = self.columns, len(self.columns)
        kept, all_kept = set(columns), columns == list(range(width))
        start = self.body_index if header else self.top_index
        for line, raw in islice(self.grid.numbered(), start, None):
            row = list(map(str.strip, raw))
            if not any(row) or is_comment(self.grid, row):
                continue
            if len(row) > width or not all_kept:
                if any(cell for k, cell in enumerate(row) if k not in kept):
                    raise self.grid.error(line, too_wide(row, columns))
                row = [row[k] for k in columns if k < len(row)]
            yield line, row

    def table(self, header: bool = True) -> Table:
        width = len(self.columns)
        lines, rows = [], []
        for line, row in self.numbered(header):
            row = [name_in(cell) for cell in row] + [""] * (width - len(row))
            if not (header and row == self.top):
                lines.append(line)
                rows.append(row)
        if not rows:
            raise InputError(f"{self.grid.name}: the table is empty: it has only a header")
        notation = Notation.of(set(chain(*rows)), self.decimal, self.grid.decimal)
        names = self.top if header else [""] * width
        return Table(self.grid.name, names, rows, lines, notation, self.grid.unit)


def is_comment(grid: Grid, row: Row) -> bool:
    if row[0].startswith("```"):  # the fence around a table pasted from Markdown
        return True
    if grid.container == "text":
        return row[0].startswith("#") or row[0] == "%"
    lone = not any(row[1:])
    return grid.unit == "line" and not grid.blocks and row[0].startswith("#" if lone else "# ")


def too_wide(row: Row, columns: list[int]) -> str:
    return (
        f"this row has {len(row)} cells, where the table has {max(columns) + 1}; "
        "a name or number that holds the delimiter needs quotes"
    )


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    lines, is_whole = _sample(grid)
    titles = 0 if grid.blocks else _count_titles(grid, lines, options)
    (top_index, top), *rest = lines[titles:]
    body_index = top_index + 1
    if rest and all(_RULE.fullmatch(cell) for cell in rest[0].cells if cell):  # Markdown
        body_index = rest.pop(0).position + 1
    below = [cells for _, cells in rest if not is_comment(grid, cells)]
    if not grid.blocks and is_comment(grid, top) and top[0] != "#" * (grid.container != "text"):
        top = _uncommented(top)
    short = _is_one_short(top, below) and options.header is not False
    top = [""] * short + top
    # Under a header, a row with more cells is a fault, which must not widen the table.
    headed = options.shape != "choices" and (len(top) > 2 or names_a_game_log(top))
    width = max(len(top), _commonest_width([top, *below])) if headed else None
    if names_a_game_log(top):
        width = len(top)
    columns = sorted({k for row in [top, *below] for k, cell in enumerate(row[:width]) if cell})
    if not columns:
        raise InputError(f"{grid.name}: the file is empty")
    if _has_row_names_last(top, below, columns[-1]):
        columns.insert(0, columns.pop())
    top, *below = (
        [name_in(row[k]) if k < len(row) else "" for k in columns] for row in [top, *below]
    )
    return Layout(
        grid, top, below, top_index, body_index, columns, titles, is_whole, short, options.decimal
    )


def _sample(grid: Grid) -> tuple[list[_Line], bool]:
    lines: list[_Line] = []
    cells = 0
    for index, (_, row) in enumerate(grid.numbered()):
        row = list(map(trimmed, row))
        if any(row) or (grid.blocks and not index):
            if len(lines) >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and len(lines) > 12):
                return lines, False
            lines.append(_Line(index, row))
            cells += len(row)
    if not lines:
        raise InputError(f"{grid.name}: the file is empty")
    return lines, True


def _count_titles(grid: Grid, lines: list[_Line], options: ReadOptions) -> int:
    rows = [line.cells for line in lines]
    data = [row for row in rows if not is_comment(grid, row)]
    if not data:
        raise InputError(f"{grid.name}: the file is empty but for comments")
    usual = _commonest_width(data)
    header = _find_game_header(grid, rows, usual) if options.header is not False else None
    if header is not None:
        return header
    filled = max(sum(map(bool, row)) for row in data[len(data) // 2 :])
    for k, row in enumerate(rows):
        if is_comment(grid, row):
            continue
        near = lines[k : k + 4]
        set_apart = near[-1].position - near[0].position >= len(near)  # by an empty row
        if options.shape == "choices" and not set_apart:
            return k
        is_title = _is_title(row, usual, filled, set_apart) or _is_above_header(rows[k : k + 3])
        if row is data[-1] or not is_title:
            return k
    return 0


def _find_game_header(grid: Grid, rows: list[Row], width: int) -> int | None:
    """The row that names a game log's columns, if no data comes before it."""
    full_rows = 0
    for k, row in enumerate(rows[:_MOST_TITLES]):
        if is_comment(grid, row) and len(_uncommented(row)) != width:
            continue
        if names_a_game_log(row) and len(row) >= width - 1:
            return k
        if sum(map(bool, row)) == width and not is_comment(grid, row):
            full_rows += 1  # a title with a comma in it may look like one
            if full_rows > 2 or all(map(is_number, row)):
                break
    return None


def _is_title(row: Row, width: int, filled: int, set_apart: bool) -> bool:
    cells = [cell for cell in row if cell]
    if all(map(is_value, cells)) or filled < 2:
        return False
    if len(cells) == 1:
        return True
    if set_apart and len(cells) < filled - 1:
        return True
    wordy = sum(map(is_value, cells)) < len(cells) / 2
    return wordy and not width - 1 <= len(row) <= width and (set_apart or len(row) < width)


def _is_above_header(rows: list[Row]) -> bool:
    """Whether the first row names groups of columns, the second columns, and the third is data."""
    if len(rows) < 3 or any(map(is_number, rows[0] + rows[1])):
        return False
    groups, names = (sum(not is_value(cell) for cell in row) for row in rows[:2])
    return groups < names and any(map(is_number, rows[2]))


def _has_row_names_last(top: Row, below: list[Row], last: int) -> bool:
    names = {row[last] if last < len(row) else "" for row in below}
    is_named = len(names) == len(below) > 1 and not any(map(is_value, names)) and names <= set(top)
    return is_named and all(is_value(row[0]) for row in below)


def _uncommented(row: Row) -> Row:
    first = row[0].lstrip("#% ")
    return [first, *row[1:]] if first else row[1:]


def _commonest_width(rows: list[Row]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def _is_one_short(top: Row, below: list[Row]) -> bool:
    """Whether the header has no cell above the row names, as R writes it."""
    if not below or not top[0] or _commonest_width(below) != len(top) + 1:
        return False
    names = [row[0] for row in below]
    if set(names) <= set(top) and (len(names) == len(top) or len(names) > 10):
        return True
    has_last = any(len(row) > len(top) and row[-1] for row in below)
    counted = names == [str(k + 1) for k in range(len(names))]
    wordy = not any(is_number(cell) or is_missing(cell) for cell in top)
    distinct = len(set(names)) == len(names)
    return has_last and wordy and distinct and (len(top) > 2 or (counted and names_a_game_log(top)))

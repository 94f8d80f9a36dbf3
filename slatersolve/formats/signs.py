"""The signs by which a table's first row is a header, and by which the table is a matrix."""

from __future__ import annotations

from slatersolve.formats import vocabulary as words
from slatersolve.formats.ballot_tables import choice_columns, is_ranking, ranking_column
from slatersolve.formats.cells import is_missing, is_number, is_value, key
from slatersolve.formats.grid import Row
from slatersolve.formats.layout import Layout
from slatersolve.formats.matrix import as_r_spells, has_row_names, is_counter
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.reading import folded, two_readings

_COLUMN_WORDS = [*words.ITEMS, *words.TASKS, *words.VOTERS, "winner", "loser", "source", "target"]


def first_row_is_header(layout: Layout, options: ReadOptions) -> bool:
    top, below = layout.top, layout.below
    if layout.grid.blocks or layout.top_is_short:
        return True
    if options.header is not None:
        return options.header
    given = [options.winner, options.loser, options.item, options.task, options.value]
    given += [options.group_by, options.weight, options.count, *options.sides, *options.columns]
    if any(name and not name.isdecimal() for name in given) or words.names_a_game_log(top):
        return True
    if _names_its_rows(layout) or (
        not top[0] and all(top[1:]) and not all(map(is_number, top[1:]))
    ):
        return True
    if all(map(is_value, top)):
        return _is_numeric_header(layout) and options.shape != "edges"
    columns = list(zip(*below, strict=True))
    for name, cells in zip(top, columns, strict=False):
        filled = [cell for cell in cells if not is_missing(cell)]
        if not is_value(name) and 2 * sum(map(is_number, filled)) > len(filled):
            # One word among numbered nodes is a node; a header has no number beside it.
            return not any(map(is_number, top)) or len(top) > 3 or not is_number(top[-1])
    rest = {cell for row in below for cell in row}
    fresh = [name for name in top if name not in rest and not is_value(name)]
    if len(fresh) < len(top) - 1 or any(map(is_number, top)) or ranking_column([top]) is not None:
        return False
    is_worded = any(words.is_one_of(name, _COLUMN_WORDS) for name in fresh)
    is_sided = len(fresh) == len(top) and any(
        len(key(top[p.first])) > 1 for p in words.find_sides(top)
    )
    if is_worded or is_sided or choice_columns(top) or ranking_column(below) is not None:
        return True
    return len(top) > 2 and len(fresh) == len(top) and options.shape != "choices"


def is_matrix(layout: Layout, header: bool) -> bool:
    """Whether the table is a matrix, be it a faulty one. Raises if it could be something else."""
    rows = layout.below if header else [layout.top, *layout.below]
    named = has_row_names(layout, header)
    cells = [row[named:] for row in rows]
    size = len(layout.top) - named
    sample = [cell for row in cells[:20] for cell in row[:20]]
    is_numeric = sum(map(is_value, sample)) >= 0.7 * len(sample)
    if header and _names_its_rows(layout):
        return True
    if header and words.names_a_game_log(layout.top):
        return False
    if (
        not is_numeric
        or not size
        or (not header and named and not all(is_value(r[0]) for r in cells))
    ):
        return False
    diagonal = [row[k] for k, row in enumerate(cells[:size])]
    is_neutral = _is_neutral(diagonal, header and named)
    is_square = len(rows) == size if layout.is_whole else len(rows) < size
    if not is_square:
        return _is_misshapen(layout, header, named, is_neutral, len(rows))
    if is_neutral or (size == 1 and not header):
        return True
    if header and named and not is_counter([row[0] for row in rows]):
        return False  # rows and columns name different things: scores or ballots
    if header and any(words.is_one_of(name, words.VOTERS) for name in layout.top):
        return False
    readings = {"a matrix whose diagonal is ignored": "--format matrix"}
    if not header and not named and size < 4 and all(c.isdecimal() for r in cells for c in r[:2]):
        readings["an edge list"] = "--format edges"
    if size > 2 and all(is_ranking(row, size) for row in cells):
        readings["ballots, a voter a row and 1 best"] = "--format ballots"
    elif header or named:
        readings["scores, an item a row"] = "--format scores"
    if len(readings) > 1:
        raise two_readings(layout.grid.name, "a square table with values on its diagonal", readings)
    return True


def _is_misshapen(layout: Layout, header: bool, named: bool, is_neutral: bool, rows: int) -> bool:
    """Whether a table that is not square was meant as a matrix, so that its error says so."""
    size = len(layout.top) - named
    if not is_neutral or min(rows, size) < 2 or abs(rows - size) > max(2, size // 2):
        return False
    if header or size > 3 or named:
        return rows > 2 or not named
    if size == 3 and rows == 2:
        readings = {"a matrix that lacks a row": "mend the file", "an edge list": "--format edges"}
        raise two_readings(
            layout.grid.name, "2 rows of 3 numbers, with an empty diagonal", readings
        )
    return False


def _is_neutral(diagonal: Row, named: bool) -> bool:
    """Whether a diagonal says nothing: empty, zero, or all one value such as 0.5."""
    values = {
        cell.rstrip("0").rstrip(".,") if "." in cell or "," in cell else cell for cell in diagonal
    }
    values = {cell for cell in values if is_number(cell) and cell.strip("0.,e+%")}
    usual = {"0.5", "0,5", ".5", "50%", "1/2", "½"}
    if len(values) != 1 or not all(map(is_number, diagonal)):
        return not values
    is_constant = len(set(diagonal)) == 1
    return is_constant and (values <= usual or (len(diagonal) > 3 and not named))


def _names_its_rows(layout: Layout) -> bool:
    """Whether most names in the first column are also in the first row, over numbers."""
    top, below = layout.top, layout.below
    if not below or (is_number(top[0]) and top[-1]):
        return False
    columns = {
        spelling(name) for name in top[bool(top[-1]) :] if name for spelling in (folded, str)
    }
    names = [row[0] for row in below]
    shared = sum(folded(name) in columns or as_r_spells(name) in columns for name in names)
    cells = [cell for row in below[:20] for cell in row[1:20]]
    is_numeric = sum(map(is_value, cells)) >= 0.7 * len(cells)
    if all(map(is_value, names)):  # numbers for names prove little, unless all of them match
        return (
            is_numeric
            and shared == len(set(names)) == len(names)
            and (len(names) == len(top) - 1 or not layout.is_whole)
        )
    return (
        is_numeric
        and 2 * shared >= len(names)
        and (
            len(top) > 3
            or not is_value(top[-1])
            or not top[0]
            or (not top[-1] and len(names) == len(top) - 1 == shared)
        )
    )


def _is_numeric_header(layout: Layout) -> bool:
    """Whether a row of distinct whole numbers stands above a square with an empty diagonal."""
    top, below = layout.top, layout.below
    if not top[0] and is_counter(top[1:]) and below and below[0][0] in ("0", "1") and len(top) > 2:
        return is_counter([row[0] for row in below])
    is_square = len(below) == len(top) if layout.is_whole else len(below) < len(top)
    if (
        len(top) < 3
        or not is_square
        or len(set(top)) < len(top)
        or not all(map(str.isdecimal, top))
    ):
        return False
    return _is_neutral([row[k] for k, row in enumerate(below)], named=False)

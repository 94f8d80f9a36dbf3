"""The signs by which a table's first row is a header, and by which the table is a matrix."""

from __future__ import annotations

from slatersolve.formats import vocabulary as words
from slatersolve.formats.cells import is_missing, is_number, is_value, key, loose_number
from slatersolve.formats.grid import Row
from slatersolve.formats.layout import Layout
from slatersolve.formats.matrix_names import as_r_spells, has_row_names, is_counter
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.places import choice_columns, is_ranking, ranking_column
from slatersolve.formats.reading import folded, two_readings

_COLUMN_WORDS = [*words.ITEMS, *words.TASKS, *words.VOTERS, "winner", "loser", "source", "target"]
_AS_MATRIX = {"a matrix whose diagonal is ignored": "--format matrix"}
_AS_SCORES = {"scores, an item a row": "--format scores"}
_AS_EDGES = {"an edge list": "--format edges"}


def first_row_is_header(layout: Layout, options: ReadOptions) -> bool:
    top = layout.top
    if layout.grid.blocks or layout.top_is_short:
        return True
    if options.header is not None:
        return options.header
    given = [options.winner, options.loser, options.item, options.task, options.value]
    given += [options.group_by, options.weight, options.count, *options.sides, *options.columns]
    if any(name and not name.isdecimal() for name in given) or words.names_a_game_log(top):
        return True
    if options.shape == "choices":
        return _is_worded_header(layout, options)
    has_corner = not top[0] and all(top[1:]) and not all(map(is_value, top))
    if has_corner or _names_its_rows(layout):
        return True
    if all(map(is_value, top)):
        return _is_numeric_header(layout) and options.shape != "edges"
    return _is_worded_header(layout, options)


def is_matrix(layout: Layout, header: bool) -> bool:
    """Whether the table is a matrix, be it a faulty one. Raises if it could be something else."""
    if header and _names_its_rows(layout):
        return True
    rows = layout.below if header else [layout.top, *layout.below]
    named = has_row_names(layout, header)
    cells = [row[named:] for row in rows]
    size = len(layout.top) - named
    if header and words.names_a_game_log(layout.top):
        return False
    if not size or not _is_numeric(cells) or _has_names(cells):
        return False
    is_neutral = _is_neutral([row[k] for k, row in enumerate(cells[:size])])
    if not (len(rows) == size if layout.is_whole else len(rows) <= size):
        return is_neutral and _is_misshapen(layout, header, named, len(rows))
    if header and named and not is_counter([row[0] for row in rows]):
        if is_neutral and size > 1 and not is_counter(layout.top[1:]):
            problem = "a square table whose rows and columns have different names"
            raise two_readings(layout.grid.name, problem, _AS_MATRIX | _AS_SCORES)
        return is_neutral
    if is_neutral or (size == 1 and not header):
        return True
    if header and any(words.is_one_of(name, [*words.VOTERS, "id"]) for name in layout.top):
        return False
    if others := _other_readings(cells, header or named):
        problem = "a square table with values on its diagonal"
        raise two_readings(layout.grid.name, problem, _AS_MATRIX | others)
    return True


def _is_worded_header(layout: Layout, options: ReadOptions) -> bool:
    top, below = layout.top, layout.below
    rest = {cell for row in below for cell in row}
    fresh = [name for name in top if name not in rest and not is_value(name)]
    is_worded = any(words.is_one_of(name, _COLUMN_WORDS) for name in fresh)
    if any(map(is_number, top)):  # years or numbers for columns, or a row of data
        return (is_worded and len(top) > 3) or 2 * len(fresh) > len(top) > 3
    for name, cells in zip(top, zip(*below, strict=True), strict=False):
        filled = [cell for cell in cells if not is_missing(cell)]
        if not is_value(name) and 2 * sum(map(is_number, filled)) > len(filled):
            return True
    if len(fresh) < len(top) - 1 or ranking_column([top]) is not None:
        return False
    if is_worded or choice_columns(top) or ranking_column(below) is not None:
        return True
    is_sided = any(len(key(top[pair.first])) > 1 for pair in words.find_sides(top))
    return len(fresh) == len(top) and (is_sided or (len(top) > 2 and options.shape != "choices"))


def _other_readings(cells: list[Row], has_names: bool) -> dict[str, str]:
    """What else a square of numbers with values on its diagonal could be."""
    size = len(cells[0])
    diagonal = {row[k] for k, row in enumerate(cells)}
    is_filler = len(diagonal) == 1 and (size > 3 or diagonal.isdisjoint("123"))
    readings = {}
    if size > 2 and all(is_ranking(row, size) for row in cells):
        readings["ballots, a voter a row and 1 best"] = "--format ballots"
    elif has_names and not is_filler:
        readings |= _AS_SCORES
    has_nodes = all(cell.isdecimal() for row in cells for cell in row[:2])
    if size < 4 and has_nodes and not has_names and not is_filler:
        readings |= _AS_EDGES
    return readings


def _is_misshapen(layout: Layout, header: bool, named: bool, rows: int) -> bool:
    """Whether a table that is not square was meant as a matrix, so that its error says so."""
    size = len(layout.top) - named
    if min(rows, size) < 2 or abs(rows - size) > max(2, size // 2):
        return False
    if header or named or size > 3:
        return rows > 2 or not named
    if size == 3 and rows in (2, 4):
        problem = f"{rows} rows of 3 numbers, with an empty diagonal"
        raise two_readings(
            layout.grid.name, problem, {"a matrix that is not square": "mend the file"} | _AS_EDGES
        )
    return False


def _is_numeric(rows: list[Row]) -> bool:
    """Whether cells are numbers but for a few faults, which the matrix's reader will point out."""
    cells = [cell for row in rows[:20] for cell in row[:20]]
    values = sum(map(is_value, cells))
    return values == len(cells) or (values >= 0.7 * len(cells) and any(map(is_number, cells)))


def _has_names(rows: list[Row]) -> bool:
    """Whether a column holds words alone."""
    columns = zip(*rows[:5], strict=True) if len(rows) > 2 else ()
    return any(not any(map(is_value, column)) for column in columns)


def _is_neutral(diagonal: Row) -> bool:
    """Whether a diagonal says nothing: it is empty, zero, or a half throughout."""
    values = {loose_number(cell) if is_number(cell) else 0 for cell in diagonal}
    return values <= {0} or values == {0.5} or set(diagonal) == {"1/2"}


def _names_its_rows(layout: Layout) -> bool:
    """Whether the names in the first column are also in the first row, over numbers."""
    top, below = layout.top, layout.below
    if not below or (is_number(top[0]) and top[-1]):
        return False
    if not _is_numeric([row[1:] for row in below]):
        return not top[0] and [row[0] for row in below] == top[1:]
    # R's short header, once saved by a spreadsheet, has its empty cell at the end.
    columns = {folded(name) for name in (top[1:] if top[-1] else top) if name}
    names = [row[0] for row in below]
    shared = sum(
        not columns.isdisjoint((folded(name), folded(as_r_spells(name)))) for name in names
    )
    is_complete = len(names) == len(top) - 1 or not layout.is_whole
    if is_complete and shared == len(set(names)) == len(names):
        return True
    # A few of them are proof of a faulty matrix only if they are words, and this is no edge list.
    is_arc = len(top) < 4 and bool(top[0]) and is_value(top[-1])
    return 2 * shared >= len(names) and not all(map(is_value, names)) and not is_arc


def _is_numeric_header(layout: Layout) -> bool:
    """Whether a row of distinct whole numbers stands above a square with an empty diagonal."""
    top, below = layout.top, layout.below
    if len(top) < 3 or not below:
        return False
    if not top[0] and is_counter(top[1:]):  # as pandas writes a table without names
        return is_counter([row[0] for row in below]) or not any(is_value(row[0]) for row in below)
    is_square = len(below) == len(top) if layout.is_whole else len(below) <= len(top)
    are_names = len(set(top)) == len(top) and all(map(str.isdecimal, top))
    return is_square and are_names and _is_neutral([row[k] for k, row in enumerate(below)])

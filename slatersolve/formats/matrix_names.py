"""The names of a matrix's rows and columns, and how they correspond."""

from __future__ import annotations

from collections import Counter

from slatersolve.errors import InputError
from slatersolve.formats.cells import is_value, listed, quoted
from slatersolve.formats.layout import Layout
from slatersolve.formats.reading import folded


def has_row_names(layout: Layout, has_header: bool) -> bool:
    rows = layout.below if has_header else [layout.top, *layout.below]
    words = sum(not is_value(row[0]) for row in rows)
    if 2 * words > len(rows) or not has_header or not rows:
        return 2 * words > len(rows)
    is_wider = layout.is_whole and len(layout.top) == len(rows) + 1
    is_corner = not layout.top[0] or (is_wider and len({row[0] for row in rows}) == len(rows))
    return is_corner or {row[0] for row in rows} == set(filter(None, layout.top))


def column_names(layout: Layout, named: bool) -> list[str]:
    top = layout.top
    # R's short header, once saved by a spreadsheet, has its empty cell at the end.
    is_shifted = top[0] and not top[-1] and any(row[0] == top[0] for row in layout.below)
    names = top[:-1] if is_shifted else top[named:]
    if "" in names:
        raise InputError(f"{layout.grid.name}: column {names.index('') + 1 + named} has no name")
    check_distinct(names, layout.grid.name, "columns")
    return names


def align(rows: list[str], columns: list[str], file: str) -> tuple[list[str], list[int]]:
    """The items' labels, and for each the column that is its own."""
    for spelling in (str, folded, as_r_spells):
        place = {spelling(name): k for k, name in enumerate(columns)}
        if len(place) == len(rows) and place.keys() == set(map(spelling, rows)):
            return rows, [place[spelling(name)] for name in rows]
    if is_counter(rows) or set(rows).isdisjoint(columns):
        return columns if is_counter(rows) else rows, list(range(len(rows)))
    raise InputError(
        f"{file}: rows and columns must name the same items, but only rows have "
        f"{listed(sorted(set(rows) - set(columns)))} and only columns "
        f"{listed(sorted(set(columns) - set(rows)))}"
    )


def is_counter(names: list[str]) -> bool:
    """Whether names merely number their rows or columns: 0, 1, ... or V1, V2, ..."""
    numbers = [name.lstrip("VX") for name in names]
    return any(numbers == [str(k + start) for k in range(len(names))] for start in (0, 1))


def as_r_spells(name: str) -> str:
    """R's data frames turn the column `Man City` into `Man.City`, and `7` into `X7`."""
    name = "".join(letter if letter.isalnum() or letter == "_" else "." for letter in name)
    return "X" + name if name[:1].isdigit() else name


def check_distinct(names: list[str], file: str, what: str) -> None:
    if len(set(names)) < len(names):
        name = Counter(names).most_common(1)[0][0]
        first, second = [k + 1 for k, other in enumerate(names) if other == name][:2]
        raise InputError(
            f"{file}: the label {quoted(name)} is repeated, in {what} {first} and {second}"
        )

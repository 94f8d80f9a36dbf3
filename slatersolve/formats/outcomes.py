"""What a winner column says: a side, a name, a score such as 1-0, or a code."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from slatersolve.arrays import Bools, Floats, Ints8, Ints32
from slatersolve.formats import vocabulary as words
from slatersolve.formats.cells import is_missing, is_number, key, listed, quoted
from slatersolve.formats.columns import Columns
from slatersolve.formats.grid import Row
from slatersolve.formats.reading import folded, two_readings
from slatersolve.formats.vocabulary import Pair

FIRST, SECOND, DRAW, UNPLAYED, UNKNOWN = range(5)
_SCORE = re.compile(r"(\d{1,9}(?:[.,]5)?|1/2|½) ?[-:\u2013\u2014] ?(\d{1,9}(?:[.,]5)?|1/2|½)")
_COMPARISONS = {"a>b": FIRST, "a>>b": FIRST, "b>a": SECOND, "b>>a": SECOND, "a=b": DRAW, "=": DRAW}
# Sets of bare numbers with one reading, if the number in front is among them.
_NUMERIC = (
    (0.5, {1.0: FIRST, 0.0: SECOND, 0.5: DRAW}),
    (2.0, {1.0: FIRST, 2.0: SECOND}),
)


def score_in(cell: str) -> tuple[float, float] | None:
    """The two sides' points in a cell such as 2-1 or 1/2-1/2."""
    if match := _SCORE.fullmatch(cell):
        first, second = (re.sub("1/2|½", ".5", part).replace(",", ".") for part in match.groups())
        return float(first), float(second)
    return None


def by_lead(leads: Floats) -> Ints8:
    return np.where(leads > 0, FIRST, np.where(leads < 0, SECOND, DRAW)).astype(np.int8)


def side_codes(header: Row, sides: Pair) -> Callable[[str], int | None]:
    """What a cell means without looking at the names in its row, or None."""
    known = dict.fromkeys(words.DRAWS, DRAW) | dict.fromkeys(words.UNPLAYED, UNPLAYED)
    pairs = [("first", "second"), ("win", "loss"), ("won", "lost"), ("w", "l")]
    one = sides.markers[0]
    if one == "white":
        pairs = [("w", "b")]
    elif one in ("home", "host", "h"):
        pairs += [("h", "a"), ("home", "away")]
    else:
        pairs += [("a", "b"), ("left", "right"), ("modela", "modelb")]
    if one == "left":
        pairs = [pair for pair in pairs if pair != ("w", "l")] + [("l", "r")]
    for first, second in [*pairs, sides.markers, (header[sides.first], header[sides.second])]:
        for word, side in ((key(first), FIRST), (key(second), SECOND)):
            if word:
                known |= dict.fromkeys((word, word + "win", word + "wins", word + "won"), side)

    def code(cell: str) -> int | None:
        if score := score_in(cell):
            return FIRST if score[0] > score[1] else SECOND if score[0] < score[1] else DRAW
        if is_number(cell):
            return DRAW if cell == "1/2" else None
        if "<" in cell or ">" in cell or "=" in cell:
            return _COMPARISONS.get(folded(cell))
        return known.get(key(cell), UNPLAYED if is_missing(cell) else None)

    return code


def read_outcomes(
    data: Columns,
    column: int,
    sides: Pair,
    players: tuple[Ints32, Ints32, dict[str, int]],
    rows: Bools,
    given: tuple[str, ...],
) -> Ints8:
    """The outcome of each of `rows`. `players` holds both sides' item numbers, and their index."""
    first, second, index = players
    cells = data[column]
    by_side = _by_side(data, column, sides, rows, given)
    named = np.array([index.get(cell, -1) if cell else -1 for cell in cells.cells])[cells.codes]
    by_name = np.where(named == first, FIRST, np.where(named == second, SECOND, UNKNOWN))
    is_name = rows & (by_name != UNKNOWN) & (len(given) < 2)
    names_only = np.where(is_name, by_name, np.where(by_side < DRAW, UNKNOWN, by_side))
    sides_fit = not (rows & (by_side == UNKNOWN)).any()
    names_fit = not (rows & (names_only == UNKNOWN)).any()
    clash = is_name & (by_side != UNKNOWN) & (by_side != by_name)
    if given == ("names",) or names_fit:
        # A name is in doubt if the same word marks draws elsewhere, or could be a side throughout.
        own = {*sides.markers, key(data.header[sides.first]), key(data.header[sides.second])}
        doubtful = set(cells.cells_in(rows & ~is_name & (by_side == DRAW)))
        doubtful |= {cell for cell in cells.cells if sides_fit and key(cell) in own}
        outcomes, clash = names_only, clash & cells.test(doubtful.__contains__) & (not given)
    elif sides_fit:
        outcomes, clash = by_side, np.zeros_like(clash)
    else:
        is_absent = (named >= 0) & (by_side < DRAW) & (len(given) < 2)
        outcomes = np.where(is_name, by_name, np.where(is_absent, UNKNOWN, by_side))
    if (unknown := rows & (outcomes == UNKNOWN)).any():
        row = int(unknown.argmax())
        raise data.error(row, column, _not_understood(data, column, sides, row, given))
    if clash.any():
        row = int(clash.argmax())
        raise two_readings(
            f"{data.layout.grid.name}, {data.place(row)}",
            f"the winner {quoted(cells[row])} has two readings",
            {"the item of that name": "--outcomes names", "a code": "--outcomes FIRST,SECOND,DRAW"},
        )
    return outcomes.astype(np.int8)


def _by_side(data: Columns, column: int, sides: Pair, rows: Bools, given: tuple[str, ...]) -> Ints8:
    cells, code = data[column].cells, side_codes(data.header, sides)
    if len(given) > 1:
        stated = {_plain(cell): side for side, cell in enumerate(given)}
        codes = [stated.get(_plain(cell), code(cell)) for cell in cells]
        codes = [
            side if _plain(cell) in stated or side not in (FIRST, SECOND) else None
            for cell, side in zip(cells, codes, strict=True)
        ]
    else:
        numeric = _numeric_codes(data[column].cells_in(rows), sides)
        codes = [numeric.get(cell, code(cell)) for cell in cells]
    known = np.array([UNKNOWN if side is None else side for side in codes], np.int8)
    return known[data[column].codes]


def _numeric_codes(cells: list[str], sides: Pair) -> dict[str, int]:
    values = {cell: value for cell in cells if isinstance(value := _plain(cell), float)}
    present = set(values.values())
    for telling, meaning in _NUMERIC:
        is_told = telling in present or (sides.markers == ("1", "2") and 2.0 in meaning)
        if is_told and present <= meaning.keys():
            return {cell: meaning[value] for cell, value in values.items()}
    return {}


def _plain(cell: str) -> float | str:
    try:
        return float(cell.replace(",", ".").replace("½", ".5"))
    except ValueError:
        return folded(cell)


def _not_understood(
    data: Columns, column: int, sides: Pair, row: int, given: tuple[str, ...]
) -> str:
    cell = data[column][row]
    players = [data[sides.first][row], data[sides.second][row]]
    if len(given) > 1:
        return f"{quoted(cell)} is none of the --outcomes {listed(given)}"
    if is_number(cell) or key(cell) in ("true", "false"):
        return (
            f"{quoted(cell)} could stand for either side; list the codes for first wins, second "
            "wins and draw, as in --outcomes 1,0 or --outcomes 0,1 or --outcomes 1,2,0"
        )
    columns = [name for name in (data.header[sides.first], data.header[sides.second]) if name]
    accepted = listed([*columns, *players, "tie", "draw", "1-0", "0-1", "1/2-1/2"])
    return (
        f"the winner {quoted(cell)} is not understood; accepted are {accepted}, "
        "or your own codes with --outcomes FIRST,SECOND,DRAW"
    )

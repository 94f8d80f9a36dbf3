"""LOLIB files: the number of items, then the matrix, with line breaks anywhere."""

from __future__ import annotations

from itertools import islice

import numpy as np

from slatersolve.errors import InputError
from slatersolve.formats.cells import is_number, quoted
from slatersolve.formats.matrix import parsed_matrix
from slatersolve.formats.reading import Parsed, numbered_labels
from slatersolve.formats.source import Source
from slatersolve.limits import check_dense_items


def is_lolib(source: Source) -> bool:
    """Whether a size stands alone on the first line, or the second after a name."""
    skip = _titles(source)
    size, *rows = (line.split() for line in source.head[skip : skip + 3] or [""])
    is_size = len(size) == 1 and size[0].isdecimal()
    if is_size and not rows:
        return size[0] not in "01" and not skip
    return is_size and all(is_number(cell) and "," not in cell for row in rows for cell in row[:9])


def read_lolib(source: Source, transpose: bool) -> Parsed:
    numbered = ((k, line.split()) for k, line in enumerate(source.text(), 1) if line.strip())
    lines = islice(numbered, _titles(source), None)
    line, cells = next(lines, (1, [""]))
    if len(cells) != 1 or not cells[0].isdecimal() or not cells[0].strip("0"):
        raise InputError(
            f"{source.name}, line {line}: a LOLIB file starts with its number of items"
        )
    size = int(cells[0][:30])
    check_dense_items(size)
    weights = np.zeros(min(size * size, len(source.data)))
    done = 0
    for line, cells in lines:
        if done + len(cells) > size * size:
            raise InputError(f"{source.name}, line {line}: more than {size} x {size} numbers")
        row = weights[done : done + len(cells)]
        try:
            row[:] = list(map(float, cells))
        except ValueError:
            row[:] = [float(cell) if _is_float(cell) else np.nan for cell in cells]
        for k in np.flatnonzero(~((row >= 0) & (row < np.inf))).tolist():
            if (done + k) % (size + 1):
                raise InputError(
                    f"{source.name}, line {line}, column {k + 1}: {quoted(cells[k])} is no "
                    "weight; weights are finite numbers and not negative"
                )
        done += len(cells)
    if done < size * size:
        raise InputError(
            f"{source.name}, line {line}: the file ends after {done:,} numbers, "
            f"but {size} items need {size * size:,}"
        )
    matrix = weights.reshape(size, size)
    return parsed_matrix(matrix, numbered_labels(size), "LOLIB", transpose, [])


def _titles(source: Source) -> int:
    """The lines above the size: comments, or the one name line of the original library."""
    comments = next((k for k, line in enumerate(source.head) if not line.startswith("#")), 0)
    return comments or int(not all(map(is_number, source.head[0].split())))


def _is_float(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True

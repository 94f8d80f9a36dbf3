"""Text whose cells are parted by tabs, semicolons, bars, commas or spaces."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from slatersolve.errors import InputError
from slatersolve.formats.grid import Grid, Row
from slatersolve.formats.source import Source

_NAMES = {"\t": "TSV", ";": "CSV with semicolons", "|": "bar-separated", ",": "CSV", " ": "text"}
_ENDS_IN_DECIMAL_COMMAS = re.compile(r"[^,\s]+\s+[^,\s]+(\s+\d+(,\d+)?)+|\d+(,\d+)?(\s+[\d,]+)+")
# What networkx's write_edgelist puts after an arc.
_ATTRIBUTES = re.compile(r" \{(?:'weight': (?:np\.\w+\()?([^\s,(){}]+)\)?)?\}$")
_MAX_CELL = 2**24


def delimited_grid(source: Source, container: str | None = None) -> Grid:
    delimiter = "\t" if container == "tsv" else _delimiter(source)
    has_attributes = delimiter == " " and bool(_ATTRIBUTES.search(source.head[-1]))
    split_on_spaces = has_attributes or (delimiter == " " and b'"' not in source.data)
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))  # logs may hold whole prompts

    def rows() -> Iterator[Row]:
        if has_attributes:
            return (_ATTRIBUTES.sub(r" \1", line).split() for line in source.text())
        if split_on_spaces:
            return map(str.split, source.text())
        return _reader(source.text(), delimiter)  # type: ignore[no-any-return]

    def numbered() -> Iterator[tuple[int, Row]]:
        if split_on_spaces:
            yield from enumerate(rows(), 1)
            return
        reader, line = _reader(source.text(), delimiter), 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{source.name}, line {line}: unbalanced quotes ({error})") from None

    decimal = "," if delimiter == ";" else "."
    return Grid(source.name, _NAMES[delimiter], rows, numbered, decimal=decimal)


def _reader(lines: Iterable[str], delimiter: str, strict: bool = True) -> Any:
    # Strict, since an unclosed quote would otherwise swallow the rest of the file unnoticed.
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _delimiter(source: Source) -> str:
    """The delimiter that gives the most lines the same number of cells."""
    lines = [line for line in source.head if not line.startswith("# ")] or source.head
    fits = {mark: _fit(lines, mark) for mark in "\t;|,"}
    best = max(fits, key=lambda mark: fits[mark][1])
    split = fits[best][0]
    if split < 0.5 and not (split and source.suffix in (".csv", ".tsv")):
        return "," if source.suffix == ".csv" and _fit(lines, " ")[0] < 0.7 else " "
    if best == "," and all(_ENDS_IN_DECIMAL_COMMAS.fullmatch(line.strip()) for line in lines):
        return " "
    if best == "\t" and split < 1 and source.suffix != ".tsv" and _fit(lines, " ")[1] == 1:
        return " "
    return best


def _fit(lines: list[str], delimiter: str) -> tuple[float, float]:
    """The share of rows that the delimiter splits, and the share split to the commonest width."""
    try:
        widths = Counter(map(len, _reader(lines, delimiter, strict=False)))
    except csv.Error:
        return 0, 0
    total = widths.total()
    counts = [count for width, count in widths.items() if width > 1]
    return sum(counts) / total, max(counts, default=0) / total

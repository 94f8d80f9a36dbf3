"""From any source to its relations: the container first, then the shape of the data in it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from slatersolve.errors import InputError
from slatersolve.formats import json_data
from slatersolve.formats.ballot_lines import is_ballot_lines, read_ballot_lines
from slatersolve.formats.delimited import delimited_grid
from slatersolve.formats.grid import Grid
from slatersolve.formats.layout import find_layout
from slatersolve.formats.lolib import is_lolib, read_lolib
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.preflib import is_preflib, read_preflib
from slatersolve.formats.reading import Parsed, Reading
from slatersolve.formats.shapes import COLUMN_OPTIONS, read_grid, refuse_options
from slatersolve.formats.source import Source, load, open_archive, unpacked
from slatersolve.formats.table import Table
from slatersolve.relation import Relation

_BINARY_MARKS = (b"PAR1", b"\xd0\xcf\x11\xe0", b"PK\x03\x04", b"\x93NUMPY")
_EDGE_SUFFIXES = (".edges", ".edgelist", ".el", ".arcs")


def read(source: Any, **options: Any) -> Relation:
    """The relation in a file of any format, a DataFrame, or a list of games, ballots or rows.

    `source` may be a path, an open file or `"-"`. `options` are the fields of `ReadOptions`.
    Labels are strings, and games and ballots are kept as the relation's `evidence`. What deserves
    a look, such as two spellings of a name, is raised as a `UserWarning`.

    >>> read(["3: a > b = c", "c > a"]).matrix().tolist()
    [[0.0, 3.0, 3.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]]
    >>> read([{"home": "x", "away": "y", "result": "0-2"}], margins=True).cost(["x", "y"])
    2.0
    """
    known = [field.name for field in fields(ReadOptions)]
    if unknown := sorted(options.keys() - known):
        raise InputError(f"read has no option {unknown[0]!r}; it has {', '.join(known)}")
    first, *others = read_all(source, ReadOptions(**options))
    if others:
        raise InputError(
            f"{first.name}: holds {len(others) + 1} relations; use slatersolve.formats.read_all"
        )
    for warning in first.warnings:
        warnings.warn(warning, stacklevel=2)
    return first.relation


def read_all(source: Any, options: ReadOptions | None = None) -> list[Reading]:
    """Every relation in a source: one, or one for each group or each matrix of a stack.

    >>> games = [("season", "winner", "loser"), (2023, "a", "b"), (2024, "b", "a")]
    >>> [reading.group for reading in read_all(games, ReadOptions(group_by="season"))]
    ['2023', '2024']
    """
    options = options or ReadOptions()
    data = unpacked(load(source)) if _is_file(source) else source
    name = data.name if isinstance(data, Source) else type(data).__name__
    with _naming(name):
        if isinstance(data, Source):
            found = _read_file(data, options)
        else:
            from slatersolve.formats.in_memory import read_data

            found = read_data(name, name, data, options)
        return [parsed.reading(name, options.binary) for parsed in found]


def read_table(source: Any, options: ReadOptions | None = None) -> Table:
    """The header and rows of a table in any container, as text.

    >>> read_table(Source("t.csv", b"Title\\n\\nx;y\\n1,5;2\\n")).number(0, 0)
    1.5
    """
    options = options or ReadOptions()
    file = unpacked(load(source))
    with _naming(file.name):
        grid = _binary_grid(file, options)
        if grid is None and json_data.is_json(file):
            data = json_data.parse_json(file)
            is_records = isinstance(data, list)
            grid = json_data.records_grid(file.name, "JSON", data) if is_records else data
        grid = grid if isinstance(grid, Grid) else delimited_grid(file, options.format)
        return find_layout(grid, options).table(options.header is not False)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Put the file's name before any error from code that does not know it."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(name):
            raise
        raise type(error)(f"{name}: {error}") from None
    except RecursionError:
        raise InputError(f"{name}: the data is nested past the limit") from None


def _is_file(source: Any) -> bool:
    return isinstance(source, Source | str | os.PathLike) or callable(getattr(source, "read", None))


def _binary_grid(source: Source, options: ReadOptions) -> Grid | None:
    from slatersolve.formats import spreadsheets

    if source.data.startswith(b"PAR1") and b"\0" in source.data:
        return spreadsheets.parquet_grid(source)
    if source.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or password-protected workbook; save it as xlsx or CSV")
    if source.data.startswith(b"PK\x03\x04"):
        with open_archive(source) as archive:
            members = archive.namelist()
        if any(member.startswith("xl/") for member in members):
            return spreadsheets.workbook_grid(source, options.sheet)
        if not all(member.endswith(".npy") for member in members):
            raise InputError("this archive is neither xlsx nor npz; unpack it, or save as xlsx")
    return None


def _read_file(source: Source, options: ReadOptions) -> list[Parsed]:
    is_binary = source.data.startswith(_BINARY_MARKS)
    may_be_json = not is_binary and options.format not in ("csv", "tsv")
    is_json = (may_be_json and json_data.is_json(source)) or options.format in ("json", "jsonl")
    if not (is_json or is_binary):
        return _read_text(source, options)
    # Imported late, as is the reader of game logs: a small matrix should load in no time.
    from slatersolve.formats import numpy_files
    from slatersolve.formats.in_memory import read_data

    name = source.name
    if grid := _binary_grid(source, options):
        return read_grid(grid, options)
    if source.data.startswith(b"PK\x03\x04"):
        refuse_options(name, "a matrix", options, *COLUMN_OPTIONS)
        return numpy_files.read_npz(source, options)
    if source.data.startswith(b"\x93NUMPY"):
        return read_data(name, "npy", numpy_files.load_npy(source), options)
    if is_json:
        return read_data(name, "JSON", json_data.parse_json(source), options)
    return _read_text(source, options)


def _read_text(source: Source, options: ReadOptions) -> list[Parsed]:
    name, format = source.name, options.format
    if format == "preflib" or (format is None and is_preflib(source)):
        refuse_options(name, "PrefLib", options, *COLUMN_OPTIONS, "transpose")
        return [read_preflib(source, options.unranked)]
    if format == "lolib" or (format in (None, "matrix") and is_lolib(source)):
        refuse_options(name, "LOLIB", options, *COLUMN_OPTIONS)
        return [read_lolib(source, options.transpose)]
    names_columns = options.given(*COLUMN_OPTIONS)
    if format in (None, "ballots") and not names_columns and is_ballot_lines(source):
        refuse_options(name, "ballots", options, "transpose")
        return [read_ballot_lines(name, source.text(), options.unranked)]
    return read_grid(delimited_grid(source, format), options, source.suffix in _EDGE_SUFFIXES)

"""Workbooks, Parquet files and DataFrames, as grids."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from slatersolve.errors import InputError, SlaterError, TooLargeError
from slatersolve.extras import require
from slatersolve.formats.cells import listed, quoted, text_of
from slatersolve.formats.grid import Grid
from slatersolve.formats.source import MAX_BYTES, Source
from slatersolve.limits import MAX_ARCS

_MAX_SHEET_ROWS = 2**20
_MAX_SHEET_CELLS = 50_000_000
_BLOCK = 2**14


@contextmanager
def damage_reported(source: Source, kind: str) -> Iterator[None]:
    """Other people's parsers raise errors of every type for a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except SlaterError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{source.name}: not a readable {kind} file: {cause}") from None


def workbook_grid(source: Source, sheet: str | None) -> Grid:
    from openpyxl import load_workbook

    with damage_reported(source, "xlsx"):
        book = load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        sheets = {page.title: page for page in book.worksheets}
        if sheet is not None and sheet not in sheets:
            raise InputError(
                f"{source.name}: no sheet is named {quoted(sheet)}, only {listed(sheets)}"
            )
        visible = [title for title, page in sheets.items() if page.sheet_state == "visible"]
        contents = {title: _rows(sheets[title]) for title in ([sheet] if sheet else visible)}
    tables = [title for title, rows in contents.items() if _is_table(rows)]
    tables = tables or [title for title, rows in contents.items() if any(rows)]
    if len(tables) > 1:
        raise InputError(
            f"{source.name}: the sheets {listed(tables)} hold tables; choose with --sheet"
        )
    if not tables:
        raise InputError(f"{source.name}: the workbook is empty")
    rows = contents[tables[0]]
    width = max(map(len, rows))
    if width * len(rows) > _MAX_SHEET_CELLS:
        raise TooLargeError(
            f"{source.name}: the sheet is past the limit of {_MAX_SHEET_CELLS:,} cells"
        )
    padded = [row + (None,) * (width - len(row)) for row in rows]
    return Grid.of_rows(source.name, f"xlsx, sheet {quoted(tables[0])}", padded)


def parquet_grid(source: Source) -> Grid:
    require("pyarrow", "parquet")
    from pyarrow import BufferReader, parquet

    with damage_reported(source, "Parquet"):
        file = parquet.ParquetFile(BufferReader(source.data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(g.total_byte_size for g in groups) > MAX_BYTES or file.metadata.num_rows > MAX_ARCS:
            raise TooLargeError(
                f"past the limit of {MAX_BYTES:,} bytes, unpacked, or {MAX_ARCS:,} rows"
            )
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        names = sorted(file.schema_arrow.names, key=lambda name: name not in index)

    def blocks(wanted: Sequence[int]) -> Iterator[list[Sequence[Any]]]:
        chosen = [names[k] for k in wanted]
        batches = file.iter_batches(_BLOCK, columns=chosen, use_threads=False)
        while True:
            with damage_reported(source, "Parquet"):
                batch = next(batches, None)
                if batch is None:
                    return
                block = [batch.column(name).to_pylist() for name in chosen]
            yield block

    header = ["" if name.startswith("__index_level_") else name for name in names]
    return Grid.of_columns(source.name, "Parquet", header, blocks)


def frame_grid(frame: Any) -> Grid:
    """A pandas DataFrame, whose index is a column unless it only counts rows, or a Polars one."""
    columns = [frame[name] for name in frame.columns] if not hasattr(frame, "iloc") else []
    header = list(map(text_of, frame.columns))
    if hasattr(frame, "iloc"):
        columns = [frame.iloc[:, k] for k in range(frame.shape[1])]
        index = frame.index
        is_counting = index.nlevels == 1 and index.dtype.kind in "iu" and index.name is None
        if not is_counting or set(index) == set(frame.columns):
            levels = [index.get_level_values(k).to_series() for k in range(index.nlevels)]
            columns, header = levels + columns, [*map(text_of, index.names), *header]
        columns = [column.astype(object).where(column.notna(), None) for column in columns]
    values = [column.to_list() for column in columns]
    if header == list(map(str, range(len(header)))):  # pandas' names for unnamed columns
        return Grid.of_rows("DataFrame", "DataFrame", list(zip(*values, strict=True)))
    return Grid.of_columns(
        "DataFrame", "DataFrame", header, lambda ks: iter([[values[k] for k in ks]])
    )


def _rows(sheet: Any) -> list[tuple[Any, ...]]:
    sheet.reset_dimensions()  # the size that a sheet claims may be wrong, either way
    rows, cells = [], 0
    for row in islice(sheet.iter_rows(values_only=True), _MAX_SHEET_ROWS):
        rows.append(tuple(row) if any(value is not None for value in row) else ())
        cells += len(row)
        if cells > _MAX_SHEET_CELLS:
            raise TooLargeError(f"the sheet is past the limit of {_MAX_SHEET_CELLS:,} cells")
    return rows


def _is_table(rows: list[tuple[Any, ...]]) -> bool:
    return sum(sum(value is not None for value in row) > 1 for row in rows[:100]) > 1

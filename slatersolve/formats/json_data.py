"""JSON, JSON Lines and the like in Python: records, columns, rows, or a matrix with labels."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from slatersolve.errors import InputError, TooLargeError
from slatersolve.formats import vocabulary as words
from slatersolve.formats.cells import is_array, key, listed, quoted, text_of
from slatersolve.formats.grid import ROWS_AT_A_TIME, Grid, Row
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.reading import two_readings
from slatersolve.formats.source import Source

# Numbers stay text, as in any other file, so that the name 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
_TELLING_KEYS = {*words.WEIGHTS, *words.COUNTS, *words.DRAW_FLAGS}
_MATRIX_KEYS = ("matrix", "weights", "relation", "relations", "data", "values")
_LABEL_KEYS = ("labels", "items", "names", "candidates", "columns")


def is_json(source: Source) -> bool:
    start = "".join(source.head[:3])[:200].replace(" ", "").replace("\t", "")
    is_named_so = source.suffix in (".json", ".jsonl", ".ndjson")
    return start.startswith(('{"', "[{", "[[", '["')) or (
        is_named_so and ("{" in start or "[" in start)
    )


def parse_json(source: Source) -> Any:
    """The value in the file, or a grid if it has a record on each line."""
    first, last = source.head[0].strip(), source.head[-1].strip()
    is_lines = len(source.head) > 1 or source.suffix == ".jsonl"
    if is_lines and first[0] + first[-1] == "{}":
        return _lines_grid(source)
    if is_lines and all(_is_whole_list(line) for line in (first, last)):
        return [_decode(source, text, k) for k, text in enumerate(source.text()) if text.strip()]
    return _decode(source, source.text().read(), 0)


def records_grid(name: str, container: str, records: Sequence[Any]) -> Grid:
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise InputError(f"{name}, record {number}: not an object, as the first one is")
    keys = list(dict.fromkeys(chain.from_iterable(records)))

    def blocks(wanted: Sequence[int]) -> Iterator[list[Sequence[Any]]]:
        for start in range(0, len(records), ROWS_AT_A_TIME):
            block = records[start : start + ROWS_AT_A_TIME]
            yield [[record.get(keys[k]) for record in block] for k in wanted]

    grid = Grid.of_columns(name, container, list(map(text_of, keys)), blocks)
    return replace(grid, is_records=True)


def unwrap(name: str, container: str, data: Mapping[Any, Any], options: ReadOptions) -> Any:
    """The grid or list that an object holds."""
    lists = {
        k: value for k, value in data.items() if isinstance(value, list | tuple) or is_array(value)
    }
    matrix = next((lists[k] for k in _MATRIX_KEYS if k in lists), None)
    labels = next((lists[k] for k in _LABEL_KEYS if k in lists), None)
    if matrix is not None and labels is not None and all(map(_is_row, matrix)):
        names = lists.get("index", labels if "columns" not in lists else [None] * len(matrix))
        if len(names) != len(matrix):
            raise InputError(f"{name}: there are {len(names)} labels for {len(matrix)} rows")
        rows = [[None, *labels], *([n, *row] for n, row in zip(names, matrix, strict=True))]
        return Grid.of_rows(name, container, rows)
    if "nodes" in lists and (arcs := lists.get("links", lists.get("edges"))) is not None:
        return _node_link(name, data, arcs)
    if data and all(isinstance(value, Mapping) for value in data.values()):
        return _nested(name, container, data, options)
    if len(lists) == 1:
        return list(*lists.values())
    if len(lists) == len(data) and len({len(values) for values in lists.values()}) == 1:
        columns = list(lists.values())
        header = list(map(text_of, lists))
        return Grid.of_columns(name, container, header, lambda ks: iter([[columns[k] for k in ks]]))
    if not lists and words.names_a_game_log(list(map(text_of, data))):
        return [data]
    raise InputError(
        f"{name}: an object with the keys ({listed(map(text_of, data))}) is no known shape; "
        'give a list of records or rows, or {"labels": [...], "matrix": [[...]]}'
    )


def _is_whole_list(line: str) -> bool:
    return line[0] + line[-1] == "[]" and line.count("[") == line.count("]")


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1


def _node_link(name: str, graph: Mapping[Any, Any], arcs: Sequence[Any]) -> list[Any]:
    if graph.get("directed") is False:
        raise InputError(f"{name}: an undirected graph states no preferences")
    if not all(isinstance(arc, Mapping) for arc in arcs):
        return list(arcs)
    nodes = (node.get("id") if isinstance(node, Mapping) else node for node in graph["nodes"])
    return [*arcs, *({"source": node, "target": node, "weight": 0} for node in nodes)]


def _nested(name: str, container: str, data: Mapping[Any, Any], options: ReadOptions) -> Grid:
    """`{"a": {"b": 3}}` is a over b; any other object of objects is a table."""
    inner = list(dict.fromkeys(chain.from_iterable(data.values())))
    if words.names_a_game_log(list(map(text_of, data))):  # as pandas writes by default
        rows = [list(data), *([column.get(k) for column in data.values()] for k in inner)]
    elif len(data) > 1 and all(row.keys() == data.keys() for row in data.values()):
        if options.shape is None and not options.transpose:
            readings = {"rows": "--format matrix", "columns, as pandas writes": "--transpose"}
            raise two_readings(name, "the outer key of this square is unclear", readings)
        rows = [[None, *inner], *([item, *map(row.get, inner)] for item, row in data.items())]
    elif not set(inner).isdisjoint(data) or len(data) == 1:
        arcs = ([one, other, weight] for one, row in data.items() for other, weight in row.items())
        rows = [["source", "target", "weight"], *([a, b, w or 0] for a, b, w in arcs)]
        rows += [[item, item, 0] for item, row in data.items() if not row]
        container += ", outer keys beat inner keys"
    else:
        rows = [[None, *inner], *([item, *map(row.get, inner)] for item, row in data.items())]
    return Grid.of_rows(name, container, rows)


def _decode(source: Source, text: str, lines_before: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = lines_before + 1 if text.count("\n") < 2 else lines_before + error.lineno
        raise InputError(f"{source.name}, line {line}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise TooLargeError(f"{source.name}: the JSON is nested past the limit") from None


def _record_blocks(source: Source) -> Iterator[list[dict[str, Any]]]:
    """A record for every line, an empty one for a blank line. One parser call reads a block."""
    lines, done = source.text(), 0
    while block := list(islice(lines, ROWS_AT_A_TIME)):
        try:
            records = _DECODER.decode(f"[{','.join(block)}]")
        except (ValueError, RecursionError):
            records = []
        if len(records) != len(block):
            records = [
                _decode(source, text, k) if text.strip() else {}
                for k, text in enumerate(block, done)
            ]
        if set(map(type, records)) != {dict}:
            line = done + 1 + [type(record) is dict for record in records].index(False)
            raise InputError(f"{source.name}, line {line}: not an object, as the first line is")
        done += len(block)
        yield records


def _lines_grid(source: Source) -> Grid:
    sampled = chain.from_iterable(islice(_record_blocks(source), 4))
    keys = list(dict.fromkeys(chain.from_iterable(sampled)))

    def blocks(wanted: Sequence[int]) -> Iterator[list[Sequence[Any]]]:
        names = [keys[k] for k in wanted]
        for records in _record_blocks(source):
            for late in set().union(*records).difference(keys):
                if key(late) in _TELLING_KEYS:
                    raise InputError(
                        f"only late records have the key {quoted(late)}; give it in the first too"
                    )
            yield [[record.get(name) for record in records] for name in names]

    header: Row = list(map(text_of, keys))
    grid = Grid.of_columns(source.name, "JSON Lines", header, blocks)
    return replace(grid, unit="line", is_records=True)

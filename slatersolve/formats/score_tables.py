"""Where the items, tasks and scores are in a wide or a long table."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from slatersolve.errors import InputError
from slatersolve.formats import vocabulary as words
from slatersolve.formats.ballot_tables import item_names, open_columns
from slatersolve.formats.cells import is_missing, is_number, key, listed, quoted
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.reading import in_order, two_readings
from slatersolve.formats.table import Table, column_name

_NAME_WORDS = words.ITEMS + words.TASKS + words.VOTERS
SPREAD = re.compile(r"\s*(?:±|\+/-|\+-).*|[*\u2020]+$")


@dataclass
class Scores:
    """For each task, the cell (row and column) that holds each item's score."""

    table: Table
    account: str
    labels: list[str]
    tasks: dict[str, dict[str, tuple[int, int]]]
    measure: str = ""  # the name of a long table's value column
    warnings: list[str] = field(default_factory=list)


def text_columns(table: Table, columns: list[int]) -> list[int]:
    """Those of the columns that hold names more than numbers."""

    def is_text(column: int) -> bool:
        filled = [cell for cell in table.cells(column) if not is_missing(cell)][:300]
        return 2 * sum(is_number(SPREAD.sub("", cell)) for cell in filled) < len(filled)

    return list(filter(is_text, columns))


def find_scores(table: Table, options: ReadOptions) -> Scores:
    long = _long_columns(table, options)
    return _long(table, *long) if long else _wide(table, options)


def _long_columns(table: Table, options: ReadOptions) -> tuple[int, int, int] | None:
    """The item, task and value columns, if the table is long."""
    header, free = table.header, open_columns(table, options)

    def named(given: str | None, vocabulary: list[str]) -> int | None:
        if given:
            return table.column(given)
        return next((k for k in free if words.is_one_of(header[k], vocabulary)), None)

    item, task = named(options.item, words.ITEMS), named(options.task, words.TASKS + words.VOTERS)
    texts = text_columns(table, free)
    names = {*texts, item, task} - {None}
    numbers = [k for k in free if k not in names and (k or key(header[k]) or not any(header))]
    repeats = {k: len(set(table.cells(k))) < len(table.rows) for k in names if k is not None}
    is_crossed = len(names) > 1 and all(repeats.values()) and bool(numbers)
    is_named_so = item is not None and task is not None and (repeats[item] or len(header) == 3)
    if not (options.task or options.value or is_crossed or is_named_so):
        return None
    others = [k for k in texts if k not in (item, task)]
    if len(others) == 1 and (item is None) != (task is None):
        item, task = (others[0], task) if item is None else (item, others[0])
    value = table.column(options.value) if options.value else None
    if value is None and len(numbers) == 1:
        value = numbers[0]
    if item is None or task is None or value is None or len({item, task, value}) < 3:
        raise InputError(
            f"{table.name}: this looks like a long score table; say which of "
            f"{', '.join(column_name(header, k) for k in free[:30])} is which with --item, --task "
            "and --value (or, for an edge list, pass --format edges)"
        )
    return item, task, value


def _long(table: Table, item: int, task: int, value: int) -> Scores:
    tasks: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
    for k, row in enumerate(table.rows):
        if not row[item] or not row[task]:
            raise InputError(f"{table.place(k, task if row[item] else item)}: the name is missing")
        if row[item] in tasks[row[task]]:
            raise InputError(
                f"{table.place(k)}: {quoted(row[item])} already has a score for this task, "
                f"on {table.unit} {table.lines[tasks[row[task]][row[item]][0]]}; "
                "average the runs first, or part them with --group-by"
            )
        tasks[row[task]][row[item]] = (k, value)
    names = (column_name(table.header, k) for k in (item, task, value))
    account = "long, items {}, tasks {}, scores {}".format(*names)
    ordered = {name: tasks[name] for name in in_order(tasks)}
    return Scores(table, account, in_order(set(table.cells(item))), ordered, table.header[value])


def _wide(table: Table, options: ReadOptions) -> Scores:
    header, free = table.header, open_columns(table, options)
    names = _name_column(table, options)
    texts = [] if options.columns else text_columns(table, free)
    columns = [k for k in free if k != names and k not in texts and any(table.cells(k))]
    warnings = []
    if not options.columns and any(header):
        tasks_only = [k for k in columns if not _is_no_task(header[k])] or columns
        if left_out := [k for k in sorted(columns + texts) if k not in (*tasks_only, names)]:
            shown = ", ".join(column_name(header, k) for k in left_out)
            warnings.append(f"left out {shown}, taken for no task; to choose, pass --columns")
        columns = tasks_only
    if not columns:
        raise InputError(f"{table.name}: no column holds scores")
    across = item_names(table, columns) if len(columns) > 1 else [header[columns[0]] or "1"]
    down = _row_names(table, names)
    rows_are_tasks = names is not None and words.is_one_of(header[names], words.TASKS)
    where = f"in column {column_name(header, names)}" if names is not None else "numbered by row"
    if options.transpose or (rows_are_tasks and not options.item):
        tasks = {
            task: {item: (row, k) for item, k in zip(across, columns, strict=True)}
            for row, task in enumerate(down)
        }
        return Scores(
            table, f"items {listed(across, 6)}, tasks {where}", across, tasks, "", warnings
        )
    rows = {item: row for row, item in enumerate(down)}
    tasks = {
        task: {item: (row, k) for item, row in rows.items()}
        for task, k in zip(across, columns, strict=True)
    }
    return Scores(table, f"items {where}, tasks {listed(across)}", list(rows), tasks, "", warnings)


def _is_no_task(name: str) -> bool:
    parts = re.findall(r"[^\W_]+", name.casefold())
    is_summary = any(part in words.SUMMARIES for part in parts)
    return is_summary or not parts or parts[0] in words.NOT_TASKS or key(name) == "score"


def _name_column(table: Table, options: ReadOptions) -> int | None:
    if options.item:
        return table.column(options.item)
    header = table.header
    free = open_columns(table, replace(options, columns=()))
    texts = text_columns(table, free)
    known = [k for k in free if words.is_one_of(header[k], _NAME_WORDS)]
    candidates = [k for k in known if k in texts] or texts or known[:1]
    if len(candidates) > 1:
        names = [quoted(header[k]) if header[k] else str(k + 1) for k in candidates[:5]]
        readings = {name: f"--item {name}" for name in names}
        raise two_readings(table.name, "this score table's column of items is unclear", readings)
    is_index = any(table.header) and not table.header[0]
    return candidates[0] if candidates else 0 if is_index else None


def _row_names(table: Table, column: int | None) -> list[str]:
    if column is None:
        return [str(row + 1) for row in range(len(table.rows))]
    first: dict[str, int] = {}
    for row, name in enumerate(table.cells(column)):
        if not name:
            raise InputError(f"{table.place(row, column)}: the name is missing")
        if first.setdefault(name, row) != row:
            line = f"{table.unit} {table.lines[first[name]]}"
            raise InputError(
                f"{table.place(row, column)}: the label {quoted(name)} is repeated from {line}"
            )
    return list(first)

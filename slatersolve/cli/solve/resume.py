"""The JSON Lines file that a batch appends to, and picks up from after an interruption."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from slatersolve import formats
from slatersolve.cli import terminal
from slatersolve.cli.solve.answer import Request
from slatersolve.cli.solve.inputs import is_standard_output
from slatersolve.errors import InputError

_OPENING = b'{"file": '


class Journal:
    """The finished results in a file, which need not exist yet. With no path, it does nothing.

    A half-written last line, and results that Ctrl-C cut short, are dropped and solved again.
    """

    def __init__(self, path: str | None, request: Request, files: list[str]) -> None:
        self.earlier: list[dict[str, Any]] = []
        self.done: dict[str, set[str | None]] = defaultdict(set)
        self._path = None if path is None else Path(path)
        self.is_standard_output = self._path is not None and is_standard_output(self._path)
        if self._path is not None and self._path.is_file():
            self._pick_up(self._path, request, set(files))

    def append(self, record: dict[str, Any]) -> None:
        if self._path is not None:
            with self._path.open("a", encoding="ascii") as file:
                file.write(terminal.json_line(record) + "\n")

    def _pick_up(self, path: Path, request: Request, files: set[str]) -> None:
        if "-" in files:
            raise InputError("--resume needs files that can be read again, not standard input")
        content = path.read_bytes()
        records = _records(path, content)
        self.earlier = [record for record in records if record.get("stopped") != "interrupted"]
        _refuse_stale(path, [each for each in self.earlier if each["file"] in files], request)
        for record in self.earlier:
            self.done[record["file"]].add(record.get("group"))
        kept = "".join(terminal.json_line(record) + "\n" for record in self.earlier).encode()
        if kept != content:
            formats.write_atomically(path, kept)
        terminal.note(f"{path}: resuming after {len(self.earlier)} finished")


def _records(path: Path, content: bytes) -> list[dict[str, Any]]:
    *lines, unfinished = content.split(b"\n")
    records = [_record(path, number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not _OPENING.startswith(unfinished[: len(_OPENING)]):
        raise _not_a_result(path, len(lines) + 1)
    return records


def _record(path: Path, number: int, line: bytes) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise _not_a_result(path, number) from None
    match record:
        case {"file": str(), "ranking": list()} if not isinstance(record.get("group"), list | dict):
            return dict(record)
    raise _not_a_result(path, number)


def _not_a_result(path: Path, number: int) -> InputError:
    return InputError(f"{path}, line {number}: this is not what solve --json prints")


def _refuse_stale(path: Path, records: list[dict[str, Any]], request: Request) -> None:
    stamps = {(each["file"], str(each["fingerprint"])) for each in records if "fingerprint" in each}
    for file, fingerprint in sorted(stamps):
        if request.fingerprint(formats.load(file)) != fingerprint:
            raise InputError(
                f"{path}: its result for {file} came from other data, reading options or "
                "constraints; delete that line, or name another file"
            )

"""Bytes from a path, standard input or an open file, and the text in them."""

from __future__ import annotations

import gzip
import io
import os
import sys
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from slatersolve.errors import InputError, TooLargeError

MAX_BYTES = 2**30
_BLOCK = 2**24
_HEAD_CHARACTERS = 2**18
_HEAD_LINES = 200


@dataclass(frozen=True)
class Source:
    """The bytes of a file, and the name that messages call it by.

    >>> Source("games.CSV.gz", b"").suffix
    '.csv'
    """

    name: str
    data: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    def text(self) -> io.TextIOWrapper:
        """A fresh stream of the text, decoded as it is read."""
        return io.TextIOWrapper(io.BytesIO(self.data), self._encoding)

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, stripped of nothing but their line ends."""
        lines: list[str] = []
        size = 0
        for line in self.text():
            if line.strip():
                lines.append(line.rstrip("\n"))
                size += len(line)
            if len(lines) == _HEAD_LINES or (size > _HEAD_CHARACTERS and len(lines) > 8):
                break
        if not lines:
            raise InputError(f"{self.name}: the file is empty")
        if any("\0" in line for line in lines):
            raise self._not_text()
        return lines

    @cached_property
    def _encoding(self) -> str:
        from charset_normalizer import from_bytes

        # A sample of four bytes leaves the choice to which encoding is valid, not to statistics.
        match = from_bytes(
            self.data,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            steps=1,
            chunk_size=4,
            threshold=100,
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise self._not_text()
        return "utf_8_sig" if match.encoding == "utf_8" else match.encoding

    def _not_text(self) -> InputError:
        return InputError(
            f"{self.name}: this is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order "
            "mark, nor an xlsx, Parquet or NumPy file; save it as CSV in UTF-8"
        )


def load(source: Any) -> Source:
    """The bytes of a path, an open file, or standard input for `"-"`.

    >>> load(io.StringIO("a > b")).data
    b'a > b'
    """
    if isinstance(source, Source):
        return source
    if hasattr(source, "read"):
        name = str(getattr(source, "name", "<stream>"))
        return Source(name, _read_within_limit(source, name))
    name = os.fsdecode(source)
    if name == "-":
        return Source(name, _read_within_limit(sys.stdin.buffer, name))
    try:
        with Path(name).open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, name)
            return Source(name, _read_within_limit(file, name))
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror or error}") from None


def unpacked(source: Source) -> Source:
    """`source` without its gzip wrapping, if it has one."""
    if not source.data.startswith(b"\x1f\x8b"):
        return source
    try:
        with gzip.open(io.BytesIO(source.data)) as file:
            return Source(source.name, _read_within_limit(file, source.name))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{source.name}: the gzip data is damaged: {error}") from None


def open_archive(source: Source) -> zipfile.ZipFile:
    """The zip archive behind an xlsx or npz file, once its unpacked size has been checked."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(f"{source.name}: the archive is damaged: {error}") from None
    _check_size(sum(member.file_size for member in archive.infolist()), source.name)
    return archive


def _read_within_limit(file: Any, name: str) -> bytes:
    buffer = io.BytesIO()
    try:
        while block := file.read(_BLOCK):
            _check_size(buffer.tell() + len(block), name)
            buffer.write(block.encode(errors="replace") if isinstance(block, str) else block)
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: {error}; pass the path, or open it in binary mode") from None
    return buffer.getvalue()


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"{name}: past the limit of {MAX_BYTES:,} bytes, unpacked")

"""A relation as it was read, with an account of what was understood."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from slatersolve.errors import InputError
from slatersolve.formats.cells import quoted
from slatersolve.relation import Relation

_MOST_LOOKALIKES = 5
_NOT_SEEN = re.compile(r"[\s\u200b-\u200f\u2060\ufeff\xad]+")


@dataclass(frozen=True)
class Reading:
    """One relation from the file `name`. `group` tells it from the file's others, if any.

    `summary` is one line on how the file was understood, and `warnings` are what deserves a look.
    """

    relation: Relation
    name: str
    group: str | None
    summary: str
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Parsed:
    """What a format's reader found. `account` names the format and the columns."""

    relation: Relation
    account: str
    tallies: Sequence[str] = ()
    warnings: Sequence[str] = ()
    group: str | None = None

    def reading(self, name: str, binary: bool) -> Reading:
        where = name if self.group is None else f"{name}, group {quoted(self.group)}"
        tallies = ", ".join([amount(len(self.relation), "item"), *self.tallies])
        warnings = [*self.warnings, *_lookalikes(self.relation.labels)]
        return Reading(
            self.relation.binary() if binary else self.relation,
            name,
            self.group,
            f"{where}: {self.account}: {tallies}",
            tuple(f"{where}: {warning}" for warning in warnings),
        )


def two_readings(name: str, problem: str, readings: dict[str, str]) -> InputError:
    """The error for a file that can be read in several ways, each with its option."""
    ways = ", or ".join(f"{reading} ({option})" for reading, option in readings.items())
    return InputError(f"{name}: {problem}: it may be {ways}")


def amount(count: float, noun: str) -> str:
    return f"{count:,.12g} {noun}{'' if count == 1 else 's'}"


def numbered_labels(size: int) -> list[str]:
    return list(map(str, range(1, size + 1)))


def in_order(names: Iterable[str]) -> list[str]:
    """Sorted, whole numbers first and by value, so that the order of rows never matters."""
    ordered = sorted(names)
    numbers = sorted(filter(str.isdecimal, ordered), key=len)
    return numbers + [name for name in ordered if not name.isdecimal()]


def folded(name: str) -> str:
    """What is left of a name without its case, spacing, Unicode form and final . or .0"""
    if name.isascii():
        return "".join(name.lower().split()).rstrip(".").removesuffix(".0")
    return _NOT_SEEN.sub("", unicodedata.normalize("NFKC", name).casefold()).rstrip(".")


def _lookalikes(labels: Sequence[str]) -> list[str]:
    if len(set(map(folded, labels))) == len(labels):
        return []
    first: dict[str, str] = {}
    twins = [
        (twin, name) for name in labels if (twin := first.setdefault(folded(name), name)) != name
    ]
    warnings = []
    for one, other in twins[:_MOST_LOOKALIKES]:
        alike = unicodedata.normalize("NFC", one) == unicodedata.normalize("NFC", other)
        names = f"{one!a} and {other!a}" if alike else f"{quoted(one)} and {quoted(other)}"
        warnings.append(f"{names} differ only in case, spacing or form, but are two items")
    if len(twins) > _MOST_LOOKALIKES:
        warnings.append(f"{amount(len(twins) - _MOST_LOOKALIKES, 'more name')} likewise")
    return warnings

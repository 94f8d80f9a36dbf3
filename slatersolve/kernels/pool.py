"""The working set of rows: it has spare room, takes no row twice, and sheds idle ones."""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints, Ints8, Unsigned32
from slatersolve.kernels.jit import inner, leaf, signed, unsigned
from slatersolve.kernels.model import Rows

_SLACK_KEPT = 0.1  # long rows take long to find again, so they stay while nearly tight
_MIXER = 0x2545F4914F6CDD1D


class Pool(NamedTuple):
    rows: Rows
    used: Ints  # one entry: the rows in use
    slots: Ints  # one entry: how much of `seen` is in use, a power of two
    fingerprints: Ints  # by row
    seen: Ints  # an open-addressed set of the fingerprints


@inner
def pool_of(rows: Rows, spare_rows: int, spare_literals: int) -> Pool:
    count = len(rows.needs)
    capacity, slots = count + spare_rows, 64
    while slots < 2 * capacity:
        slots *= 2
    roomy = _copied(rows, count, capacity, len(rows.literals) + spare_literals)
    pool = Pool(
        roomy,
        np.full(1, count),
        np.full(1, 0),
        np.empty(capacity, np.int64),
        np.empty(slots, np.int64),
    )
    for row in range(count):
        pool.fingerprints[row] = _fingerprint(
            rows.literals, unsigned(rows.starts[row]), unsigned(rows.starts[row + 1])
        )
    return pool


@inner
def rows_of(pool: Pool) -> Rows:
    count = pool.used[0]
    return _copied(pool.rows, count, count, signed(pool.rows.starts[count]))


@inner
def _copied(rows: Rows, count: int, row_room: int, literal_room: int) -> Rows:
    starts, literals = np.empty(row_room + 1, np.uint32), np.empty(literal_room, np.uint32)
    needs, multipliers = np.empty(row_room, np.int32), np.empty(row_room, np.float64)
    starts[0] = 0
    for row in range(count):
        starts[row + 1] = rows.starts[row + 1]
        needs[row], multipliers[row] = rows.needs[row], rows.multipliers[row]
    for slot in range(starts[count]):
        literals[slot] = rows.literals[slot]
    return Rows(starts, literals, needs, multipliers)


@leaf
def shed_idle_rows(pool: Pool, truth: Floats, decided: Ints8, pinned: int) -> None:
    """Past the `pinned` rows, drop those that decided literals satisfy, and idle slack ones."""
    starts, literals, needs, multipliers = pool.rows
    kept = filled = start = 0
    for row in range(pool.used[0]):
        end = signed(starts[row + 1])
        total, settled = 0.0, 0
        for slot in range(start, end):
            literal = literals[unsigned(slot)]
            literals[unsigned(filled + slot - start)] = literal
            total += truth[literal]
            settled += decided[literal >> unsigned(1)] == literal & 1
        allowed = _SLACK_KEPT if end - start > 3 else 0.0
        useful = (multipliers[row] > 0) | (total - needs[row] < allowed)
        keep = (useful & (settled < needs[row])) | (row < pinned)
        needs[kept], multipliers[kept] = needs[row], multipliers[row]
        pool.fingerprints[kept] = pool.fingerprints[row]
        filled += keep * (end - start)
        starts[kept + 1] = filled if keep else starts[kept + 1]
        kept += keep
        start = end
    pool.used[0] = kept


@leaf
def index_rows(pool: Pool) -> None:
    """Make `add_row` aware of exactly the rows now in the pool."""
    slots = 64
    while slots < min(3 * pool.used[0] + 1000, len(pool.seen)):
        slots *= 2
    pool.slots[0] = slots
    for slot in range(slots):
        pool.seen[slot] = 0
    for row in range(pool.used[0]):
        _is_new(pool.seen, slots, pool.fingerprints[row])


@leaf
def add_row(pool: Pool, literals: Unsigned32, length: int, need: int) -> bool:
    """Add a row of `literals[:length]` unless it is there already or there is no room."""
    row = pool.used[0]
    start = signed(pool.rows.starts[row])
    if row == len(pool.fingerprints) or start + length > len(pool.rows.literals):
        return False
    fingerprint = _fingerprint(literals, unsigned(0), unsigned(length))
    if 2 * row > pool.slots[0]:
        index_rows(pool)
    if not _is_new(pool.seen, pool.slots[0], fingerprint):
        return False
    for slot in range(length):
        pool.rows.literals[start + slot] = literals[slot]
    pool.rows.starts[row + 1] = start + length
    pool.rows.needs[row], pool.rows.multipliers[row] = need, 0.0
    pool.fingerprints[row] = fingerprint
    pool.used[0] = row + 1
    return True


@leaf
def _fingerprint(literals: Unsigned32, start: int, end: int) -> int:
    total = 0
    for slot in range(start, end):
        mixed = (signed(literals[slot]) + 1) * _MIXER
        total += (mixed ^ (mixed >> 29)) * _MIXER
    return total | 1


@leaf
def _is_new(seen: Ints, slots: int, fingerprint: int) -> bool:
    mask = slots - 1
    slot = (fingerprint >> 24) & mask
    while seen[slot] != 0:
        if seen[slot] == fingerprint:
            return False
        slot = (slot + 1) & mask
    seen[slot] = fingerprint
    return True

"""The working set of rows: it has spare room, takes no row twice, and sheds idle ones."""

from typing import NamedTuple

import numpy as np

from slatersolve.arrays import Floats, Ints, Ints8, Unsigned32
from slatersolve.kernels.jit import inner, leaf
from slatersolve.kernels.model import Rows

_MIXER = 0x2545F4914F6CDD1D


class Pool(NamedTuple):
    rows: Rows
    count: Ints  # one entry: the rows in use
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
    pool = Pool(roomy, np.full(1, count), np.full(1, 0), np.empty(capacity, np.int64), np.empty(slots, np.int64))
    for row in range(count):
        pool.fingerprints[row] = _fingerprint(rows.literals, rows.starts[row], rows.starts[row + 1])
    return pool


@inner
def rows_of(pool: Pool) -> Rows:
    count = pool.count[0]
    return _copied(pool.rows, count, count, np.int64(pool.rows.starts[count]))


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
def shed_idle_rows(pool: Pool, truth: Floats, decided: Ints8, pinned: int, slack_kept: float) -> None:
    """Drop rows that a decided literal satisfies, and slack rows with no multiplier."""
    starts, literals, needs, multipliers = pool.rows
    kept = filled = start = 0
    for row in range(pool.count[0]):
        end = np.int64(starts[row + 1])
        total, settled = 0.0, 0
        for slot in range(start, end):
            literal = literals[np.uint64(slot)]
            literals[np.uint64(filled + slot - start)] = literal
            total += truth[literal]
            settled += decided[literal >> np.uint32(1)] == literal & 1
        allowed = slack_kept if end - start > 3 else 0.0
        useful = (multipliers[row] > 0) | (total - needs[row] < allowed)
        keep = (useful & (settled < needs[row])) | (row < pinned)
        needs[kept], multipliers[kept] = needs[row], multipliers[row]
        pool.fingerprints[kept] = pool.fingerprints[row]
        filled += keep * (end - start)
        starts[kept + 1] = filled if keep else starts[kept + 1]
        kept += keep
        start = end
    pool.count[0] = kept


@leaf
def index_rows(pool: Pool) -> None:
    """Make `add_row` aware of exactly the rows now in the pool."""
    slots = 64
    while slots < min(3 * pool.count[0] + 1000, len(pool.seen)):
        slots *= 2
    pool.slots[0] = slots
    for slot in range(slots):
        pool.seen[slot] = 0
    for row in range(pool.count[0]):
        _is_new(pool.seen, slots, pool.fingerprints[row])


@leaf
def add_row(pool: Pool, literals: Unsigned32, length: int, need: int) -> bool:
    """Add a row of `literals[:length]` unless it is there already or there is no room."""
    row = pool.count[0]
    start = np.int64(pool.rows.starts[row])
    if row == len(pool.fingerprints) or start + length > len(pool.rows.literals):
        return False
    fingerprint = _fingerprint(literals, np.uint32(0), np.uint32(length))
    if 2 * row > pool.slots[0]:
        index_rows(pool)
    if not _is_new(pool.seen, pool.slots[0], fingerprint):
        return False
    for slot in range(length):
        pool.rows.literals[start + slot] = literals[slot]
    pool.rows.starts[row + 1] = start + length
    pool.rows.needs[row], pool.rows.multipliers[row] = need, 0.0
    pool.fingerprints[row] = fingerprint
    pool.count[0] = row + 1
    return True


@leaf
def _fingerprint(literals: Unsigned32, start: np.uint32, end: np.uint32) -> int:
    total = 0
    for slot in range(start, end):
        mixed = (np.int64(literals[slot]) + 1) * _MIXER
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

"""A binary min-heap on two arrays. Callers keep its length and skip stale entries."""

from slatersolve.arrays import Floats, Ints
from slatersolve.kernels.jit import leaf


@leaf
def push(keys: Floats, values: Ints, length: int, key: float, value: int) -> int:
    """Add an entry and return the new length."""
    slot = length
    while slot > 0 and keys[(slot - 1) >> 1] > key:
        parent = (slot - 1) >> 1
        keys[slot], values[slot] = keys[parent], values[parent]
        slot = parent
    keys[slot], values[slot] = key, value
    return length + 1


@leaf
def pop(keys: Floats, values: Ints, length: int) -> int:
    """Remove the least entry, which is at index 0, and return the new length."""
    length -= 1
    key, value = keys[length], values[length]
    slot, child = 0, 1
    while child < length:
        child += keys[child + 1] < keys[child]
        if keys[child] >= key:
            break
        keys[slot], values[slot] = keys[child], values[child]
        slot, child = child, 2 * child + 1
    keys[slot], values[slot] = key, value
    return length

"""Whatever happens to a file, the outcome is a relation or our own error."""

import random
from contextlib import suppress

import pandas as pd
import pytest

from slatersolve import InputError
from slatersolve.formats import ReadOptions, Source, read_all
from slatersolve.formats.options import SHAPES, TEXT_CONTAINERS
from tests.formats.samples import FILES, saved

SAMPLES = FILES | {"log.parquet": saved(pd.DataFrame({"winner": ["a"], "loser": ["b"]}).to_parquet)}
PIECES = [
    *(bytes([c]) for c in b',;\t\n\n "{}[]>=:#-/%0\xff\0'),
    b"nan",
    b"1e999",
    b"9" * 30,
    "²".encode(),
]
OPTIONS = [
    *({"format": name} for name in SHAPES + TEXT_CONTAINERS),
    {"unranked": "last"},
    {"header": True},
    {"header": False},
    {"group_by": "1"},
    {"margins": True},
    {"blanks": "complement"},
    {"transpose": True},
    {"metrics": "split"},
]


def garbled(data, rng):
    for _ in range(rng.choice([1, 1, 2, 6])):
        at = rng.randrange(len(data) + 1)
        end = at + rng.choice([0, 1, 1, 3, 20])
        patch = rng.choice([b"", rng.choice(PIECES), rng.randbytes(1), data[at:end] * 2])
        data = data[:at] + patch + data[end:]
    return data


def check(name, data, options):
    with suppress(InputError):
        for reading in read_all(Source(name, data), ReadOptions(**options)):
            assert all(isinstance(label, str) for label in reading.relation.labels)
            assert reading.relation.unavoidable >= 0


@pytest.mark.parametrize("name", SAMPLES)
def test_truncated_and_garbled_files(name):
    data, rng = SAMPLES[name], random.Random(name)
    assert read_all(Source(name, data))
    for length in range(0, len(data), 1 + len(data) // 60):
        check(name, data[:length], {})
    for _ in range(100):
        check(name, garbled(data, rng), rng.choice([{}, rng.choice(OPTIONS)]))

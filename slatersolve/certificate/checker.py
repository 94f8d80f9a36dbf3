"""The second judge: checks a certificate against a relation, in exact arithmetic."""

import hashlib
import json
import math
import zlib
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from slatersolve.arcs import Arcs
from slatersolve.arrays import Bools, Floats, Ints
from slatersolve.certificate.arrays import unpacked_indices
from slatersolve.certificate.trees import tree_bound
from slatersolve.relation import Relation
from slatersolve.result import Status

_TOLERANCE = Fraction(1, 10**9)


class Verification(NamedTuple):
    """The ranking's cost and the bound that the proof bears out, or the `reason` why it fails."""

    valid: bool
    cost: float | None = None
    lower_bound: float | None = None
    status: Status | None = None
    reason: str | None = None


def verify(relation: Relation, certificate: dict[str, Any]) -> Verification:
    """Check a certificate, as `read_certificate` returns it, without solving anything.

    >>> cycle = Relation([[0, 3, 0], [0, 0, 2], [1, 0, 0]], labels="abc")
    >>> verify(cycle, {"digest": "of some other data"}).reason
    'the data is not the data that the certificate was written for'
    """
    try:
        cost, bound, status = proven_by(relation, certificate)
        if certificate["cost"] != cost:
            raise ValueError(f"the ranking costs {cost!r}, not what the certificate says")
        if not certificate["lower_bound"] <= bound:
            raise ValueError(f"the proof bears out a bound of only {bound!r}")
        if certificate["status"] not in (status, "feasible"):
            raise ValueError("the proof does not bear out the status")
    except ValueError as error:
        return Verification(False, reason=str(error))
    except (LookupError, TypeError, OverflowError, zlib.error) as error:
        return Verification(False, reason=f"a field is missing or garbled ({error})")
    return Verification(True, cost, bound, status)


def digest_of(relation: Relation) -> str:
    """SHA-256 of the labels and the positive weights, whatever file they came from."""
    digest = hashlib.sha256(json.dumps(list(map(str, relation.labels))).encode())
    for column, kind in zip(relation.arcs(), ("<i8", "<i8", "<f8"), strict=True):
        digest.update(column.astype(kind).tobytes())
    return digest.hexdigest()


def proven_by(relation: Relation, certificate: dict[str, Any]) -> tuple[float, float, Status]:
    """The cost, bound and status that follow from the proof, whatever the certificate claims."""
    if certificate["digest"] != digest_of(relation):
        raise ValueError("the data is not the data that the certificate was written for")
    size, arcs = len(relation), relation.arcs()
    place, constraints = _places_and_constraints(relation, certificate)
    cost = _exact_sum(arcs.weights[place[arcs.tails] > place[arcs.heads]])

    # Every ranking pays the same for a constrained pair, and for the weaker side of any other.
    opposed = arcs.weights_at(arcs.heads, arcs.tails, size)
    settled = constraints.weights_at(arcs.tails, arcs.heads, size)
    settled += constraints.weights_at(arcs.heads, arcs.tails, size)
    leading = (arcs.weights > opposed) & (settled == 0)
    strong, weak = arcs.where(leading), opposed[leading]
    upset = place[strong.tails] > place[strong.heads]
    bound = cost - _exact_sum(strong.weights[upset]) + _exact_sum(weak[upset])

    margins = strong._replace(weights=strong.weights - weak)
    rounded = strong.weights - margins.weights != weak  # this subtraction is always exact
    closed = np.zeros(len(weak), np.bool_)
    groups: Ints | None = None
    for items, stored, own, local, ties in _components(size, margins, constraints, certificate):
        least, whole = _rounded_up(tree_bound(len(items), local, ties, stored), local, rounded[own])
        paid = own[upset[own]]
        own_cost = _exact_sum(strong.weights[paid]) - _exact_sum(weak[paid])
        bound += least
        closed[own] = least >= own_cost
        if not whole and 0 < own_cost - least <= _TOLERANCE * own_cost:
            # The tolerance is for one strong component: a heavy one must not hide a light one.
            groups = _strong_components(size, margins, constraints) if groups is None else groups
            closed[own] = np.ptp(groups[items]) == 0
    return float(cost), float(bound), "optimal" if closed[upset].all() else "feasible"


def _places_and_constraints(relation: Relation, certificate: dict[str, Any]) -> tuple[Ints, Arcs]:
    labels = list(map(str, relation.labels))
    if certificate["labels"] != labels:
        raise ValueError("the labels are not those of the data")
    if len(set(labels)) != len(labels) or sorted(certificate["ranking"]) != sorted(labels):
        raise ValueError("the ranking does not list every item once")
    index = {label: item for item, label in enumerate(labels)}
    place = np.argsort([index[label] for label in certificate["ranking"]])
    pairs = [(index[upper], index[lower]) for upper, lower in certificate["constraints"]]
    uppers, lowers = np.array(pairs, np.int64).reshape(-1, 2).T
    if (place[uppers] >= place[lowers]).any():
        raise ValueError("the ranking breaks a constraint")
    return place, Arcs(uppers, lowers, np.ones(len(pairs))).merged(len(labels))


def _components(
    size: int, margins: Arcs, constraints: Arcs, certificate: dict[str, Any]
) -> Iterator[tuple[Ints, dict[str, Any], Ints, Arcs, Arcs]]:
    """Each one's items, record, margins (by index, then renumbered) and renumbered constraints."""
    members = [unpacked_indices(each["items"], size) for each in certificate["components"]]
    if np.bincount(np.concatenate([np.empty(0, np.int64), *members])).max(initial=0) > 1:
        raise ValueError("the components overlap")
    owner, local = np.full(size, -1), np.zeros(size, np.int64)
    for number, items in enumerate(members):
        owner[items], local[items] = number, np.arange(len(items))

    def split(arcs: Arcs) -> Iterator[tuple[Ints, Arcs]]:
        owners = np.where(owner[arcs.tails] == owner[arcs.heads], owner[arcs.tails], -1)
        by_owner = np.argsort(owners, kind="stable")
        for own in np.split(by_owner, np.searchsorted(owners[by_owner], range(len(members))))[1:]:
            yield own, Arcs(local[arcs.tails[own]], local[arcs.heads[own]], arcs.weights[own])

    parts = zip(members, certificate["components"], split(margins), split(constraints), strict=True)
    for items, stored, (own, own_margins), (_, ties) in parts:
        yield items, stored, own, own_margins, ties


def _rounded_up(bound: Fraction, margins: Arcs, rounded: Bools) -> tuple[Fraction, bool]:
    """The bound on the exact margins, and whether they are whole and sum to under 2**53."""
    whole = not (margins.weights % 1).any() and math.fsum(margins.weights.tolist()) < 2**53
    if whole:
        divisor = int(np.gcd.reduce(margins.weights.astype(np.int64))) or 1
        bound = Fraction(math.ceil(bound / divisor) * divisor)
    if rounded.any():  # a rounded difference is at most one part in 2**53 too large
        return bound * (1 - Fraction(1, 2**53)), False
    return bound, whole


def _exact_sum(values: Floats) -> Fraction:
    """`fsum` rounds once, at the end; so sum what it missed until nothing is left."""
    terms, total = values.tolist(), Fraction(0)
    while part := math.fsum(terms):
        total += Fraction(part)
        terms.append(-part)
    return total


def _strong_components(size: int, margins: Arcs, constraints: Arcs) -> Ints:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    tails = np.concatenate([margins.tails, constraints.tails])
    heads = np.concatenate([margins.heads, constraints.heads])
    graph = csr_array((np.ones(len(tails)), (tails, heads)), shape=(size, size))
    return connected_components(graph, connection="strong")[1].astype(np.int64)

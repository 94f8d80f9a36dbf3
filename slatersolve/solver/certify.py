"""Deriving the proof that a certificate states: cycles and splits, with no other trick."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from slatersolve.arrays import Ints
from slatersolve.certificate import make_certificate
from slatersolve.certificate.proof import ComponentProof, Leaf, Proof, Split, Tree
from slatersolve.errors import InputError
from slatersolve.limits import Deadline
from slatersolve.relation import Relation, as_relation
from slatersolve.result import Result
from slatersolve.solver.bound.cases import Case
from slatersolve.solver.bound.prover import Prover
from slatersolve.solver.bound.relaxation import Relaxation, fits
from slatersolve.solver.constraints import constraint_arcs, constraint_pairs, with_constraints
from slatersolve.solver.division import Division
from slatersolve.solver.solve import checked_settings
from slatersolve.solver.task import Task

_MOST_KEPT_BYTES = 256 * 2**20  # of one component's cases, all of which the certificate states


def certify(
    relation: Any,
    result: Result,
    time_limit: float | None = 60,
    threads: int | None = None,
    *,
    above: Iterable[Sequence[Hashable]] = (),
    first: Hashable | None = None,
    last: Hashable | None = None,
) -> dict[str, Any]:
    """A certificate of `result`, as plain data for `json.dump`. Pass the solve's constraints.

    If time or memory runs out before the proof is complete, it certifies a gap.

    >>> from slatersolve import solve
    >>> cycle = [[0, 3, 0], [0, 0, 2], [1, 0, 0]]
    >>> certify(cycle, solve(cycle))["status"]
    'optimal'
    """
    relation = as_relation(relation)
    pairs = constraint_pairs(relation, above, first, last)
    if len(result.order) != len(relation) or constraint_arcs(pairs).cost(result.order):
        raise InputError("the result is not a ranking of this relation under these constraints")
    return make_certificate(relation, derive_proof(relation, result, pairs, time_limit, threads))


def derive_proof(
    relation: Relation,
    result: Result,
    constraints: Sequence[tuple[int, int]] = (),
    time_limit: float | None = 60,
    threads: int | None = None,
) -> Proof:
    """The best proof for `result`'s ranking that `time_limit` seconds allow."""
    size, deadline = len(relation), Deadline(time_limit)
    arcs = with_constraints(size, relation.margin_arcs(), constraint_arcs(constraints))
    division = Division(size, arcs, deadline, checked_settings(threads), result.order)
    provers: dict[Task, Prover] = {}

    def prove(task: Task) -> None:
        if not fits(task.component):
            return
        if task not in provers:
            provers[task] = Prover(task, plain=True)
        provers[task].run(until=lambda tree: tree.kept_bytes > _MOST_KEPT_BYTES)

    division.run(prove)
    components = [
        ComponentProof(items, _tree(tree.root, tree.relaxation, items))
        for items, task in zip(division.items, division.tasks, strict=True)
        if task in provers and (tree := provers[task].tree)
    ]
    return Proof(result.order, list(constraints), components)


def _tree(root: Case, relaxation: Relaxation, items: Ints) -> Tree:
    cases = [root]
    for case in cases:
        cases += case.split[1:] if case.split else []
    trees: dict[Case, Tree] = {}
    for case in reversed(cases):
        if case.split:
            variable, kept, cut = case.split
            tail, head = relaxation.pair(variable)
            trees[case] = Split(int(items[tail]), int(items[head]), trees[kept], trees[cut])
        else:
            cycles = relaxation.cycles(case.rows)
            trees[case] = Leaf(cycles.starts, items[cycles.items], cycles.multipliers)
    return trees[root]

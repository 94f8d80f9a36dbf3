"""The kernels of the cycle bound, against brute force, DP and plain twins."""

from fractions import Fraction
from itertools import permutations, product

import networkx as nx
import numba
import numpy as np
import pytest

from slatersolve.kernels import odd_cuts, pricing, sweeps, triangles
from slatersolve.kernels.model import UNDECIDED, Rows
from slatersolve.kernels.tighten import Course, Effort, tighten
from slatersolve.solver import component
from slatersolve.solver.bound.relaxation import Relaxation
from slatersolve.solver.methods.dp import best_order
from tests.methods.tasks import margins_of, task_for
from tests.oracles import KINDS, all_costs, all_orders, cost_of, random_matrix

NO_HALT = np.zeros(1, np.int64)


@pytest.fixture(params=["dense", "sparse"])
def either_model(request, monkeypatch):
    monkeypatch.setattr(component, "_SPARSE_BELOW_DENSITY", 2 * (request.param == "sparse"))


def from_python(inner):
    return numba.njit(inner.py_func, error_model="numpy")


def tightened(matrix, cutoff, cut_every=0, fixing=False, patience=1e9):
    task = task_for(matrix)
    relaxation = Relaxation(task.component, task.order)
    point, rows = relaxation.start()
    effort = Effort(400_000, 4.0, patience, cut_every, fixing, 0)
    spell = tighten(relaxation.model, point, rows, Course(), float(cutoff), effort, NO_HALT)
    return relaxation.model, point, spell


def cyclic_margins(kind, size, seeds):
    margins = (margins_of(random_matrix(kind, size, seed)) for seed in range(seeds))
    return [each for each in margins if cost_of(each, best_order(each)) > 0]


def each_row(rows):
    return zip(np.split(rows.literals, rows.starts[1:-1]), rows.needs, strict=False)


def random_rows(rng, variables, count):
    lengths = rng.integers(2, 6, count)
    literals = [
        2 * rng.choice(variables, n, replace=False) + rng.integers(0, 2, n) for n in lengths
    ]
    starts = np.concatenate([[0], lengths.cumsum()]).astype(np.uint32)
    needs = rng.integers(1, 3, count).astype(np.int32)
    return Rows(starts, np.concatenate(literals).astype(np.uint32), needs, rng.random(count))


@pytest.mark.parametrize("kind", KINDS)
def test_the_bound_is_true_and_fixing_loses_no_order_within_the_cutoff(either_model, kind):
    places, decisions = np.argsort(all_orders(6)), 0
    for number, margins in enumerate(cyclic_margins(kind, 6, 300)):
        costs = all_costs(margins)
        cutoff = np.sort(costs)[number % 8]
        model, point, spell = tightened(margins, cutoff, cut_every=1, fixing=True)
        assert spell.course.best <= costs.min()
        within = places[costs <= cutoff]
        kept = within[:, model.tails] < within[:, model.heads]
        assert ((point.decided == UNDECIDED) | (point.decided == kept)).all()
        decisions += (point.decided != UNDECIDED).sum()
    assert decisions > 100


@pytest.mark.parametrize("kind", ["binary", "valued", "real"])
def test_no_order_violates_a_row(either_model, kind):
    cuts = 0
    for margins in cyclic_margins(kind, 12, 500):
        model, _, spell = tightened(margins, cost_of(margins, best_order(margins)), cut_every=1)
        ends = np.column_stack([model.tails, model.heads]).ravel()
        for literals, need in each_row(spell.rows):
            if need > 1:
                counts = np.zeros((12, 12))
                np.add.at(counts, (ends[literals], ends[literals ^ 1]), 1)
                assert cost_of(counts, best_order(counts)) >= need
                cuts += 1
    assert cuts > 20


def test_a_halved_sum_holds_wherever_its_rows_do():
    halved_sum, rng = from_python(odd_cuts.halved_sum), np.random.default_rng(0)
    choices = np.array(list(product([0, 1], repeat=6)))
    holds = np.stack([choices, 1 - choices], axis=2).reshape(-1, 12)
    for _ in range(2000):
        rows, chosen = random_rows(rng, 6, 4), rng.integers(0, 4, rng.integers(1, 6))
        share, net, cut = rng.random(6), np.zeros(6, np.int64), np.empty(30, np.uint32)
        length, need = halved_sum(
            rows, chosen, np.column_stack([share, 1 - share]).ravel(), net, cut
        )
        feasible = np.all([holds[:, lits].sum(axis=1) >= n for lits, n in each_row(rows)], axis=0)
        assert (holds[feasible][:, cut[:length]].sum(axis=1) >= need).all()
        assert not net.any()


def test_odd_cuts_close_the_gap_of_a_moebius_ladder(either_model):
    ladder = np.zeros((6, 6))
    for rung in range(3):
        ladder[rung, 3 + rung] = ladder[3 + rung, (rung + 1) % 3] = 1
        ladder[3 + rung, (rung + 2) % 3] = 1
    assert tightened(ladder, 2)[2].course.best == pytest.approx(1.5, abs=1e-3)
    assert tightened(ladder, 2, cut_every=1)[2].course.best == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize("kind", ["valued", "sparse"])
def test_the_ascent_reaches_the_bound_of_the_full_linear_program(either_model, kind):
    from scipy.optimize import linprog

    for margins in cyclic_margins(kind, 9, 10):
        graph = nx.DiGraph(margins)
        arcs = list(graph.edges)
        cycles = [set(nx.utils.pairwise(cycle, cyclic=True)) for cycle in nx.simple_cycles(graph)]
        cover = np.array([[arc in cycle for arc in arcs] for cycle in cycles], float)
        best = linprog([margins[arc] for arc in arcs], -cover, -np.ones(len(cover))).fun
        assert tightened(margins, best)[2].course.best == pytest.approx(best, rel=2e-3)


def test_the_stated_bound_is_just_below_the_exact_one():
    evaluate, rng = from_python(pricing.evaluate), np.random.default_rng(0)
    for seed in range(200):
        task = task_for(random_matrix("decades", 6, seed) + np.triu(np.ones((6, 6))))
        model = Relaxation(task.component, task.order).model
        rows, decided = random_rows(rng, 15, 20), rng.integers(-1, 2, 15).astype(np.int8)
        rows.multipliers[:] = 10 ** rng.uniform(-6, 6, 20)
        prices, exact = list(map(Fraction, model.costs)), Fraction(0)
        for (literals, need), multiplier in zip(each_row(rows), rows.multipliers, strict=True):
            exact += Fraction(multiplier) * int(need)
            for literal in literals:
                prices[literal] -= Fraction(multiplier)
        for variable, side in enumerate(decided):
            both = prices[2 * variable : 2 * variable + 2]
            exact += min(both) if side == UNDECIDED else both[side]
        bound, error = evaluate(model, rows, 20, decided, np.empty(30))
        assert exact - 2 * Fraction(error) <= bound <= exact
        assert error < 1e-12 * (rows.multipliers.sum() + model.costs.sum())


def plain_ascent(rows, steps, targets, share):
    is_triangle = (np.diff(rows.starts) == 3) & (rows.needs == 1)
    sequence = [*np.flatnonzero(is_triangle), *np.flatnonzero(~is_triangle)[::-1]]
    listed, multipliers = list(each_row(rows)), rows.multipliers.copy()
    for _ in range(sweeps._PROXIMAL_STEPS):
        for row in sequence * sweeps._SWEEPS_PER_STEP:
            literals, need = listed[row]
            violation = need - targets[literals].clip(0, 1).sum()
            change = sweeps._OVERSHOOT * violation / steps[literals // 2].sum()
            change = max(change, -multipliers[row])
            multipliers[row] += change
            targets[literals] += change * steps[literals // 2]
            targets[literals ^ 1] = 1 - targets[literals]
        move = targets[::2].clip(0, 1) - share
        share, targets = share + move, targets + np.column_stack([move, -move]).ravel()
    return multipliers, share


def test_the_sweeps_match_their_plain_twin():
    ascend, rng = from_python(sweeps.ascend), np.random.default_rng(0)
    for _ in range(20):
        rows, steps, share = random_rows(rng, 12, 10), rng.uniform(0.1, 2, 12), rng.random(12)
        targets = np.column_stack([share, 1 - share]).ravel()
        multipliers, moved = plain_ascent(rows, steps, targets.copy(), share.copy())
        ascend(rows, 10, steps, targets, share, 1.0, NO_HALT)
        assert rows.multipliers == pytest.approx(multipliers, abs=1e-4)
        assert share == pytest.approx(moved, abs=1e-4)


def test_closure_matches_networkx():
    close, rng = from_python(triangles.close_transitively), np.random.default_rng(0)
    task = task_for(random_matrix("binary", 70, 0))
    model, outcomes = Relaxation(task.component, task.order).model, set()
    for _ in range(20):
        decided = rng.choice(np.int8([UNDECIDED, 0, 1]), len(model.tails), p=[0.97, 0.015, 0.015])
        pairs = list(zip(model.tails.tolist(), model.heads.tolist(), strict=True))
        graph = nx.DiGraph(
            p if d else p[::-1] for p, d in zip(pairs, decided, strict=True) if d >= 0
        )
        outcomes.add(consistent := close(model, decided))
        assert consistent == nx.is_directed_acyclic_graph(graph)
        if consistent:
            implied = nx.transitive_closure_dag(graph).edges
            assert decided.tolist() == [
                (p in implied) * 2 + (p[::-1] in implied) - 1 for p in pairs
            ]
    assert outcomes == {True, False}


def test_rounding_a_whole_ranking_gives_no_worse_a_ranking(either_model):
    margins = margins_of(random_matrix("valued", 5, 0))
    task = task_for(margins)
    relaxation = Relaxation(task.component, np.array([3, 1, 4, 0, 2]))
    point, model = relaxation.start()[0], relaxation.model
    for order in permutations(range(5)):
        place = np.argsort(order)[relaxation.items]
        point.cut_share[:] = place[model.tails] > place[model.heads]
        assert cost_of(margins, relaxation.rounded(point)) <= cost_of(margins, order)

"""The tree, and `auto`'s use of it, against DP."""

import numpy as np
import pytest

import slatersolve as ss
from slatersolve.solver import component, shrink
from slatersolve.solver.bound import cases, prover, relaxation, tree
from slatersolve.solver.methods import auto
from slatersolve.solver.methods.dp import best_order
from tests.methods.tasks import margins_of, task_for
from tests.oracles import KINDS, cost_of, random_matrix


def least_cost(matrix):
    return cost_of(matrix, best_order(matrix))


def paley(size):
    return np.isin(
        (np.arange(size) - np.arange(size)[:, None]) % size, np.arange(1, size) ** 2 % size
    )


def unaided_tree(margins, plain=False):
    """With no search and no rounding, so that fixing and splitting must find the optimum."""
    task, least = task_for(margins), least_cost(margins)
    grown = tree.Tree(task, lambda order: 0, np.zeros(1, np.int64), plain)
    while not task.done and grown.blocks is None:
        assert grown.step(0)
        assert task.bound <= least
    assert grown.blocks is not None or task.cost == pytest.approx(least, rel=1e-9, abs=0)
    return grown


@pytest.mark.parametrize("kind", KINDS)
def test_branch_matches_dp(kind):
    for seed in range(300):
        matrix = random_matrix(kind, 5 + seed % 10, seed)
        result = ss.solve(margins_of(matrix), "branch", threads=1, seed=seed)
        assert result.status == "optimal"
        assert result.cost == pytest.approx(least_cost(margins_of(matrix)), rel=1e-9, abs=0)


@pytest.mark.parametrize("splits", ["pairs", "arcs", "cycles", "plain"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_tree_alone_finds_the_optimum(monkeypatch, kind, splits):
    monkeypatch.setattr(component, "_SPARSE_BELOW_DENSITY", 2 * (splits in ("arcs", "cycles")))
    monkeypatch.setattr(cases, "_BALANCED_BELOW", 9 * (splits == "cycles"))
    matrices = (margins_of(random_matrix(kind, 7 + seed % 5, seed)) for seed in range(20))
    grown = [unaided_tree(each, splits == "plain") for each in matrices if least_cost(each)]
    assert sum(each.splits for each in grown) > 20


def test_splits_on_cycle_sums_prove_a_balanced_graph():
    matrix = np.zeros((20, 20))
    for digit in range(3):
        matrix[np.arange(20), (3 * np.arange(20) + digit) % 20] = 1
    assert cases.is_balanced(task_for(matrix).component)
    assert unaided_tree(margins_of(matrix)).splits > 0


def test_a_full_heap_changes_no_result(monkeypatch):
    monkeypatch.setattr(tree, "OPEN_CASES_BYTES", 20_000)
    margins = margins_of(paley(11) * 1.0)
    assert unaided_tree(margins).splits > 20


def test_a_root_that_falls_into_blocks_is_solved_block_by_block(monkeypatch):
    matrix = np.kron(np.triu(np.ones((4, 4)), 1), np.full((11, 11), 50.0))
    matrix += np.kron(np.eye(4), paley(11))
    matrix[0, 43], matrix[43, 0] = 0, 1  # one strong component
    seen, run_blocks = [], shrink.run_blocks
    monkeypatch.setattr(shrink, "run_blocks", lambda *args: (seen.append(args), run_blocks(*args)))
    result = ss.solve(matrix, "branch", threads=1)
    assert (result.cost, result.status) == (4 * least_cost(paley(11) * 1.0) + 1, "optimal")
    assert len(set(seen[0][2])) == 4


@pytest.mark.parametrize("kind", ["binary", "valued", "real"])
def test_threads_reach_the_same_optimum(monkeypatch, kind):
    monkeypatch.setattr(prover, "_WORK_BEFORE_THREADS", 0)
    for seed in range(4):
        matrix = random_matrix(kind, 30, seed)
        one, many = (ss.solve(matrix, "branch", threads=threads) for threads in (1, 3))
        assert (one.status, many.status) == ("optimal", "optimal")
        assert many.cost == pytest.approx(one.cost, rel=1e-9)


def test_auto_falls_back_on_dp_where_the_bound_is_weak():
    result = ss.solve(paley(19))
    assert (result.cost, result.status) == (least_cost(paley(19) * 1.0), "optimal")


@pytest.mark.parametrize("kind", ["valued", "sparse"])
def test_past_the_size_of_the_model_auto_still_gives_a_bound(monkeypatch, kind):
    matrix = random_matrix(kind, 24 if kind == "valued" else 120, 1)
    least = ss.solve(matrix).cost
    monkeypatch.setattr(relaxation, "MAX_VARIABLES", 10)
    monkeypatch.setattr(auto, "_PACKED_FROM_ITEMS", 0)
    monkeypatch.setattr(auto, "_PACKED_FROM_ARCS", 0)
    result = ss.solve(matrix, time_limit=1)
    assert result.unavoidable < result.lower_bound < least <= result.cost
    with pytest.raises(ss.InputError, match="use 'auto'"):
        ss.solve(matrix, "branch")


@pytest.mark.parametrize("kind", ["valued", "real", "sparse"])
def test_search_finds_what_the_tree_proves(kind):
    matrix = random_matrix(kind, 60 if kind == "sparse" else 32, 0)
    assert ss.solve(matrix, "search", threads=1).cost == pytest.approx(ss.solve(matrix).cost)


def test_annealing_improves_on_the_first_polish_of_a_large_matrix():
    result = ss.solve(random_matrix("valued", 400, 0), "search", 1, threads=2)
    assert result.cost < result.history[1].cost < result.history[0].cost

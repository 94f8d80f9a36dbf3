from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from slatersolve import InputError, Relation
from slatersolve.errors import TooLargeError
from slatersolve.procedures import PROCEDURES, coupling, next_to_try, rank, rank_many
from tests.oracles import KINDS, all_orders, cost_of, least_cost, random_matrix

EXAMPLE = Relation(
    [[0, 0.9, 0.8, 0.1], [0.1, 0, 0.9, 0.9], [0.2, 0.1, 0, 0.9], [0.9, 0.1, 0.1, 0]], "abcd"
)
CYCLE = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]


def exact_shares(matrix, items):
    w = [[Fraction(cell) for cell in row] for row in matrix]

    def share(i, j):
        return w[i][j] / (w[i][j] + w[j][i]) if w[i][j] + w[j][i] else Fraction(1, 2)

    return [[share(i, j) * (i != j) for j in items] for i in items]


def exact_coupling(shares):
    """The paper's equations by Gauss-Jordan elimination in fractions."""
    m = len(shares)
    rows = [
        [*(r if i != j else sum(row) - (m - 1) for j, r in enumerate(row)), Fraction(0)]
        for i, row in enumerate(shares)
    ]
    rows[0] = [Fraction(1)] * (m + 1)
    for k in range(m):
        pivot = rows.pop(next(i for i in range(k, m) if rows[i][k]))
        pivot = [cell / pivot[k] for cell in pivot]
        rows = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows.insert(k, pivot)
    return np.array([float(row[-1]) for row in rows])


def test_the_worked_example():
    found = {by: rank(EXAMPLE, by) for by in PROCEDURES}
    rankings = {by: "".join(found[by].ranking) for by in ("vote", "choice", "coupling", "slater")}
    assert rankings == {"vote": "bacd", "choice": "abcd", "coupling": "abdc", "slater": "abcd"}
    assert found["vote"].scores == pytest.approx({"a": 1.8, "b": 1.9, "c": 1.2, "d": 1.1})
    probabilities = {"a": 0.3491, "b": 0.3103, "c": 0.1509, "d": 0.1897}
    assert found["coupling"].scores == pytest.approx(probabilities, abs=5e-5)
    assert (found["slater"].status, found["slater"].cost) == ("optimal", pytest.approx(1.5))
    assert (found["slater-b"].status, found["slater-b"].result.cost) == (None, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_coupling_and_choice_solve_the_exact_equations(kind):
    for seed in range(24):
        matrix = random_matrix(kind, 1 + seed % 6, seed)
        left = list(range(len(matrix)))
        once = rank(matrix, "coupling").scores
        exact = exact_coupling(exact_shares(matrix, left))
        assert [once[item] for item in left] == pytest.approx(exact, rel=1e-9, abs=0)
        for item, probability in rank(matrix, "choice").scores.items():
            exact = exact_coupling(exact_shares(matrix, left))
            assert probability == pytest.approx(exact[left.index(item)])
            assert probability == pytest.approx(exact.max())
            left.remove(item)


@pytest.mark.parametrize("kind", KINDS)
def test_both_equation_solvers_agree(kind, monkeypatch):
    stack = np.array([random_matrix(kind, 6, seed) for seed in range(60)])
    reduced = rank_many(stack, "coupling").scores
    monkeypatch.setattr(coupling, "_MOST_FOR_REDUCTION", 0)
    factorised = rank_many(stack, "coupling").scores
    assert factorised == pytest.approx(reduced, abs=1e-12)
    assert not factorised[reduced == 0].any()


@pytest.mark.parametrize("size", [7, 60])
@pytest.mark.parametrize("by", PROCEDURES)
def test_a_certain_order_is_recovered(by, size):
    places = np.random.default_rng(size).permutation(size)
    ranked = rank(places[:, None] < places, by)
    assert (ranked.ranking, ranked.cost) == (np.argsort(places).tolist(), 0)


def test_probabilities_of_any_smallness_are_ordered():
    p = 10.0 ** -np.array([200, 0, 40, 300, 90, 41])
    scores = rank_many([p[:, None] / (p[:, None] + p)], "coupling").scores[0]
    assert scores == pytest.approx(p, rel=1e-9, abs=0)


def test_overconfident_learners_give_finite_probabilities():
    stack = 10.0 ** -np.random.default_rng(0).uniform(0, 330, (3000, 6, 6))
    assert rank_many(stack, "coupling").scores.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(20))
def test_theorem_1_voting_minimises_the_expected_squared_rank_distance(seed):
    positions = all_orders(2 + seed % 4)  # every permutation is also a vector of positions
    chances = np.random.default_rng(seed).dirichlet(np.full(len(positions), 0.1))
    marginals = np.einsum("k,kij->ij", chances, positions[:, :, None] < positions[:, None, :])
    risks = ((positions[:, None] - positions) ** 2).sum(axis=2) @ chances
    voted = rank_many([marginals], "vote").positions[0] - 1
    assert ((positions - voted) ** 2).sum(axis=1) @ chances == pytest.approx(risks.min())


@pytest.mark.parametrize("seed", range(20))
def test_theorem_2_choice_minimises_the_expected_position_error(seed):
    p = np.random.default_rng(seed).dirichlet(np.ones(2 + seed % 5))
    ranked = rank(p[:, None] / (p[:, None] + p), "choice")
    risks = p[all_orders(len(p))] @ np.arange(len(p))
    assert p[ranked.order] @ np.arange(len(p)) == pytest.approx(risks.min())
    conditional = p[ranked.order] / np.cumsum(p[ranked.order][::-1])[::-1]
    assert list(ranked.scores.values()) == pytest.approx(conditional)


@pytest.mark.parametrize("by", PROCEDURES)
def test_a_stack_gives_what_its_relations_give_singly(by):
    stack = np.array([random_matrix(kind, 6, seed) for kind in KINDS for seed in range(3)])
    many = rank_many(stack, by)
    for k, matrix in enumerate(stack):
        one = rank(matrix, by)
        assert many.costs[k] == pytest.approx(cost_of(matrix, many.orders[k]))
        assert many.positions[k, many.orders[k]].tolist() == [1, 2, 3, 4, 5, 6]
        if one.scores:
            assert many.scores[k, one.order].tolist() == pytest.approx(list(one.scores.values()))
            assert by == "vote-b" or many.orders[k].tolist() == one.ranking
        else:
            solved = matrix if by == "slater" else matrix > matrix.T
            assert cost_of(solved, many.orders[k]) == pytest.approx(least_cost(solved))
            assert cost_of(solved, one.order) == pytest.approx(least_cost(solved))


@pytest.mark.parametrize("by", ["vote", "vote-b"])
def test_sparse_and_dense_votes_agree(by):
    for seed in range(10):
        matrix = random_matrix("sparse", 9, seed)
        assert rank(sparse.csr_array(matrix), by).scores == pytest.approx(rank(matrix, by).scores)


def test_a_huge_sparse_relation_can_be_voted_on_but_not_coupled():
    chain = sparse.eye_array(30_000, k=1)
    assert rank(chain, "vote").ranking[0] == 0
    with pytest.raises(TooLargeError, match="1,000 for choice"):
        rank(chain, "choice")


def test_the_coin_is_fair_and_seeded():
    stack = np.tile(CYCLE, (6000, 1, 1))
    orders = rank_many(stack, "vote-b", seed=1).orders
    assert np.unique(orders, axis=0, return_counts=True)[1] == pytest.approx([1000] * 6, abs=120)
    assert (orders == rank_many(stack, "vote-b", seed=1).orders).all()
    assert (orders != rank_many(stack, "vote-b", seed=2).orders).any()


def test_rounding_does_not_decide_a_tie():
    circulant = np.array([np.roll([0, 0.1, 0.3, 0.8, 0.2, 0.7, 0.9], k) for k in range(7)])
    assert rank(circulant, "vote").ranking == rank(circulant, "coupling").ranking == [*range(7)]


def test_fault_finding_follows_choice_and_takes_any_failures():
    failed = []
    for label, probability in rank(EXAMPLE, "choice").scores.items():
        assert next_to_try(EXAMPLE, failed) == (label, pytest.approx(probability))
        failed.append(label)
    assert next_to_try(EXAMPLE, ["b", "c"]) == ("d", pytest.approx(0.9))
    with pytest.raises(InputError, match="none is left"):
        next_to_try(EXAMPLE, failed)


@pytest.mark.parametrize("by", PROCEDURES)
def test_empty_stacks_and_ignored_diagonals(by):
    assert rank_many(np.zeros((0, 3, 3)), by).positions.shape == (0, 3)
    assert rank_many([[[np.nan, 1], [3, -7]]], by).costs.tolist() == [1]


@pytest.mark.parametrize(
    ("relations", "by", "message"),
    [
        ([CYCLE], "borda", "no procedure 'borda'"),
        (CYCLE, "vote", r"shape \(n, m, m\)"),
        ([CYCLE, [[0, 1], [1, 0]]], "vote", "all of one size"),
        ([[[0, 1], [1, 0]], [[0, np.nan], [1, 0]]], "vote", "relation 1: the weight of 0 over 1"),
    ],
)
def test_bad_stacks_are_refused(relations, by, message):
    with pytest.raises(InputError, match=message):
        rank_many(relations, by)

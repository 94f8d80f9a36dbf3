"""Other exact solvers, on one thread each.

A peer takes the margins of one strong component and returns the least weight that a ranking of it
contradicts. It has no time limit of its own: `attempts` kills it.
"""

import subprocess
import tempfile
import warnings
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

from slatersolve.solver.strong import cyclic_parts

TOLERANCE = 1e-6


def cyclic_components(relation):
    """The size and the margins of each strong component that has a cycle."""
    arcs = relation.margin_arcs()
    membership = np.array(_graph(len(relation), arcs).connected_components("strong").membership)
    return [(len(items), own_arcs) for items, own_arcs in cyclic_parts(membership, arcs)]


def _graph(size, arcs):
    import igraph

    return igraph.Graph(
        size, zip(arcs.tails.tolist(), arcs.heads.tolist(), strict=True), directed=True
    )


def igraph_cost(size, arcs, method):
    cut = _graph(size, arcs).feedback_arc_set(arcs.weights.tolist(), method=method)
    return float(arcs.weights[cut].sum())


def eades_cost(relation):
    """The heuristic baseline, on the whole relation."""
    return relation.unavoidable + igraph_cost(len(relation), relation.margin_arcs(), "eades")


def highs_cost(size, arcs):
    """The linear-ordering model with triangle rows on demand: first the LP, then the MIP."""
    import highspy

    matrix = arcs.to_matrix(size)
    costs = pair_costs(matrix)
    columns = np.arange(len(costs), dtype=np.int32)
    model = highspy.Highs()
    for option in [("output_flag", False), ("threads", 1), ("mip_rel_gap", 0.0)]:
        model.setOptionValue(*option)
    model.addVars(len(costs), np.zeros(len(costs)), np.ones(len(costs)))
    model.changeColsCost(len(costs), columns, costs)
    above = _solve_adding_triangles(model, len(matrix))
    if np.abs(above - above.round()).max() > TOLERANCE:
        model.changeColsIntegrality(len(costs), columns, np.ones(len(costs), np.uint8))
        above = _solve_adding_triangles(model, len(matrix))
    return cost_of_decisions(matrix, above.round())


def _solve_adding_triangles(model, size):
    rng = np.random.default_rng(0)
    column_of = pair_columns(size)
    while True:
        model.run()
        if (status := model.modelStatusToString(model.getModelStatus())) != "Optimal":
            raise RuntimeError(f"HiGHS ended with {status}")
        above = decision_matrix(np.array(model.getSolution().col_value), size)
        triples, excess = violated_triples(above)
        if not len(triples):
            return above
        # The worst rows only, spread over the items by the jitter: more of them slow the LP down.
        jittered = excess + 1e-3 * rng.random(len(excess))
        i, j, k = triples[np.argsort(-jittered)[: max(1000, 20 * size)]].T
        entries = np.column_stack([column_of[i, j], column_of[j, k], column_of[i, k]]).ravel()
        rows = len(i)
        starts, signs = np.arange(rows, dtype=np.int32) * 3, np.tile([1.0, 1.0, -1.0], rows)
        model.addRows(rows, np.zeros(rows), np.ones(rows), 3 * rows, starts, entries, signs)


def violated_triples(above):
    """The triples i < j < k where x[i, j] + x[j, k] - x[i, k] leaves [0, 1], and by how much."""
    triples, excesses = [], []
    for j in range(1, len(above) - 1):
        total = above[:j, j, None] + above[j, j + 1 :] - above[:j, j + 1 :]
        excess = np.abs(total - 0.5) - 0.5
        i, k = np.nonzero(excess > TOLERANCE)
        triples.append(np.column_stack([i, np.full(len(i), j), k + j + 1]))
        excesses.append(excess[i, k])
    return np.concatenate(triples), np.concatenate(excesses)


def textbook_cbc_cost(size, arcs):
    """Every triangle row at once, on PuLP's CBC. Written as text, to spare it PuLP's own time."""
    import pulp

    matrix = arcs.to_matrix(size)
    above = np.zeros(len(pair_costs(matrix)))
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        with Path(folder, "model.lp").open("w") as model:
            model.writelines(_textbook_lines(matrix))
        command = [pulp.PULP_CBC_CMD.pulp_cbc_path, "model.lp", "solve", "solution", "answer"]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        status, *lines = Path(folder, "answer").read_text().splitlines()
    if not status.startswith("Optimal"):
        raise RuntimeError(f"CBC ended with {status}")
    for _, name, value, _ in map(str.split, lines):
        above[int(name[1:])] = round(float(value))
    return cost_of_decisions(matrix, decision_matrix(above, len(matrix)))


def _textbook_lines(matrix):
    costs, column_of = pair_costs(matrix).tolist(), pair_columns(len(matrix)).tolist()
    yield "Minimize\n cost:\n"
    yield from (f" {'+-'[cost < 0]} {abs(cost)!r} x{n}\n" for n, cost in enumerate(costs))
    yield "Subject To\n"
    for i, j, k in combinations(range(len(matrix)), 3):
        row = f" x{column_of[i][j]} + x{column_of[j][k]} - x{column_of[i][k]}"
        yield f"{row} <= 1\n{row} >= 0\n"
    yield "Binaries\n"
    yield from (f" x{column}\n" for column in range(len(costs)))
    yield "End\n"


def pair_costs(matrix):
    """For each pair i < j, what putting i above j costs more than the reverse."""
    return (matrix.T - matrix)[np.triu_indices(len(matrix), 1)]


def pair_columns(size):
    column_of = np.zeros((size, size), np.int32)
    column_of[np.triu_indices(size, 1)] = np.arange(size * (size - 1) // 2)
    return column_of


def decision_matrix(values, size):
    above = np.zeros((size, size))
    i, j = np.triu_indices(size, 1)
    above[i, j], above[j, i] = values, 1 - values
    return above


def cost_of_decisions(matrix, above):
    return float((matrix.T * above).sum())


PEERS = {
    "highs": highs_cost,
    "igraph-ip": partial(igraph_cost, method="ip"),
    "igraph-ip_ti": partial(igraph_cost, method="ip_ti"),
    "cbc-textbook": textbook_cbc_cost,
}

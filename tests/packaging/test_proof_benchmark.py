"""The proof benchmark is only as good as its peers and its comparison of costs."""

import pytest

from slatersolve import Relation
from tests.benchmarks import standings
from tests.benchmarks.attempts import Attempt
from tests.benchmarks.peers import PEERS, cyclic_components
from tests.oracles import least_cost, random_matrix

MODULES = {"highs": "highspy", "igraph": "igraph", "cbc": "pulp"}


@pytest.mark.parametrize("peer", PEERS)
def test_peers_agree_with_brute_force(peer):
    pytest.importorskip("igraph")  # finds every peer's components
    pytest.importorskip(MODULES[peer.partition("-")[0]])
    for kind in ("binary", "valued", "sparse", "ties", "real"):
        for seed in range(3):
            relation = Relation(random_matrix(kind, 7, seed))
            parts = cyclic_components(relation)
            cost = relation.unavoidable + sum(PEERS[peer](*part) for part in parts)
            assert cost == pytest.approx(least_cost(relation.matrix()))


def test_the_ratio_is_to_the_best_peer_of_each_file():
    rows = {
        "a": {"ours": Attempt(1, 5), "highs": Attempt(2, 5), "igraph-ip": Attempt(9, 5)},
        "b": {"ours": Attempt(1, 7), "highs": Attempt(), "igraph-ip": Attempt(8, 7)},
        "c": {"ours": Attempt(), "highs": Attempt(3, 1), "igraph-ip": Attempt()},
    }
    summary = standings.summary(rows, "ours")
    assert "4.0 times" in summary
    assert "without its proof, on: c." in summary


def test_a_proof_that_any_solver_beats_is_a_disagreement():
    assert standings.disagrees({"highs": Attempt(1, 5), "ours": Attempt(None, 4)})
    assert not standings.disagrees({"highs": Attempt(1, 5), "ours": Attempt(None, 6)})

import networkx as nx
import pytest

import slatersolve as ss
from tests.oracles import least_cost


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph])
def test_removing_the_arcs_leaves_no_cycle_at_the_least_weight(kind):
    for seed in range(30):
        graph = kind(nx.random_k_out_graph(7, 3, 1, seed=seed))  # with loops and opposite arcs
        for number, (_, _, data) in enumerate(graph.edges(data=True)):
            data["weight"] = number % 4
        arcs, result = ss.feedback_arc_set(graph)
        removed = sum(graph.edges[arc]["weight"] for arc in arcs if arc[0] != arc[1])
        assert removed == result.cost == least_cost(nx.to_numpy_array(graph))
        graph.remove_edges_from(arcs)
        assert nx.is_directed_acyclic_graph(graph)


def test_a_matrix_is_refused():
    with pytest.raises(ss.InputError, match="networkx graph"):
        ss.feedback_arc_set([[0, 1], [1, 0]])

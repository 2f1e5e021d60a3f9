"""The input class, against dense matrices and the libraries' own conversions."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import issparse

from clusteraudit.core.inputs import Graph
from clusteraudit.core.kinds import input_class
from clusteraudit.engine.graph_families import random_graph


def some_graphs(count, kind=Graph, most=30):
    rng = np.random.default_rng(0)
    return [random_graph(kind, int(rng.integers(2, most)), 3, rng) for _ in range(count)]


def dense(argument):
    if isinstance(argument, nx.Graph):
        assert list(argument) == list(range(len(argument)))
        return nx.to_numpy_array(argument)
    if issparse(argument):
        return argument.toarray()
    return np.array(argument.get_adjacency(attribute="weight").data)


@pytest.mark.parametrize("kind", ["graph", "csr-matrix", "networkx", "igraph"])
def test_every_form_holds_the_same_symmetric_graph(kind):
    pytest.importorskip(input_class(kind).package or "scipy")
    for x in some_graphs(20, input_class(kind)):
        square = np.zeros((x.n, x.n))
        square[x.ends] = x.values
        assert x.matches(x.argument())
        for argument in (x.argument(), *map(x.in_form, x.forms())):
            assert (dense(argument) == square + square.T).all()


def test_a_matrix_comes_sorted_and_another_order_does_not():
    x = Graph.of(np.ones((4, 4)))
    assert x.argument().indices.tolist() == [1, 2, 3, 0, 2, 3, 0, 1, 3, 0, 1, 2]
    assert x.in_form("reversed-edges").indices.tolist() == [3, 2, 1, 3, 2, 0, 3, 1, 0, 2, 1, 0]


@pytest.mark.parametrize(
    ("kind", "spoil"),
    [
        ("graph", lambda graph: graph.data.fill(7)),
        ("graph", lambda graph: graph.setdiag(1)),
        ("networkx", lambda graph: graph.remove_edge(0, 1)),
        ("networkx", lambda graph: nx.set_node_attributes(graph, 0, "community")),
        ("igraph", lambda graph: graph.es.set_attribute_values("weight", [7] * 3)),
        ("igraph", lambda graph: graph.add_vertices(1)),
    ],
)
@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
def test_writing_into_the_argument_is_seen_and_spoils_nothing(kind, spoil):
    pytest.importorskip("scipy" if kind == "graph" else kind)
    x = input_class(kind).of(np.ones((3, 3)))
    spoil(argument := x.argument())
    assert not x.matches(argument)
    assert (dense(x.argument()) == 1 - np.eye(3)).all()


def test_taking_merging_and_aligning_agree_with_matrices():
    rng = np.random.default_rng(1)
    for x in some_graphs(40):
        square, rows = x.matrix().toarray(), rng.permutation(x.n)
        assert (dense(x.take(rows[1:]).matrix()) == square[rows[1:]][:, rows[1:]]).all()

        old, new = x.aligned(shuffled := x.take(rows))
        assert all(map(np.array_equal, old.ends, new.ends))
        assert old.with_values(old.values).equals(x)
        assert old.with_values(new.values).equals(shuffled)

        square[0] += square[-1]
        square[:, 0] += square[:, -1]
        square[0, 0] = 0
        assert dense(x.merged(0, x.n - 1).matrix()) == pytest.approx(square[:-1, :-1])


def test_jitter_parts_all_weights_and_keeps_the_edges():
    x = Graph.of(nx.to_scipy_sparse_array(nx.karate_club_graph(), weight=None))
    for copy in x.jittered(4, 1e-10, zeros_too=True):
        assert all(map(np.array_equal, copy.ends, x.ends))
        assert len(set(copy.values)) == 78
        assert copy.values == pytest.approx(1, abs=2e-10)


def test_generated_graphs_are_varied_and_sparse():
    graphs = [nx.from_scipy_sparse_array(x.matrix()) for x in some_graphs(400, most=80)]
    large = [graph for graph in graphs if len(graph) > 40]
    assert all(graph.number_of_edges() and not nx.number_of_selfloops(graph) for graph in graphs)
    assert all(graph.number_of_edges() <= 10 * len(graph) for graph in large)
    traits = (
        lambda graph: {weight for *_, weight in graph.edges(data="weight")} == {1},
        lambda graph: max(dict(graph.degree).values()) > len(graph) / 3,
        lambda graph: nx.average_clustering(graph) > 0.8 and nx.has_bridges(graph),
        lambda graph: sum(len(part) > 1 for part in nx.connected_components(graph)) > 1,
        nx.number_of_isolates,
    )
    assert all(sum(bool(trait(graph)) for graph in large) >= 4 for trait in traits)

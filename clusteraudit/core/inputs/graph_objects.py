"""A graph as a library's own object: nodes 0 to n - 1, and weights in `weight`."""

from abc import abstractmethod
from typing import Any

from scipy.sparse import csr_matrix

from clusteraudit.core.inputs.graph import Graph
from clusteraudit.core.manners import EDGE_ORDERS


class CsrMatrix(Graph):
    """For code that turns down SciPy's sparse arrays, as scikit-network does."""

    kind = "csr-matrix"

    def argument(self) -> Any:
        return csr_matrix(super().argument())

    def in_form(self, form: str) -> Any:
        return csr_matrix(super().in_form(form))


class _LibraryGraph(Graph):
    @abstractmethod
    def _built(self, one: list[int], other: list[int], weights: list[float]) -> Any: ...

    def argument(self) -> Any:
        return self._built(self.first.tolist(), self.second.tolist(), self.values.tolist())

    def forms(self) -> list[str]:
        """Python has no float32."""
        return [form for form in super().forms() if form != "float32"]

    def in_form(self, form: str) -> Any:
        if form not in EDGE_ORDERS:
            return self._built(self.first.tolist(), self.second.tolist(), self.values.astype(form).tolist())
        order = self.edge_order(form, len(self.values))
        return self._built(
            self.second[order].tolist(), self.first[order].tolist(), self.values[order].tolist()
        )


class NetworkxGraph(_LibraryGraph):
    kind = "networkx"
    package = "networkx"

    def _built(self, one: list[int], other: list[int], weights: list[float]) -> Any:
        import networkx

        graph = networkx.Graph()
        graph.add_nodes_from(range(self.n))
        graph.add_weighted_edges_from(zip(one, other, weights, strict=True))
        return graph

    def matches(self, argument: Any) -> bool:
        import networkx

        try:
            return bool(networkx.utils.graphs_equal(argument, self.argument()))
        except ValueError:  # an array has taken the place of a weight
            return False


def _contents(graph: Any) -> tuple[object, ...]:
    names = graph.attributes(), graph.vertex_attributes(), graph.edge_attributes()
    weights = graph.es["weight"] if "weight" in graph.edge_attributes() else None
    return graph.vcount(), graph.is_directed(), graph.get_edgelist(), names, weights


class Igraph(_LibraryGraph):
    kind = "igraph"
    package = "igraph"

    def _built(self, one: list[int], other: list[int], weights: list[float]) -> Any:
        import igraph

        graph = igraph.Graph(self.n, zip(one, other, strict=True))
        graph.es["weight"] = weights
        return graph

    def matches(self, argument: Any) -> bool:
        return _contents(argument) == _contents(self.argument())

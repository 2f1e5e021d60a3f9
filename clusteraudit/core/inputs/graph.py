"""A graph: similarities held as a list of edges, so that nothing grows with the square of its nodes."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats, Ints, Mask, pair_ends, reciprocal
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs.base import Geometry, Input, relative_noise
from clusteraudit.core.inputs.similarities import Similarities
from clusteraudit.core.manners import EDGE_ORDERS, NARROW_FORMS, holds_exactly
from clusteraudit.core.partition import Partition

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(eq=False)
class Graph(Input):
    """Undirected and without loops. Its `values` are positive weights, and its pairs are its edges alone.

    Only the views that `aligned` gives have weights of 0, for the edges that the other graph has.
    """

    kind = "graph"
    holds = "similarity"
    sparse = True

    first: Ints = field(kw_only=True)
    second: Ints = field(kw_only=True)
    """The lower and the higher node of each edge. Edges ascend, so equal graphs have equal arrays."""

    # Making one

    @classmethod
    def from_edges(cls, n: int, one: Ints, other: Ints, weights: Floats) -> Self:
        """Edges in any order. Loops and weights of 0 are left out, and of a repeated edge the first stays."""
        real = np.flatnonzero((one != other) & (weights != 0))
        keys = np.minimum(one, other)[real] * n + np.maximum(one, other)[real]
        keys, places = np.unique(keys, return_index=True)
        return cls(weights[real[places]].astype(float), n, first=keys // n, second=keys % n)

    @classmethod
    def of(cls, array: Any, ids: Ints | None = None) -> Self:
        """From a symmetric matrix, sparse or dense."""
        upper = sparse.triu(sparse.csr_array(array), 1, format="coo")
        one, other = upper.row.astype(np.intp), upper.col.astype(np.intp)
        return replace(cls.from_edges(upper.shape[0], one, other, upper.data), ids=ids)

    @classmethod
    def from_points(cls, points: Floats) -> Self:
        """Each is joined to its nearest neighbours, with weights of 1/d."""
        from scipy.spatial import KDTree

        n = len(points)
        count = min(n, 2 + math.ceil(math.log(n)))
        lengths, nearest = (np.asarray(each).ravel() for each in KDTree(points).query(points, count))
        return cls.from_edges(n, np.arange(n).repeat(count), nearest, reciprocal(lengths))

    @classmethod
    def from_distances(cls, distances: Floats, n: int) -> Self:
        return cls.from_edges(n, *pair_ends(n), reciprocal(distances))

    # Handing it over, and storing it

    def array(self) -> Floats:
        """A row per edge: its two nodes and its weight."""
        return np.column_stack([self.first, self.second, self.values])

    def matrix(self) -> "csr_array[np.float64]":
        """A new one, with the 32-bit indices that SciPy's and scikit-learn's graph code wants."""
        rows = np.concatenate([self.second, self.first], dtype=np.int32)
        columns = np.concatenate([self.first, self.second], dtype=np.int32)
        return sparse.csr_array(
            (np.concatenate([self.values, self.values]), (rows, columns)), (self.n, self.n)
        )

    def argument(self) -> Any:
        return self.matrix()

    def matches(self, argument: Any) -> bool:
        own = self.matrix()
        same_size = (argument.shape, argument.nnz) == (own.shape, own.nnz)
        return same_size and not (argument != own).nnz

    def forms(self) -> list[str]:
        return [*EDGE_ORDERS, *(form for form in NARROW_FORMS if holds_exactly(form, self.values))]

    @staticmethod
    def edge_order(form: str, count: int) -> Ints:
        """Always the same, so that a jittered copy and a replay get it too."""
        is_reversed = form == EDGE_ORDERS[0]
        return np.arange(count)[::-1] if is_reversed else np.random.default_rng(0).permutation(count)

    def in_form(self, form: str) -> Any:
        """In another order, each row has its entries unsorted, as after a product of sparse matrices."""
        own = self.matrix()
        if form in NARROW_FORMS:
            return own.astype(form)
        order = np.lexsort((self.edge_order(form, own.nnz), np.arange(self.n).repeat(np.diff(own.indptr))))
        return sparse.csr_array((own.data[order], own.indices[order], own.indptr), own.shape)

    @cached_property
    def filled(self) -> Similarities:
        """With a value for every pair: only for small graphs, under laws and subjects that need all pairs."""
        square = self.matrix().toarray()
        np.fill_diagonal(square, 2 * self.values.max(initial=0) or 1.0)
        return Similarities.of(square, self.ids)

    # Comparing its nodes

    @property
    def ends(self) -> tuple[Ints, Ints]:
        return self.first, self.second

    @cached_property
    def pairs(self) -> Floats:
        return -self.values

    @property
    def pair_values(self) -> Floats:
        return self.values

    @cached_property
    def distances(self) -> Floats:
        return reciprocal(self.values) if len(self.values) else self.values

    @cached_property
    def similarities(self) -> Floats:
        return self.values

    def together(self, partition: Partition) -> Mask:
        return self.pairs_alike(partition.leaders)

    def pairs_alike(self, labels: Ints) -> Mask:
        alike: Mask = labels[self.first] == labels[self.second]
        return alike

    def pairs_across(self, one: Mask, other: Mask) -> Mask:
        across: Mask = (one[self.first] & other[self.second]) | (other[self.first] & one[self.second])
        return across

    @cached_property
    def components(self) -> Partition:
        from scipy.sparse.csgraph import connected_components

        return Partition(connected_components(self._lengths, directed=False)[1])

    @cached_property
    def tied(self) -> bool:
        """Pairs of nodes with no path between them tie too."""
        return len(np.unique(self.values)) < len(self.values) or self.components.count > 1

    @property
    def is_unweighted(self) -> bool:
        return bool((self.values == self.values[:1]).all())

    def may_have_twins(self) -> bool:
        return False

    @cached_property
    def _lengths(self) -> "csr_array[np.float64]":
        lengths = self.matrix()
        lengths.data = 1 / lengths.data
        return lengths

    def lengths_from(self, centre: int) -> Floats:
        """Along the shortest paths. Nodes that no path reaches come last."""
        from scipy.sparse.csgraph import dijkstra

        lengths: Floats = dijkstra(self._lengths, indices=[centre])[0]
        unreached = np.isinf(lengths)
        lengths[unreached] = 2 * lengths[~unreached].max() or 1.0
        lengths[centre] = -np.inf
        return lengths

    def geometry(self) -> Geometry:
        is_complete = len(self.values) == self.n * (self.n - 1) // 2
        return self.filled.geometry() if is_complete else "neither"

    def is_ordinary(self, scale: float) -> bool:
        """Code may divide by a node's degree."""
        no_loners = len(np.union1d(self.first, self.second)) == self.n
        return bool(no_loners and 1e-3 < self.values.max() * scale < 1e4)

    def equals(self, other: Input) -> bool:
        return super().equals(other) and all(map(np.array_equal, self.ends, other.ends))

    # Changing it

    def _like(self, other: "Graph") -> Self:
        return replace(self, values=other.values, n=other.n, first=other.first, second=other.second)

    def with_edges(self, one: Ints, other: Ints, weights: Floats) -> Self:
        """With those edges in place of its own."""
        return self._like(self.from_edges(self.n, one, other, weights))

    def with_more_edges(self, one: Ints, other: Ints, weights: Floats) -> Self:
        """An edge that it has already stays as it is."""
        return self.with_edges(
            np.append(self.first, one), np.append(self.second, other), np.append(self.values, weights)
        )

    def with_values(self, values: Floats) -> Self:
        """An edge goes if it is given no positive weight."""
        if (kept := values > 0).all():
            return replace(self, values=values)
        return replace(self, values=values[kept], first=self.first[kept], second=self.second[kept])

    def aligned(self, other: Input) -> tuple[Input, Input]:
        assert isinstance(other, Graph)
        if all(map(np.array_equal, self.ends, other.ends)):
            return self, other
        own, theirs = (x.first * self.n + x.second for x in (self, other))
        keys = np.sort(np.concatenate([own, theirs]), kind="stable")  # it merges two sorted runs
        keys = keys[np.diff(keys, prepend=-1) > 0]
        first, second = np.divmod(keys, self.n)

        def padded(x: Graph, own_keys: Ints) -> Graph:
            values = np.zeros(len(keys))
            values[keys.searchsorted(own_keys)] = x.values
            return replace(x, values=values, first=first, second=second)

        return padded(self, own), padded(other, theirs)

    def take(self, rows: Ints) -> Self:
        places = np.full(self.n, -1)
        places[rows] = np.arange(len(rows))
        one, other = places[self.first], places[self.second]
        kept = (one >= 0) & (other >= 0)
        part = self.from_edges(len(rows), one[kept], other[kept], self.values[kept])
        return self._labelled_as(rows, part.values)._like(part)

    def merged(self, one: int, other: int) -> Self:
        """With one node in place of two. It has the edges of both, and the weights of a shared one add up."""
        places = np.arange(self.n)
        places[other] = one
        moved = sparse.csr_array((self.values, (places[self.first], places[self.second])), (self.n, self.n))
        return self._like(self.of(moved + moved.T)).take(np.delete(np.arange(self.n), other))

    def spread(self, factor: float) -> Self:
        return self.scaled(1 / factor)

    def with_twins(self, copies: Ints) -> Self:
        """No two nodes are identical. The nearest thing is a target with the neighbours of its source."""
        rows = np.arange(self.n)
        rows[copies[:, 1]] = copies[:, 0]
        return self._like(self.of(self.matrix()[rows][:, rows]))

    def distorted(self, groups: Ints, strength: float, rng: Rng) -> Self:
        one, other = groups[self.first], groups[self.second]
        keys = np.minimum(one, other) * (groups.max() + 1) + np.maximum(one, other)
        bundles, bundle = np.unique(keys, return_inverse=True)
        return self.with_values(self.values * np.exp(strength * rng.standard_normal(len(bundles)))[bundle])

    # Breaking its ties

    @property
    def untying(self) -> tuple[float, ...]:
        """An unweighted graph has ties at every edge, and all must be parted beyond the judge's jitter."""
        return tuple(float(np.clip(len(self.values) * share, 1e-7, 1e-2)) for share in (1e-8, 1e-6))

    def _jittered_pair(self, amount: float, rng: Rng, zeros_too: bool) -> tuple[Floats, Floats]:
        """It moves weights, and adds no edge."""
        noise = relative_noise(self.values, amount, rng)
        return self.values + noise, self.values - noise

    # Drawing it

    def places(self) -> Floats:
        from clusteraudit.core.layout import plane_of_graph

        return plane_of_graph(self.matrix())

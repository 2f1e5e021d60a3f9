"""The data as the tests of distinctness see it, whatever its kind: squared lengths, and links."""

import math
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from clusteraudit.core.arrays import Floats, Ints, reciprocal
from clusteraudit.core.chance import Rng
from clusteraudit.core.kinds import UNIT_DIAGONAL
from clusteraudit.core.pairwise import cdist
from clusteraudit.data.dataset import Dataset
from clusteraudit.data.graph import Graph, without_loops
from clusteraudit.data.metrics import distances_between

SAMPLED = 4000
"""The most objects among which all pairs are compared."""
_MOST_POINTS = 100_000
_BLOCK = 256
_CATEGORIES = 3
"""A column with no more values than this holds kinds of things, and no rounded measurement."""


def _unrounded(points: Floats, rng: Rng) -> Floats:
    """With each value anywhere within its rounding, or the gap between 3 and 4 stars would be a valley."""
    spread = points - points.mean(axis=0)
    for column in spread.T:
        if len(values := np.unique(column)) > _CATEGORIES and 2 * len(values) <= len(column):
            # Steps may widen gradually, as between logarithms of counts. A sudden long one is a real gap.
            steps = np.pad(np.diff(values), 1, "reflect")
            steps = np.pad(np.minimum(steps[1:-1], 2 * np.minimum(steps[:-2], steps[2:])), 1, "edge")
            at = values.searchsorted(column)
            column += rng.uniform(-steps[at], steps[at + 1]) / 2
    return np.asarray(spread)


def _squares_of_similarities(similarities: Floats) -> Floats:
    """Exact for correlations, inner products, s = exp(-d) and s = 1/d.

    Lengths that level off would pile objects up at both ends of an even spread. Those of a Gaussian kernel
    come out too steep, which can only hide a valley.
    """
    own = similarities.diagonal()
    unit = np.abs(own - 1).max() <= UNIT_DIAGONAL and similarities.max() <= 1 + UNIT_DIAGONAL
    if unit and similarities.min() > 0:
        return np.log(similarities) ** 2
    if unit or similarities.min() < 0:
        return np.asarray((own[:, None] + own) / 2 - similarities)
    return reciprocal(similarities) ** 2


def has_mixed_scales(points: Floats) -> bool:
    spreads = points.std(axis=0)
    return bool(spreads.max() > 2 * spreads[spreads > 0].min(initial=np.inf))


def is_graph(dataset: Dataset) -> bool:
    """Whether it holds similarities in which 0 means no edge."""
    values = dataset.values
    if not isinstance(values, np.ndarray):
        return True
    if dataset.kind != "similarity" or values.min() < 0:
        return False
    zeros = values.size - np.count_nonzero(values) - np.count_nonzero(values.diagonal() == 0)
    return bool(2 * zeros > values.size or (zeros and not values.diagonal().any()))


class Space:
    """A graph is seen whole. Other data is sampled where it is large, and most where all pairs are needed."""

    def __init__(
        self, dataset: Dataset, rng: Rng, metric: str | None = None, *, scaled: bool = False
    ) -> None:
        self.points: Floats | None = None
        """Of the `measured` objects, where their lengths are Euclidean."""
        self._squares: Floats | None = None
        self._dataset, self._rng = dataset, rng
        self.is_graph = is_graph(dataset)
        n = dataset.n
        whole = self.is_graph or n <= SAMPLED
        order = np.arange(n) if whole else rng.permutation(n)
        self.rows: Ints = order if whole else np.sort(order[:SAMPLED])
        """The objects that `graph` links."""
        self.measured = self.rows
        """The objects that `mean_squares` measures."""
        if self.is_graph:
            return
        if dataset.kind == "points" and metric in (None, "euclidean"):
            self.measured = np.sort(order[:_MOST_POINTS])
            self.points = _unrounded(dataset.dense()[self.measured], rng)
            if scaled:
                self.points /= np.where((spreads := self.points.std(axis=0)) > 0, spreads, 1)
            return
        sample = dataset if whole else dataset.take(self.rows)
        if dataset.kind == "points":
            sample = distances_between(sample, metric)
        values = sample.dense()
        self._squares = values**2 if sample.kind == "distance" else _squares_of_similarities(values)
        np.fill_diagonal(self._squares, 0)

    def mean_squares(self, labels: Ints, count: int) -> Floats:
        """From each object to the members of each cluster."""
        members = [labels == cluster for cluster in range(count)]
        if self.points is None:
            assert self._squares is not None
            return np.asarray(self._squares @ np.transpose([mask / mask.sum() for mask in members]))
        squares = cdist(self.points, [self.points[mask].mean(axis=0) for mask in members], "sqeuclidean")
        squares += [squares[mask, cluster].mean() for cluster, mask in enumerate(members)]
        return squares

    def _nearness(self, points: Floats | None, block: slice) -> Floats:
        """Rows that order all of the sample as squared lengths do."""
        if points is None:
            assert self._squares is not None
            return self._squares[block].copy()
        return np.asarray(np.einsum("ij,ij->i", points, points) - 2 * points[block] @ points.T)

    @cached_property
    def graph(self) -> Graph:
        """The data's own edges, or a link from each object to its nearest, whatever their lengths."""
        if self.is_graph:
            own = without_loops(csr_array(self._dataset.values))
            own.data = own.data.clip(0)
            own.eliminate_zeros()
            return own
        n = len(self.rows)
        # Along a line, a graph of ln n neighbours falls apart by chance. One of over twice that does not.
        count = max(1, min(math.ceil(2.5 * math.log(n)), n // 4))
        points = None if self.points is None else self.points[self.measured.searchsorted(self.rows)]
        shuffle = self._rng.permutation(n)  # so that ties do not fall to the rows of one cluster
        nearest = []
        for start in range(0, n, _BLOCK):
            nearness = self._nearness(points, slice(start, start + _BLOCK))
            np.fill_diagonal(nearness[:, start:], np.inf)
            nearest.append(shuffle[nearness.take(shuffle, axis=1).argpartition(count - 1, axis=1)[:, :count]])
        ends = np.concatenate(nearest).ravel()
        directed = csr_array((np.ones(len(ends)), (np.repeat(np.arange(n), count), ends)), shape=(n, n))
        return csr_array(directed + directed.T)

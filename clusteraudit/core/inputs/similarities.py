"""A matrix of similarities, with its diagonal."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, ranks, reciprocal
from clusteraudit.core.embedding import plane_of_distances
from clusteraudit.core.inputs.base import Geometry
from clusteraudit.core.inputs.matrix import Matrix
from clusteraudit.core.kinds import UNIT_DIAGONAL
from clusteraudit.core.pairwise import squareform

_DRAWN_BY_VALUE = 20
"""Among more objects, similarities are drawn by their ranks."""


@dataclass(eq=False)
class Similarities(Matrix):
    kind = "similarity"
    holds = "similarity"

    diagonal: Floats = field(kw_only=True)

    @classmethod
    def of(cls, array: Floats, ids: Ints | None = None) -> Self:
        return cls(squareform(array), len(array), ids, diagonal=array.diagonal().copy())

    @classmethod
    def from_distances(cls, distances: Floats, n: int) -> Self:
        inverse = reciprocal(np.append(distances, 0.0))
        return cls(inverse[:-1], n, diagonal=np.full(n, inverse[-1]))

    def array(self) -> Floats:
        square = super().array()
        np.fill_diagonal(square, self.diagonal)
        return square

    @cached_property
    def pairs(self) -> Floats:
        return -self.values

    @cached_property
    def distances(self) -> Floats:
        return reciprocal(self.values)

    @cached_property
    def similarities(self) -> Floats:
        return self.values

    @cached_property
    def bounded(self) -> bool:
        """Whether these are similarities of at most 1, such as correlations, that should stay so."""
        return bool(np.abs(self.diagonal - 1).max() < UNIT_DIAGONAL)

    def may_have_twins(self) -> bool:
        """In a graph, equal rows with a zero diagonal are two strangers with the same friends."""
        return bool(0 < self.diagonal.min() <= self.values.max())

    def geometry(self) -> Geometry:
        return "neither" if self.values.min() <= 0 else super().geometry()

    def is_ordinary(self, scale: float) -> bool:
        return bool(self.values.all() and 1e-3 < np.abs(self.values).max() * scale < 1e4)

    def take(self, rows: Ints) -> Self:
        return replace(super().take(rows), diagonal=self.diagonal[rows])

    def with_values(self, values: Floats) -> Self:
        """A diagonal that lay beyond all values still does."""
        diagonal, top, old_top = self.diagonal, values.max(), self.values.max()
        if diagonal.any() and (not self.bounded or top > max(1.0, old_top)):
            if diagonal.min() == old_top:
                diagonal = np.full(self.n, top)  # exactly, so that identical objects stay so
            elif top > 0 < old_top:
                diagonal = diagonal * (top / old_top)
        return replace(self, values=values, diagonal=diagonal)

    def scaled(self, factor: float) -> Self:
        return replace(self, values=self.values * factor, diagonal=self.diagonal * factor)

    def spread(self, factor: float) -> Self:
        return self.scaled(1 / factor)

    def places(self) -> Floats:
        if self.n < 2 or (self.n <= _DRAWN_BY_VALUE and self.values.min() > 0):
            return plane_of_distances(1 / self.values)
        if np.count_nonzero(self.values) >= len(self.values) / 2:
            return plane_of_distances(0.1 + ranks(self.pairs, self.pairs))
        from scipy.sparse.csgraph import shortest_path

        # A graph: count the steps between its nodes.
        steps = squareform(shortest_path(squareform(self.values > 0), unweighted=True))
        return plane_of_distances(np.minimum(steps, steps[np.isfinite(steps)].max(initial=0) + 1))

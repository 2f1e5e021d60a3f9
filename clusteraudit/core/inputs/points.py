"""Points: a row of coordinates for each object."""

from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, pair_ends
from clusteraudit.core.chance import Rng
from clusteraudit.core.embedding import embed, plane_of_distances, plane_of_points, spanning
from clusteraudit.core.inputs.base import ABSORBED, Geometry, Input
from clusteraudit.core.pairwise import pdist, squareform

_MANY = 100
"""Above so many points, their principal axes are not worth the time that it takes to find them."""


class Points(Input):
    kind = "points"
    holds = "points"
    metric: ClassVar[str] = "euclidean"
    """SciPy's name for how the subject measures its pairs."""

    @classmethod
    def of(cls, array: Floats, ids: Ints | None = None) -> Self:
        return cls(np.ascontiguousarray(array), len(array), ids)

    @classmethod
    def from_points(cls, points: Floats) -> Self:
        return cls.of(points)

    @classmethod
    def from_distances(cls, distances: Floats, n: int) -> Self:
        simplex = cls.of(np.eye(n))
        return simplex.with_pairs(distances) or simplex.with_pairs(simplex.lifted(distances)) or simplex

    def with_pairs(self, pair_values: Floats) -> Self | None:
        square = squareform(pair_values)
        points = spanning(square) if len(square) > _MANY else None
        points = embed(square) if points is None else points
        return None if points is None else self.with_values(points)

    def shared_by_twins(self, distances: Floats) -> Floats:
        """Identical points cannot be at different distances from a third, so each takes the least of them."""
        if self.distinct == self.n:
            return distances
        first, second = (self.twins[ends] for ends in pair_ends(self.n))
        least = np.full((self.n, self.n), np.inf)
        np.minimum.at(least, (first, second), distances)
        return np.asarray(np.minimum(least, least.T)[first, second])

    def array(self) -> Floats:
        return self.values.copy()

    @property
    def features(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def pairs(self) -> Floats:
        return pdist(self.values)

    @cached_property
    def slack(self) -> float:
        """Distances between points are rounded results. They get a hundredth of the judge's jitter."""
        return 1e-12 * float(self.pairs.max())

    def may_have_twins(self) -> bool:
        return len(set(self.values[:, 0].tolist())) < self.n

    def lengths_from(self, centre: int) -> Floats:
        lengths: Floats = np.linalg.norm(self.values - self.values[centre], axis=1)
        lengths[centre] = -np.inf
        return lengths

    def geometry(self) -> Geometry:
        return "euclidean"

    def is_ordinary(self, scale: float) -> bool:
        return bool(np.ptp(self.values, axis=0).all() and 1e-3 < np.abs(self.values).max() / scale < 1e4)

    def _values_of(self, rows: Ints) -> Floats:
        return self.values[rows]

    def with_twins(self, copies: Ints) -> Self:
        values = self.values.copy()
        values[copies[:, 1]] = self.values[copies[:, 0]]
        return self.with_values(values)

    def distorted(self, groups: Ints, strength: float, rng: Rng) -> Self:
        step = strength * np.median(self.pairs) / np.sqrt(2 * self.features)
        moves = rng.standard_normal((groups.max() + 1, self.features))
        return self.with_values(self.values + step * moves[groups])

    @property
    def _width(self) -> float:
        return float(np.ptp(self.values, axis=0).max()) or float(np.abs(self.values).max()) or 1.0

    @property
    def resolution(self) -> float:
        """Jitter is a share of the cloud's width, and must grow with its distance from the origin."""
        return ABSORBED * float(np.abs(self.values).max()) / self._width

    def _jittered_pair(self, amount: float, rng: Rng, zeros_too: bool) -> tuple[Floats, Floats]:
        noise = rng.uniform(-1, 1, self.values.shape) * (amount * self._width)
        if not zeros_too:
            noise = np.where(self.values == 0, 0.0, noise[self.twins])
        return self.values + noise, self.values - noise

    def places(self) -> Floats:
        return plane_of_points(self.values) if self.features <= self.n else plane_of_distances(self.pairs)

"""Points for a subject that measures by another metric, so that premises are judged in that metric.

Each class can also go the other way, from distances to points, given enough room.
"""

from abc import abstractmethod
from functools import cached_property
from typing import Self

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, pair_ends
from clusteraudit.core.embedding import plane_of_distances
from clusteraudit.core.inputs.base import Geometry
from clusteraudit.core.inputs.distances import Distances
from clusteraudit.core.inputs.points import Points
from clusteraudit.core.pairwise import pdist, squareform


def _firsts(square: Floats) -> Ints:
    """For each object, the first one that is 0 from it."""
    return np.asarray((square == 0).argmax(axis=1))


class OtherMetric(Points):
    most_embedded = 300
    """The most objects for which points are found from distances."""
    is_additive = False
    """Whether new features can carry clusters apart, and leave the distances inside them alone."""

    @classmethod
    @abstractmethod
    def _points_at(cls, square: Floats) -> Floats | None:
        """For distances that are all above 0."""

    @classmethod
    @abstractmethod
    def _missing(cls, square: Floats) -> float:
        """A constant that, added to them all, is enough for such points to exist."""

    @cached_property
    def pairs(self) -> Floats:
        return pdist(self.values, self.metric)

    def geometry(self) -> Geometry:
        return Distances(self.pairs, self.n).geometry()

    def places(self) -> Floats:
        return plane_of_distances(self.pairs)

    def with_pairs(self, pair_values: Floats) -> Self | None:
        square = squareform(pair_values)
        distinct, places = np.unique(_firsts(square), return_inverse=True)
        if self.n > self.most_embedded or not np.isfinite(pair_values).all() or len(distinct) < 2:
            return None
        points = self._points_at(square[distinct][:, distinct])
        return None if points is None else self.with_values(points[places])

    def with_room(self, sides: list[Floats], room: float) -> list[Floats]:
        """The distances of each side under one rising map, after which points can have them."""
        squares = [squareform(each) for each in sides]
        kept = [np.unique(_firsts(square)) for square in squares]
        least = max(
            0.0, *(self._missing(square[rows][:, rows]) for square, rows in zip(squares, kept, strict=True))
        )
        closest = sides[0][sides[0] > 0].min(initial=sides[0].max())
        constant = least + room * (least + closest)
        largest = max(each.max() for each in sides)
        return [
            np.where(each > 0, (each + constant) * self._factor(largest, constant), 0.0) for each in sides
        ]

    @classmethod
    def _factor(cls, largest: float, constant: float) -> float:
        """What keeps distances with that constant in the metric's range."""
        return 1.0

    def lifted(self, distances: Floats, room: float = 0.1) -> Floats:
        return self.with_room([distances], max(room, 1e-3))[0]


class Manhattan(OtherMetric):
    """A feature for each pair, which its two objects share, and one for each object alone."""

    metric = "cityblock"
    most_embedded = 30
    is_additive = True

    @classmethod
    def _missing(cls, square: Floats) -> float:
        return float(((square.max() - square).sum(axis=1) - 2 * square.max()).max())

    @classmethod
    def _points_at(cls, square: Floats) -> Floats | None:
        n, (first, second) = len(square), pair_ends(len(square))
        shared = np.zeros((n, len(first)))
        shared[first, np.arange(len(first))] = shared[second, np.arange(len(first))] = (
            square.max() - square[first, second]
        ) / 2
        own = square.max() / 2 - shared.sum(axis=1)
        return np.hstack([shared, np.diag(own)]) if own.min() >= 0 else None


class Chebyshev(OtherMetric):
    """Each object's distances to all others are its coordinates (Fréchet)."""

    metric = "chebyshev"
    most_embedded = 100

    @classmethod
    def _missing(cls, square: Floats) -> float:
        return float((squareform(pdist(square, "chebyshev")) - square).max())

    @classmethod
    def _points_at(cls, square: Floats) -> Floats | None:
        return square if cls._missing(square) <= 1e-15 * square.max() else None


class Cosine(OtherMetric):
    """One minus the distances are the inner products of points on the unit sphere."""

    metric = "cosine"

    def _directions(self) -> Floats:
        return self.values

    @property
    def is_valid(self) -> bool:
        return bool(self._directions().any(axis=1).all())

    def on_the_sphere(self) -> Floats:
        """A zero vector gets a dimension of its own, square to all the others."""
        directions = self._directions()
        lengths = np.linalg.norm(directions, axis=1, keepdims=True)
        units = np.divide(directions, lengths, out=np.zeros_like(directions), where=lengths > 0)
        return np.hstack([units, lengths == 0])

    @cached_property
    def pairs(self) -> Floats:
        """From chords, which keep their digits at small angles."""
        return pdist(self.on_the_sphere(), "sqeuclidean") / 2

    @cached_property
    def distinct(self) -> int:
        """Points in one direction are one object to the subject, as far as 1 - cos can tell."""
        return len(np.unique(self.on_the_sphere().round(6) + 0.0, axis=0))

    @cached_property
    def slack(self) -> float:
        return super().slack + 1e-14

    @cached_property
    def resolution(self) -> float:
        """A subject takes 1 - cos, in which a small angle keeps few digits."""
        if self.n > 3000:
            return super().resolution
        first, second = pair_ends(self.n)
        angles = np.sqrt(2 * self.pairs[self.twins[first] != self.twins[second]])
        return super().resolution / max(1e-7, angles.min(initial=1.0))

    @classmethod
    def _missing(cls, square: Floats) -> float:
        """For inner products of largest - distance, which `_factor` then scales to the unit sphere."""
        return -float(np.linalg.eigvalsh(max(1.0, square.max()) - square)[0])

    @classmethod
    def _factor(cls, largest: float, constant: float) -> float:
        return 1 / (max(1.0, largest) + constant)

    @classmethod
    def _points_at(cls, square: Floats) -> Floats | None:
        values, vectors = np.linalg.eigh(1 - square)
        rounding = 8 * np.finfo(float).eps * values[-1]
        kept = values > rounding
        return None if values[0] < -rounding else np.asarray(vectors[:, kept] * np.sqrt(values[kept]))


class Correlation(Cosine):
    """The cosine between rows, once each has had its own mean taken away."""

    metric = "correlation"

    def _directions(self) -> Floats:
        centred: Floats = self.values - self.values.mean(axis=1, keepdims=True)
        return np.where(np.ptp(self.values, axis=1, keepdims=True) > 0, centred, 0.0)

    @classmethod
    def _points_at(cls, square: Floats) -> Floats | None:
        from scipy.linalg import helmert

        points = super()._points_at(square)
        return None if points is None else np.asarray(points @ helmert(points.shape[1] + 1))


BY_METRIC: dict[str, type[OtherMetric]] = {
    **dict.fromkeys(("manhattan", "cityblock", "l1"), Manhattan),
    **dict.fromkeys(("chebyshev", "infinity"), Chebyshev),
    "cosine": Cosine,
    "correlation": Correlation,
}

"""A matrix of distances."""

from typing import Self

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.embedding import plane_of_distances
from clusteraudit.core.inputs.matrix import Matrix
from clusteraudit.core.pairwise import squareform


class Distances(Matrix):
    kind = "distance"
    holds = "distance"

    @classmethod
    def of(cls, array: Floats, ids: Ints | None = None) -> Self:
        return cls(squareform(array), len(array), ids)

    @classmethod
    def from_distances(cls, distances: Floats, n: int) -> Self:
        return cls(distances, n)

    @property
    def pairs(self) -> Floats:
        return self.values

    def may_have_twins(self) -> bool:
        return not self.values.all()

    def is_ordinary(self, scale: float) -> bool:
        return bool(1e-3 < self.values.max() / scale < 1e4)

    def places(self) -> Floats:
        return plane_of_distances(self.values)

"""What distances and similarities share: a symmetric matrix, held as SciPy's condensed vector."""

from typing import Self

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, pair_ends, pair_index
from clusteraudit.core.chance import Rng
from clusteraudit.core.embedding import embed
from clusteraudit.core.inputs.base import Geometry, Input, relative_noise
from clusteraudit.core.pairwise import few_distances, squareform


class Matrix(Input):
    @classmethod
    def from_points(cls, points: Floats) -> Self:
        return cls.from_distances(few_distances(points), len(points))

    def array(self) -> Floats:
        return squareform(self.values)

    @property
    def pair_values(self) -> Floats:
        return self.values

    def lengths_from(self, centre: int) -> Floats:
        lengths = self.pairs[pair_index(self.n, np.arange(self.n), np.full(1, centre))]
        lengths[centre] = -np.inf
        return lengths

    def geometry(self) -> Geometry:
        square = squareform(self.distances)
        if embed(square) is not None:
            return "euclidean"
        has_shortcut = any((square > (row[:, None] + row) * (1 + 1e-12)).any() for row in square)
        return "neither" if has_shortcut else "metric"

    def _values_of(self, rows: Ints) -> Floats:
        if len(rows) > max(40, self.n // 3):
            return squareform(self.array().take(rows, 0).take(rows, 1))
        first, second = pair_ends(len(rows))
        return self.values[pair_index(self.n, rows[first], rows[second])]

    def repeated(self, rows: Ints) -> Self:
        return self.of(self.array()[rows][:, rows], None if self.ids is None else self.ids[rows])

    def with_twins(self, copies: Ints) -> Self:
        rows = np.arange(self.n)
        rows[copies[:, 1]] = copies[:, 0]
        return self.of(self.array()[rows][:, rows])

    def distorted(self, groups: Ints, strength: float, rng: Rng) -> Self:
        noise, (first, second) = rng.standard_normal((groups.max() + 1,) * 2), pair_ends(self.n)
        factors = np.exp(0.7 * strength * (noise + noise.T))
        return self.with_values(self.values * factors[groups[first], groups[second]])

    def _jittered_pair(self, amount: float, rng: Rng, zeros_too: bool) -> tuple[Floats, Floats]:
        noise = relative_noise(self.values, amount, rng)
        if zeros_too:
            up, down = self._lift_of_zeros(amount, rng), self._lift_of_zeros(amount, rng)
            return self.values + noise + up, self.values - noise + down
        if self.distinct < self.n:
            first, second = (self.twins[ends] for ends in pair_ends(self.n))
            noise = np.where(first == second, 0.0, noise[pair_index(self.n, first, second)])
        return self.values + noise, self.values - noise

    def _lift_of_zeros(self, amount: float, rng: Rng) -> Floats:
        """Tiny values of very different sizes, so that sums of many do not all come out alike."""
        zeros, sizes = self.values == 0, np.abs(self.values)
        first, second = (ends[zeros] for ends in pair_ends(self.n))
        own = 10 ** rng.uniform(-1.5, 0, self.n)
        lift = np.zeros(len(sizes))
        lift[zeros] = own[first] * own[second] * 10 ** rng.uniform(-1, 0, len(first))
        reference = sizes[~zeros] if not zeros.all() else np.ones(1)
        return lift * float(min(amount * reference.max(), 1e-3 * reference.min()))

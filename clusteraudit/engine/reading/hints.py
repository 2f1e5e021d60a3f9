"""A subject's constants, tried as sizes, widths, cluster sizes, rows, values, scales and offsets."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from clusteraudit.core.chance import Rng, between, decades, groups, pick
from clusteraudit.core.inputs import Input
from clusteraudit.engine import tuning
from clusteraudit.engine.families import blobs
from clusteraudit.engine.reading.recipes import with_neighbours_in


def _near(count: int, rng: Rng) -> int:
    return pick(rng, (count - 1, count, count, count + 1, count + 1, between(rng, count + 1, 2 * count + 1)))


class Hints:
    def __init__(self, numbers: Sequence[float], rng: Rng) -> None:
        self.rng = rng
        self.numbers = [each for each in numbers if each not in tuning.COMMON_NUMBERS]
        self.bands = [(low, high) for low, high in pairwise(sorted(numbers)) if high < tuning.BAND * low]
        self.whole = [int(each) for each in self.numbers if each.is_integer()]

    def count(self, low: int, high: int) -> int | None:
        """A number from low to high, near a constant."""
        fitting = [each for each in self.whole if low - 1 <= each <= high]
        return min(high, max(low, _near(pick(self.rng, fitting), self.rng))) if fitting else None

    def size(self, low: int, high: int) -> int | None:
        """A constant may also count the pairs, or the cells of a matrix."""
        roots = [math.isqrt(cells * each) + 1 for each in self.whole for cells in (1, 2)]
        fitting = [each for each in roots if max(low, tuning.CHUNKED_ABOVE) <= each <= high]
        if fitting and self.rng.random() < tuning.PAIR_COUNT_SHARE:
            return min(high, _near(pick(self.rng, fitting), self.rng))
        return self.count(low, high)

    def with_cluster_of_a_size(self, x: Input, k: int) -> Input:
        if (size := self.count(1, x.n - k + 1)) is None:
            return x
        rng = self.rng
        labels = np.append(groups(x.n - size, k - 1, rng, 1), np.full(size, k - 1))
        return x.from_points(blobs(rng.permutation(labels), x.features or 2, decades(rng, 0.3, 1), rng))

    def _with_neighbours_in_rows(self, x: Input) -> Input:
        rows = [each for each in self.whole if each < x.n]
        if not rows:
            return x
        rng = self.rng
        places = rng.permutation(rows if len(rows) > 1 else [*rows, pick(rng, (0, rows[0] - 1, x.n - 1))])
        return with_neighbours_in(places[:2].tolist(), x, rng)

    def _value(self) -> float:
        """Just to one side of a constant, or between two that are close."""
        rng = self.rng
        if self.bands and rng.random() < tuning.BAND_SHARE:
            return rng.uniform(*pick(rng, self.bands))
        return pick(rng, self.numbers) * (1 + pick(rng, (1, -1)) * decades(rng, -5, -0.3))

    def _scaled_to_a_constant(self, x: Input) -> Input:
        """So that one of its values, or their mean, lies at a constant."""
        rng, values = self.rng, np.abs(pick(self.rng, (x.values, x.pair_values))).ravel()
        if not len(values := np.sort(values[values > 0])):
            return x
        among_least = values[between(rng, 1, len(values)) - 1]
        own = pick(rng, (values[-1], values.mean(), values[len(values) // 2], among_least, among_least))
        return x.scaled(self._value() / own)

    def _shifted_by_a_constant(self, x: Input) -> Input:
        offset = pick(self.rng, self.numbers) * (pick(self.rng, (1, -1)) if x.features else 1)
        if x.distinct < x.n or abs(offset) > tuning.FARTHEST_OFFSET * np.abs(x.values).max(initial=0):
            return x
        return x.with_values(x.values + offset)

    def _with_a_constant_in_it(self, x: Input) -> Input:
        """Such as the -999 that stands for a missing value."""
        values, number = x.values.copy(), pick(self.rng, self.numbers)
        if x.distinct < x.n or number > tuning.FARTHEST_OFFSET * np.abs(values).max(initial=0):
            return x
        values.flat[self.rng.integers(values.size)] = number * (pick(self.rng, (1, -1)) if x.features else 1)
        return x.with_values(values)

    def applied(self, x: Input) -> Input:
        ways: list[Callable[[Input], Input]] = [self._scaled_to_a_constant] * 3
        ways += [self._shifted_by_a_constant, self._with_a_constant_in_it]
        if x.n > tuning.CHUNKED_ABOVE and self.whole:
            ways += [self._with_neighbours_in_rows] * 5
        return pick(self.rng, ways)(x)

"""Families of random inputs. Each has neighbours about 1 apart, or less."""

import math
from collections.abc import Callable

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, pair_ends, pair_index
from clusteraudit.core.chance import Rng, between, decades, groups, pick
from clusteraudit.core.inputs import Input
from clusteraudit.core.pairwise import few_distances

Family = Callable[[int, int, int, Rng], Floats]
"""Points, given their number, k and the number of features."""
MatrixFamily = Callable[[int, int, Rng], Floats]


def blobs(labels: Ints, dimensions: int, gap: float, rng: Rng) -> Floats:
    """Round clusters whose centres are at least `gap` apart."""
    count = int(labels.max()) + 1
    centres = rng.standard_normal((count, dimensions))
    centres[:, 0] = rng.permutation(count) + 0.3 * rng.random(count)
    centres *= gap / few_distances(centres).min(initial=np.inf)
    return centres[labels] + rng.standard_normal((len(labels), dimensions)) * (0.5 / math.sqrt(dimensions))


def _gaussian(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    return (
        rng.standard_normal((n, dimensions)) * 10 ** rng.uniform(-pick(rng, (0, 0, 1, 4)), 0, dimensions) * 2
    )


def _box(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    return rng.random((n, dimensions)) * 5


def _planted(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    count = min(n, max(2, k + pick(rng, (-1, 0, 0, 0, 1, 2))))
    return blobs(groups(n, count, rng, pick(rng, (0.3, 1, 20))), dimensions, decades(rng, 0, 1.5), rng)


def _tiers(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """More tight groups than clusters, some large and some tiny, so that whole groups compete to merge."""
    count = min(n, k + pick(rng, (1, 1, 2, 3)))
    tiny = min(count - 2, pick(rng, (0, 1, k - 1, k - 1)))
    labels = np.append(
        groups(n - tiny, count - tiny, rng, pick(rng, (2, 50))), np.arange(count - tiny, count)
    )
    centres = rng.standard_normal((count, dimensions)) * 5
    centres[count - tiny :] *= pick(rng, (1, 2, 5))
    widths = few_distances(centres).min() * 10 ** rng.uniform(-2, -0.7, (count, 1)) / math.sqrt(dimensions)
    return rng.permutation(centres[labels] + widths[labels] * rng.standard_normal((n, dimensions)))


def _outliers(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    points = pick(rng, (_gaussian, _planted))(n, k, dimensions, rng)
    far = rng.integers(n, size=between(rng, 1, k))
    axes = pick(rng, (np.ones(dimensions), np.arange(dimensions) == rng.integers(dimensions)))
    points[far] += axes * rng.standard_normal((len(far), dimensions)) * 10 ** rng.uniform(1, 5, (len(far), 1))
    return points


def _walk(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """A chain, with steps of very different lengths."""
    steps = (rng.standard_normal((n, dimensions)) + 1) * np.exp(
        pick(rng, (0.3, 1.5)) * rng.standard_normal((n, 1))
    )
    return rng.permutation(steps.cumsum(axis=0))


def _beads(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """A line in row order, whose k - 1 gaps are barely wider than its steps: every neighbour counts."""
    steps = 1 + 0.3 * rng.random(n)
    steps[rng.permutation(n - 1)[: k - 1] + 1] += 0.4
    return np.outer(steps.cumsum(), rng.standard_normal(dimensions) / math.sqrt(dimensions))


def _grid(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """Ties and duplicates."""
    return rng.integers(2 + int((2 * n) ** (1 / dimensions)), size=(n, dimensions)).astype(float)


SMOOTH: tuple[Family, ...] = (_gaussian, _box, _planted, _tiers, _walk, _beads)
"""They have no ties."""
POINTS = (_gaussian, _gaussian, _box, _planted, _planted, _planted, _tiers, _outliers, _walk, _grid)
MANY_POINTS = (
    _gaussian,
    _planted,
    _planted,
    _tiers,
    _tiers,
    _tiers,
    _tiers,
    _outliers,
    _outliers,
    _walk,
    _beads,
    _beads,
    _grid,
)
"""Many random points make one lump and a few strays, on which most algorithms and their faults agree."""


def _uniform(n: int, k: int, rng: Rng) -> Floats:
    return rng.uniform(pick(rng, (0.1, 0.1, 2.0)), 4, n * (n - 1) // 2)


def _heavy_tailed(n: int, k: int, rng: Rng) -> Floats:
    return np.exp(pick(rng, (0.5, 1.0, 2.0)) * rng.standard_normal(n * (n - 1) // 2))


def _nearly_equal(n: int, k: int, rng: Rng) -> Floats:
    return 1 + decades(rng, -7, -0.5) * rng.random(n * (n - 1) // 2)


def _blocks(n: int, k: int, rng: Rng) -> Floats:
    """Planted clusters, each pair of them at a distance of its own, that need not be metric."""
    count = min(n, k + pick(rng, (0, 1, 2)))
    labels, (first, second) = groups(n, count, rng, pick(rng, (0.3, 2))), pair_ends(n)
    table = decades(rng, 0, 1) * (1 + rng.random((count, count)))
    np.fill_diagonal(table, 10 ** rng.uniform(-1, 0, count))
    typical: Floats = (table + table.T)[labels[first], labels[second]]
    return typical * _heavy_tailed(n, k, rng) ** 0.3


def _hubs(n: int, k: int, rng: Rng) -> Floats:
    """Some objects are close to all, and some are far from all."""
    own, (first, second) = np.exp(rng.standard_normal(n)), pair_ends(n)
    product: Floats = own[first] * own[second]
    return product * _heavy_tailed(n, k, rng) ** 0.5


def _few_values(n: int, k: int, rng: Rng) -> Floats:
    return rng.integers(1, between(rng, 3, 16), n * (n - 1) // 2).astype(float)


MATRICES = (
    _uniform,
    _uniform,
    _heavy_tailed,
    _heavy_tailed,
    _nearly_equal,
    _blocks,
    _blocks,
    _hubs,
    _few_values,
    _few_values,
)


def with_outsiders(x: Input, count: int, rng: Rng) -> Input:
    """With that many more objects, each far from all others. They use up the clusters of a large k."""
    n, gap = x.n + count, x.distances.max() * decades(rng, 1, 3)
    if x.features:
        line = np.outer((1 + rng.random(count)).cumsum() * gap, np.arange(x.features) == 0)
        larger = x.from_points(np.vstack([x.values, x.values[0] + line]))
    else:
        distances = gap * (1 + rng.random(n * (n - 1) // 2))
        distances[pair_index(n, *pair_ends(x.n))] = x.distances
        larger = x.from_distances(distances, n)
    return larger.take(rng.permutation(n))

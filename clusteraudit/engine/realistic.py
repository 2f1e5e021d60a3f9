"""Inputs with the marks of real data, for which code has shortcuts: whole numbers, unit rows, lone giants."""

from collections.abc import Callable
from functools import partial

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.chance import Rng, between, decades, groups, pick
from clusteraudit.core.inputs import Graph, Input, Similarities
from clusteraudit.engine.families import SMOOTH, Family, blobs
from clusteraudit.engine.graph_families import random_graph

Style = Callable[[type[Input], int, int, int, Rng], Input]
"""It is given the kind of input, the number of objects, k and the number of features."""


def _smooth(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    return pick(rng, SMOOTH)(n, k, dimensions, rng)


def _positive(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    points = _smooth(n, k, dimensions, rng)
    shifted: Floats = points - points.min(axis=0) + rng.random(dimensions)
    return shifted


def _binary(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """Rows differ in how many ones they have, so that few distances tie."""
    rarity = 0.8 * rng.random(dimensions) + 0.2 * rng.random((n, dimensions))
    return np.where(rarity < rng.random((n, 1)), 1.0, 0.0)


def _counts(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    rates = _positive(n, k, dimensions, rng)
    return np.asarray(rng.poisson(rates * decades(rng, 0.7, 3.5) / rates.max()), dtype=float)


def _levels(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """Scores, percentages or pixels."""
    points = _positive(n, k, dimensions, rng)
    return np.asarray((points * pick(rng, (5, 100, 255)) / points.max()).round())


def _ratings(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """Answers on a scale from 1 to 5, by people who are more or less generous."""
    liking = rng.random(dimensions) + rng.random((n, 1)) + 0.5 * rng.random((n, dimensions))
    return np.asarray(1 + (liking * 4 / liking.max()).round())


def _one_hot(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """Of one category, or of many side by side. Rows stray from a few types, some rarely and some often."""
    most = max(1, dimensions // 3)
    points, count = np.zeros((n, dimensions)), pick(rng, (1, between(rng, 1, most), most, most, most))
    types, straying = rng.integers(k + 1, size=n), rng.random(n) ** 2 if count > 1 else np.ones(n)
    for columns in np.array_split(np.arange(dimensions), count):
        usual = rng.choice(columns, k + 1)[types]
        points[np.arange(n), np.where(rng.random(n) < straying, rng.choice(columns, n), usual)] = 1
    return points


def _mostly_zeros(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    kept = rng.random((n, dimensions)) < decades(rng, -2, -0.5)
    kept[np.arange(n), rng.integers(dimensions, size=n)] = True
    return _positive(n, k, dimensions, rng) * kept


def _unit_rows(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    points = pick(rng, (_smooth, _positive))(n, k, dimensions, rng)
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))


def _shares(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    points = _positive(n, k, dimensions, rng)
    return np.asarray(points / points.sum(axis=1, keepdims=True))


def _centred(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    points = _smooth(n, k, dimensions, rng)
    return np.asarray((points - points.mean(axis=0)) / pick(rng, (1, points.std(axis=0), points.std(axis=0))))


def _unit_range(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    points = _smooth(n, k, dimensions, rng)
    return np.asarray((points - points.min(axis=0)) / np.ptp(points, axis=0))


def _sorted(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    points = _smooth(n, k, dimensions, rng)
    return points[points[:, 0].argsort()]


def _redundant(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """A feature is constant, or a copy of another."""
    points = _smooth(n, k, dimensions, rng)
    if dimensions > 1:
        one, other = rng.permutation(dimensions)[:2]
        points[:, one] = points[0, one] if rng.random() < 0.7 else points[:, other]
    return points


def _far_outliers(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """Slips of the decimal point, all in one feature: they differ mostly in how far they are."""
    points, rows = _smooth(n, k, dimensions, rng), rng.permutation(n)[: between(rng, 1, k)]
    far = np.ptp(points) * decades(rng, 0.5, 4) * rng.uniform(1, 3, len(rows))
    points[rows, rng.integers(dimensions)] += far
    return points


def _one_giant(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    """One cluster has nearly all objects."""
    small = np.repeat(np.arange(1, k), rng.integers(1, 4, k - 1))[: n - 1]
    labels = rng.permutation(np.append(np.zeros(n - len(small), dtype=np.intp), small))
    return blobs(labels, dimensions, decades(rng, 0.3, 1.5), rng)


def _equal_clusters(n: int, k: int, dimensions: int, rng: Rng) -> Floats:
    return blobs(rng.permutation(n) % k, dimensions, decades(rng, 0.3, 1.2), rng)


def of_points(family: Family, kind: type[Input], n: int, k: int, dimensions: int, rng: Rng) -> Input:
    return kind.from_points(family(n, k, dimensions, rng))


def _whole_values(kind: type[Input], n: int, k: int, dimensions: int, rng: Rng) -> Input:
    x = kind.from_points(_smooth(n, k, dimensions, rng))
    return x.with_values(np.ceil(x.values * decades(rng, 1.5, 4) / x.values.max()))


def _at_most_one(kind: type[Input], n: int, k: int, dimensions: int, rng: Rng) -> Input:
    x = kind.from_points(_smooth(n, k, dimensions, rng))
    if isinstance(x, Similarities):  # as from a kernel
        return x.of(np.maximum(np.eye(n), x.array() / (x.array() + np.median(x.values))))
    return x.with_values(x.values / x.values.max())


def _many_pieces(kind: type[Input], n: int, k: int, dimensions: int, rng: Rng) -> Input:
    assert issubclass(kind, Graph)
    x = random_graph(kind, n, k, rng)
    pieces = np.sort(groups(n, between(rng, 2, max(2, min(100, n // 2))), rng, 1))
    inside = x.pairs_alike(pieces[x.lengths_from(0).argsort().argsort()])
    return x.with_values(x.values * inside) if inside.any() else x


_SHAPES = {"far outliers": _far_outliers, "one giant": _one_giant, "equal clusters": _equal_clusters}
_TABLES = {
    "binary": _binary,
    "counts": _counts,
    "levels": _levels,
    "ratings": _ratings,
    "one-hot": _one_hot,
    "mostly zeros": _mostly_zeros,
    "positive": _positive,
    "unit rows": _unit_rows,
    "shares": _shares,
    "centred": _centred,
    "unit range": _unit_range,
    "redundant": _redundant,
}
LOPSIDED_STYLES = ("far outliers", "one giant")
"""Among many objects, they have values that lie further from the rest than any can among few."""
WIDE_STYLES = ("binary", "ratings", "one-hot", "mostly zeros")
"""With few features, their rows would be nearly all alike."""
NORMALISED_STYLES = ("unit rows", "shares")
"""With one feature, theirs would."""


def styles(kind: type[Input]) -> dict[str, Style]:
    families = {**_SHAPES, "sorted": _sorted, **(_TABLES if kind.holds == "points" else {})}
    found: dict[str, Style] = {name: partial(of_points, family) for name, family in families.items()}
    if kind.holds != "points":
        found |= {"whole values": _whole_values, "at most one": _at_most_one}
    return found | ({"many pieces": _many_pieces} if kind.sparse else {})


def width_for(style: str, features: int, rng: Rng) -> int:
    if style in WIDE_STYLES:
        return max(features, between(rng, pick(rng, (12, 120, 120)), 250))
    return max(features, 3) if style in NORMALISED_STYLES else features

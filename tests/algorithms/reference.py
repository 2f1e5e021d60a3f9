"""Slow, plain definitions that share no code with the product, and inputs to try them on."""

import itertools
import math

import numpy as np
from scipy.spatial.distance import pdist, squareform

STYLES = ("uniform", "decades", "ties", "sparse")


def matrix(rng, n, style="uniform"):
    """A symmetric matrix with a zero diagonal. `ties` and `sparse` have zeros elsewhere too."""
    count = n * (n - 1) // 2
    values = {
        "uniform": lambda: rng.uniform(0.1, 1, count),
        "decades": lambda: 10 ** rng.uniform(-4, 4, count),
        "ties": lambda: rng.integers(0, 3, count).astype(float),
        "sparse": lambda: rng.uniform(0.1, 1, count) * (rng.random(count) < 2.5 / n),
    }[style]()
    return squareform(values)


def blobs(rng, sizes, spread=0.3, features=2):
    """Points around corners that lie 10 apart, and their labels."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return 10.0 * labels[:, None] + spread * rng.standard_normal((len(labels), features)), labels


def distances(points):
    return squareform(pdist(points))


def clusters(labels):
    return [[i for i, label in enumerate(labels) if label == name] for name in dict.fromkeys(list(labels))]


def partitions(items, k):
    if not items or not k:
        yield from [[]] if not items and not k else []
        return
    for rest in partitions(items[1:], k - 1):
        yield [[items[0]], *rest]
    for rest in partitions(items[1:], k):
        for at in range(k):
            yield [*rest[:at], [items[0], *rest[at]], *rest[at + 1 :]]


def inside(x, cluster):
    return math.fsum(x[i][j] for i, j in itertools.combinations(cluster, 2))


def cut(x, cluster):
    return math.fsum(x[i][j] for i in cluster for j in range(len(x)) if j not in cluster)


def volume(x, cluster):
    return 2 * inside(x, cluster) + cut(x, cluster)


def squares(d, cluster):
    return inside(np.square(d), cluster) / len(cluster)


def ratio(top, bottom):
    return 0 if not top else top / bottom if bottom else math.inf


def _negated_modularity(s, cluster):
    total = 2 * inside(s, range(len(s)))
    return ratio(volume(s, cluster), total) ** 2 - ratio(2 * inside(s, cluster), total)


TERMS = {
    "wss": lambda squared, c: inside(squared, c) / len(c) / len(squared),
    "cut": lambda s, c: cut(s, c) / 2,
    "ratio-cut": lambda s, c: cut(s, c) / (len(c) / len(s)),
    "ncut": lambda s, c: ratio(cut(s, c), volume(s, c)),
    "modularity": _negated_modularity,
    "bw": lambda s, c: ratio(cut(s, c), 2 * inside(s, c)),
}
"""A cluster's cost under each named objective."""

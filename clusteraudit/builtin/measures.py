"""The built-in quality measures. They know nothing of auditing.

Each takes condensed distances or points, and a partition with at least two clusters and one shared pair.

Gamma is (s+ - s-)/(s+ + s-), where s+ counts how often a pair inside a cluster is closer than a pair between
clusters, and s- how often it is farther. The C-index is (S - least)/(most - least), where S sums the m
distances inside clusters, and the others the m least and greatest of all. Silhouette, Calinski-Harabasz and
Davies-Bouldin are as in scikit-learn, so an object alone has a silhouette of 0.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from clusteraudit.builtin import graph_measures
from clusteraudit.builtin.algorithms.linkage import AVERAGE
from clusteraudit.builtin.objectives.sums import centred, centroids
from clusteraudit.core.arrays import Floats, pair_ends
from clusteraudit.core.inputs import Graph, Input
from clusteraudit.core.kinds import Direction
from clusteraudit.core.pairwise import pdist, squareform
from clusteraudit.core.partition import Partition


def natural_clusters(x: Input, k: int) -> Partition:
    """A clustering to score, for an input that comes without one."""
    x = x.filled if isinstance(x, Graph) else x
    return Partition(AVERAGE.runs["distance"](x.pairs - min(0, x.pairs.min()), k))


def _ratio(top: float, bottom: float) -> float:
    """With 0/0 = 0: clusters that lie on top of each other are not apart, however tight they are."""
    return float(top / bottom) if bottom else math.inf if top else 0.0


def dunn(d: Floats, partition: Partition) -> float:
    return _ratio(d[~partition.together].min(), d[partition.together].max())


def gamma(d: Floats, partition: Partition) -> float:
    inside, between = np.sort(d[partition.together]), np.sort(d[~partition.together])
    concordant = int(inside.searchsorted(between, "left").sum())
    discordant = int(between.searchsorted(inside, "left").sum())
    return _ratio(concordant - discordant, concordant + discordant)


def c_index(d: Floats, partition: Partition) -> float:
    inside, every = np.sort(d[partition.together]), np.sort(d)
    # Term by term, since the sums themselves may agree in most of their digits.
    above_least = (inside - every[: len(inside)]).sum()
    below_most = (every[-len(inside) :] - inside).sum()
    return _ratio(above_least, above_least + below_most)


def silhouette(d: Floats, partition: Partition) -> float:
    rows, own, sizes = np.arange(partition.n), partition.index, np.bincount(partition.index)
    sums = squareform(d) @ np.eye(partition.count)[own]
    inside = sums[rows, own] / np.maximum(sizes[own] - 1, 1)
    sums[rows, own] = np.inf
    nearest = (sums / sizes).min(axis=1)
    larger = np.maximum(inside, nearest)
    counted = (sizes[own] > 1) & (larger > 0)
    return float(((nearest - inside)[counted] / larger[counted]).sum() / partition.n)


def wss_of_distances(d: Floats, partition: Partition) -> float:
    owners = partition.index[pair_ends(partition.n)[0][partition.together]]
    return float((d[partition.together] ** 2 / np.bincount(partition.index)[owners]).sum())


def wss_of_points(points: Floats, partition: Partition) -> float:
    return float(centroids(centred(points), partition.index)[2].sum())


def calinski_harabasz(points: Floats, partition: Partition) -> float:
    sizes, centres, scatter = centroids(centred(points), partition.index)
    between = sizes @ np.square(centres - sizes @ centres / partition.n).sum(axis=1)
    return _ratio(between * (partition.n - partition.count), scatter.sum() * (partition.count - 1))


def davies_bouldin(points: Floats, partition: Partition) -> float:
    points, own = centred(points), partition.index
    sizes, centres, _ = centroids(points, own)
    radii = np.bincount(own, np.linalg.norm(points - centres[own], axis=1)) / sizes
    first, second = pair_ends(partition.count)
    apart = pdist(centres)
    overlap = np.divide(radii[first] + radii[second], apart, out=np.full(len(apart), np.inf), where=apart > 0)
    return float(squareform(overlap).max(axis=1).mean())


@dataclass(frozen=True)
class Formula:
    name: str
    summary: str
    better: Direction
    runs: Mapping[str, Callable[..., float]]
    """`f(x, partition, *, params)` for each kind that it takes; the first is the default."""

    @property
    def params(self) -> list[str]:
        return list(getattr(next(iter(self.runs.values())), "__kwdefaults__", None) or ())


_ALL = (
    Formula(
        "dunn", "least distance between clusters, over the largest inside one", "higher", {"distance": dunn}
    ),
    Formula(
        "gamma",
        "how much more often a pair inside a cluster is closer than a pair between clusters than farther",
        "higher",
        {"distance": gamma},
    ),
    Formula(
        "c-index",
        "where the sum of distances inside clusters lies between the least and the most that it could be",
        "lower",
        {"distance": c_index},
    ),
    Formula(
        "silhouette",
        "how much nearer an object is to its own cluster than to the next, on average",
        "higher",
        {"distance": silhouette},
    ),
    Formula(
        "wss",
        "the sum of squared distances to the centroids",
        "lower",
        {"distance": wss_of_distances, "points": wss_of_points},
    ),
    Formula(
        "calinski-harabasz",
        "variance between clusters, over variance inside them",
        "higher",
        {"points": calinski_harabasz},
    ),
    Formula(
        "davies-bouldin",
        "the radii of a cluster and its worst neighbour, over the distance between their centroids",
        "lower",
        {"points": davies_bouldin},
    ),
    Formula(
        "modularity",
        "a graph's share of weight inside clusters, less what chance would put there",
        "higher",
        {"graph": graph_measures.modularity},
    ),
    Formula(
        "cpm",
        "the constant Potts model: a graph's weight inside clusters, less gamma for each ordered pair there",
        "higher",
        {"graph": graph_measures.cpm},
    ),
    Formula(
        "adaptive-scale-modularity",
        "modularity, with M + gamma · a cluster's volume in place of the graph's",
        "higher",
        {"graph": graph_measures.adaptive_scale_modularity},
    ),
)
FORMULAS = {formula.name: formula for formula in _ALL}

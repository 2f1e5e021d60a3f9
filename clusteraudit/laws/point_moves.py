"""Consistent changes that real points can make.

Drawing a cluster in toward its centre also shortens distances to other clusters. New dimensions that
carry the clusters apart make up for that, and leave the distances inside them alone. But they push
the clusters far apart, which hides most violations. To keep the distances between clusters as they are,
both inputs must first get room to move: a dimension for each point.
"""

import math

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.chance import Rng, decades, pick
from clusteraudit.core.inputs import Input, Points
from clusteraudit.core.inputs.metrics import Cosine, OtherMetric
from clusteraudit.core.pairwise import pdist, squareform
from clusteraudit.core.partition import Partition
from clusteraudit.laws.consistent_moves import ball, change_matrix, cluster_of, member, shrinkage
from clusteraudit.laws.room import both_raised


def embeddable(kind: type[Input]) -> int | None:
    """The most points for a change that goes through their distances and back to points."""
    if issubclass(kind, OtherMetric):
        return kind.most_embedded
    return 300 if issubclass(kind, Points) else None


def carriable(kind: type[Input]) -> int | None:
    """The most points for a change that carries clusters apart."""
    if issubclass(kind, OtherMetric) and not kind.is_additive:
        return kind.most_embedded
    return 2000 if issubclass(kind, Points) else None


def _centres(points: Floats, partition: Partition) -> Floats:
    """For each point, the mean of its cluster."""
    sums = np.zeros((partition.count, points.shape[1]))
    np.add.at(sums, partition.index, points)
    return (sums / np.bincount(partition.index)[:, None])[partition.index]


def _contracted(x: Input, partition: Partition, rng: Rng) -> Floats:
    """Points under a map that lengthens no distance inside a cluster."""
    points, factor, way = x.values.copy(), shrinkage(rng), rng.random()
    if way < 0.15:
        centres = _centres(points, partition)
        return centres + factor * (points - centres)
    if way < 0.65:  # collapse a ball, and let the rest of the cluster follow it inward
        inside = ball(x, partition, rng)
        fellows = cluster_of(partition, int(inside.argmax()))
        centre = points[inside].mean(axis=0)
        offsets = points[fellows] - centre
        lengths = np.linalg.norm(offsets, axis=1, keepdims=True)
        radius = lengths[inside[fellows]].max() * pick(rng, (1.0, rng.random()))
        lost = (1 - factor) * np.minimum(lengths, radius)
        points[fellows] -= offsets * np.divide(lost, lengths, out=np.zeros_like(lost), where=lengths > 0)
        return points
    # Squeeze a cluster, or one side of it, along a line. Squeezing across the line leaves a thin rod.
    one = member(partition, rng)
    fellows = cluster_of(partition, one)
    offsets = points[fellows] - points[one]
    axis = pick(rng, (offsets[int(rng.integers(len(offsets)))], rng.normal(size=x.features)))
    axis = axis / (np.linalg.norm(axis) or 1.0)
    along = (offsets @ axis)[:, None]
    lost = pick(rng, (along * axis, np.maximum(along, 0) * axis, offsets - along * axis, offsets))
    points[fellows] -= (1 - factor) * lost
    return points


def _corners(partition: Partition, rng: Rng) -> Floats:
    """A place in new dimensions for each object's cluster; any two places are at least 1 apart."""
    if partition.count <= 8 and rng.random() < 0.6:
        return np.eye(partition.count)[partition.index] / math.sqrt(2)
    return rng.permutation(partition.count)[partition.index, None].astype(float)


def _carried_apart(x: Input, points: Floats, partition: Partition, rng: Rng) -> Floats:
    """Without new dimensions, which some subjects refuse. The premise decides whether it worked."""
    centres = _centres(x.values, partition)
    centres -= centres.mean(axis=0)
    return points + (1 / shrinkage(rng) - 1) * centres


def _in_new_dimensions(x: Input, partition: Partition, rng: Rng, inner: bool) -> Input:
    points = _contracted(x, partition, rng) if inner else x.values
    if rng.random() < 0.15:
        return x.with_values(_carried_apart(x, points, partition, rng))
    width = float(np.median(x.pairs[:1000])) * np.sqrt(1 / shrinkage(rng) ** 2 - 1)
    if not inner:
        one_cluster = (partition.index == rng.integers(partition.count))[:, None]
        return x.with_values(np.hstack([points, width * pick(rng, (one_cluster, _corners(partition, rng)))]))
    lost = (x.pairs**2 - pdist(points, "sqeuclidean"))[~partition.together].max(initial=0.0)
    gap = np.sqrt(lost) * (1 + 1e-6) + pick(rng, (0.0, 0.0, width))
    return x.with_values(np.hstack([points, gap * _corners(partition, rng)]) if gap else points)


def _part_way(x: Input, goal: Floats) -> Input | None:
    """As far toward those distances as points can go."""
    old, step = x.pairs**2, goal**2 - x.pairs**2
    return next(
        filter(None, (x.with_pairs(np.sqrt(old + share * step)) for share in (1, 0.5, 0.2, 0.03))), None
    )


def _in_its_metric(
    x: OtherMetric, partition: Partition, rng: Rng, inner: bool, outer: bool
) -> tuple[Input, Input] | None:
    """Features that tell the clusters apart need no room. Any other change gives both inputs some."""
    if outer and (x.n > x.most_embedded or rng.random() < (0.3 if inner or x.is_additive else 0.0)):
        points = x.on_the_sphere() if isinstance(x, Cosine) else x.values
        width = np.abs(points).max() * decades(rng, -2, 1)
        return x, x.with_values(np.hstack([points, width * np.eye(partition.count)[partition.index]]))
    goal = change_matrix(x, partition, rng, inner, outer and (not inner or rng.random() < 0.35))
    goal = x.shared_by_twins(goal.clip(x.pairs * 1e-6, x.pairs * 1e3))
    if after := x.with_pairs(goal):
        return x, after
    before, after = map(x.with_pairs, x.with_room([x.pairs, goal], room=1e-3))
    return (before, after) if before and after else None


def change_points(
    x: Points, partition: Partition, rng: Rng, inner: bool, outer: bool
) -> tuple[Input, Input] | None:
    """The two inputs of a trial. The first is x where real points can make the change from there."""
    if isinstance(x, OtherMetric):
        return _in_its_metric(x, partition, rng, inner, outer)
    if outer and (not inner or rng.random() < 0.35):
        return x, _in_new_dimensions(x, partition, rng, inner)
    inside = partition.together
    if x.ids is None and rng.random() < 0.3:
        # A cluster is free to take any shape when all its points are equally far from those of another.
        own = 1 + rng.random(partition.count)[partition.index]
        far = squareform(np.hypot(own[:, None], own)) * x.pairs.max() * decades(rng, -0.3, 1)
        contracted = np.minimum(x.pairs, pdist(_contracted(x, partition, rng)))
        return both_raised(x, np.where(inside, x.pairs, far), np.where(inside, contracted, far))
    goal = x.shared_by_twins(change_matrix(x, partition, rng, inner=True, outer=False))
    if x.features >= x.distinct - 1 and rng.random() < 0.6 and (after := _part_way(x, goal)):
        return x, after
    return both_raised(x, x.pairs, goal)

"""k-means as people run it: k-means++ and Lloyd's iteration, with the restarts side by side."""

from collections.abc import Iterator

import numpy as np

from clusteraudit.builtin.algorithms.algorithm import Algorithm
from clusteraudit.builtin.algorithms.checks import check_k, check_whole
from clusteraudit.builtin.objectives import terms
from clusteraudit.builtin.objectives.sums import centred, of_points
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.pairwise import cdist
from clusteraudit.core.partition import Partition

_ITERATIONS = 300
_BATCH = 1 << 18  # distances held at once, unless one restart needs more
_MANY = 1500  # points, from which it pays to skip those that cannot move
_FEW = 200  # points, below which the number of calls matters more than their work


def plus_plus(points: Floats, draws: Floats) -> Iterator[tuple[Ints, Floats]]:
    """k-means++, from uniform `draws` with a row per restart.

    Yields each restart's next centre, and the squared distances of all points to it.
    """
    odds = np.ones((len(draws), len(points)))
    for place, draw in enumerate(draws.T):
        ladder = odds.cumsum(axis=1)
        chosen = (ladder > draw[:, None] * ladder[:, -1:]).argmax(axis=1)
        squares = cdist(points[chosen], points, "sqeuclidean")
        odds = np.minimum(odds, squares) if place else squares
        yield chosen, squares


def _fill_empty(labels: Ints, squares: Floats) -> None:
    """Give each empty cluster the point farthest from its centre, of those that are not alone."""
    k, gaps = len(squares), squares.min(axis=0)
    for cluster in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        labels[np.where(np.bincount(labels)[labels] > 1, gaps, -1).argmax()] = cluster


def _lloyd(points: Floats, draws: Floats) -> tuple[float, Ints]:
    """The cost and the labels of the best restart."""
    squares = np.array([to_centres for _, to_centres in plus_plus(points, draws)])  # cluster, restart, point
    k, _, n = squares.shape
    clusters = np.arange(k)[:, None, None]
    labels = squares.argmin(axis=0)
    least, best = np.inf, labels[0]
    before = np.full(len(labels), np.inf)
    for _ in range(_ITERATIONS):
        member = (labels == clusters).astype(np.float64)
        if not (sizes := member.sum(axis=2)).all():
            for restart in np.flatnonzero(~sizes.all(axis=0)):
                _fill_empty(labels[restart], squares[:, restart])
            member = (labels == clusters).astype(np.float64)
            sizes = member.sum(axis=2)
        centres = member.reshape(-1, n) @ points / sizes.reshape(-1, 1)
        squares = cdist(centres, points, "sqeuclidean").reshape(k, -1, n)
        costs = np.einsum("crp,crp->r", squares, member)
        if costs[leader := costs.argmin()] < least:
            least, best = costs[leader], labels[leader]
        nearest = squares.argmin(axis=0)
        moving = (nearest != labels).any(axis=1) & (costs < before)
        if not moving.any():
            break
        labels, squares, before = nearest[moving], squares[:, moving], costs[moving]
    return least, best


def _nearest(squares: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest centre, and how much farther the next one is."""
    if squares.shape[1] < _FEW:
        first, second = np.sqrt(np.sort(squares, axis=0)[:2])
        return squares.argmin(axis=0), second - first
    labels, first = np.zeros(squares.shape[1], dtype=np.intp), squares[0].copy()
    second = np.full(len(first), np.inf)
    for cluster, row in enumerate(squares[1:], 1):
        np.maximum(labels, (row < first) * cluster, out=labels)
        np.minimum(second, np.maximum(first, row), out=second)
        np.minimum(first, row, out=first)
    return labels, np.sqrt(second) - np.sqrt(first)


def _lloyd_of_many(points: Floats, draws: Floats) -> tuple[float, Ints]:
    """One restart. A point is looked at again once the centres may have used up its lead (Hamerly, 2010)."""
    chosen, squares = zip(*plus_plus(points, draws), strict=True)
    centres, clusters = points[np.concatenate(chosen)], np.arange(len(chosen))[:, None]
    labels, safe_until = _nearest(np.concatenate(squares))
    sums, sizes = (labels == clusters) @ points, np.bincount(labels, minlength=len(clusters))
    travelled = 0.0
    for _ in range(_ITERATIONS - 1):
        if not sizes.all():
            return _lloyd(points, draws)
        before, centres = centres, sums / sizes[:, None]
        steps = np.sort(((centres - before) ** 2).sum(axis=1))
        travelled += steps[-1] ** 0.5 + steps[-2] ** 0.5
        rows = np.flatnonzero(safe_until <= travelled)
        nearest, lead = _nearest(cdist(centres, points.take(rows, axis=0), "sqeuclidean"))
        safe_until[rows] = travelled + lead
        if not (moved := nearest != labels[rows]).any():
            break
        rows, nearest = rows[moved], nearest[moved]
        change = np.subtract(nearest == clusters, labels[rows] == clusters, dtype=np.intp)
        sums += change @ points.take(rows, axis=0)
        sizes += change.sum(axis=1)
        labels[rows] = nearest
    if not sizes.all():
        return _lloyd(points, draws)
    gaps = points - (sums / sizes[:, None]).take(labels, axis=0)
    return float(np.vdot(gaps, gaps)), labels


def k_means(points: Floats, k: int, *, restarts: int = 10, seed: int = 0) -> Ints:
    check_k(k, len(points))
    check_whole("restarts", restarts, 1)
    check_whole("seed", seed, 0)
    if k in (1, len(points)):
        return np.arange(len(points)) % k
    points = centred(points)
    draws = np.random.default_rng(seed).random((restarts, k))
    run, step = _lloyd, max(1, _BATCH // (k * len(points)))
    if len(points) >= _MANY:
        run, step = _lloyd_of_many, 1
    runs = (run(points, draws[at : at + step]) for at in range(0, restarts, step))
    return min(runs, key=lambda each: each[0])[1]


def _sum_of_squares(points: Floats, labels: Ints, **_: object) -> float:
    return float(terms.scatter(of_points(points, Partition(labels).index)).sum())


K_MEANS = Algorithm(
    "k-means",
    "seeded k-means++ and Lloyd's iteration, the best of several restarts",
    {"points": k_means},
    objective=_sum_of_squares,
)

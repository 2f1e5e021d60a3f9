"""k-medoids by PAM (Kaufman and Rousseeuw): build greedily, then take the best swap until none helps."""

import numpy as np

from clusteraudit.builtin.algorithms.algorithm import Algorithm
from clusteraudit.builtin.algorithms.checks import check_k
from clusteraudit.core.arrays import Floats, Ints, blocks
from clusteraudit.core.partition import Partition

# The two members of a pair are equally good medoids on any input. Rounding must not choose between them.
_ROUNDING = 1 + 1e-13


def _least(costs: Floats, totals: Floats) -> int:
    """Of equally good objects, the most central: unlike the first, it does not depend on row order."""
    return int(np.where(costs <= costs.min() * _ROUNDING, totals, np.inf).argmin())


def _swap_costs(rows: Floats, nearest: Floats, second: Floats, members: Floats) -> Floats:
    """At [i, c], the cost with the object of row i in place of medoid c, whose members lose their nearest."""
    kept = np.minimum(rows, nearest)
    costs: Floats = kept.sum(axis=1)[:, None] + (np.minimum(rows, second) - kept) @ members
    return costs


def _build(distances: Floats, totals: Floats, k: int) -> Ints:
    medoids = np.empty(k, dtype=np.intp)
    nearest = np.full(len(distances), np.inf)
    for count in range(k):
        costs = np.concatenate([np.minimum(distances[at], nearest).sum(axis=1) for at in blocks(distances)])
        costs[medoids[:count]] = np.inf
        medoids[count] = _least(costs, totals)
        nearest = np.minimum(nearest, distances[medoids[count]])
    return medoids


def k_medoids(distances: Floats, k: int) -> Ints:
    check_k(k, len(distances))
    if k in (1, len(distances)):
        return np.arange(len(distances)) % k
    totals = distances.sum(axis=1)
    medoids, clusters = _build(distances, totals, k), np.arange(k)
    while True:
        rows = distances[medoids]
        labels: Ints = rows.argmin(axis=0)
        labels[medoids] = clusters
        nearest, second = np.partition(rows, 1, axis=0)[:2]
        members = (labels[:, None] == clusters).astype(float)
        costs = np.concatenate(
            [_swap_costs(distances[at], nearest, second, members) for at in blocks(distances)]
        )
        costs[medoids] = np.inf
        newcomer, cluster = divmod(_least(costs, totals[:, None]), k)
        if not costs[newcomer, cluster] * _ROUNDING < nearest.sum():
            return labels
        medoids[cluster] = newcomer


def medoid_cost(distances: Floats, labels: Ints) -> float:
    """The sum of distances to each cluster's best medoid."""
    clusters = Partition(labels).clusters()
    return float(sum(distances[np.ix_(rows, rows)].sum(axis=1).min() for rows in clusters))


K_MEDOIDS = Algorithm(
    "k-medoids",
    "PAM: choose k medoids greedily, then swap while the sum of d falls",
    {"distance": k_medoids},
    objective=medoid_cost,
)

"""Quality functions for graphs, as in van Laarhoven and Marchiori (JMLR 15, 2014). Higher is better.

Each takes a symmetric matrix of weights. Its diagonal, if it has one, holds loops, which count once.
"""

import math

import numpy as np

from clusteraudit.builtin.objectives.sums import Matrix
from clusteraudit.builtin.objectives.terms import share
from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats
from clusteraudit.core.errors import UsageError
from clusteraudit.core.partition import Partition


def _inside_and_volume(weights: Matrix, partition: Partition) -> tuple[Floats, Floats]:
    """For each cluster, the weight of the ordered pairs within it, and of all that start in it."""
    edges = sparse.coo_array(weights)
    if edges.data.min(initial=0) < 0:
        raise UsageError("A quality function for graphs needs weights of at least 0. Drop the negative ones.")
    starts, ends = partition.index[edges.row], partition.index[edges.col]
    inside, volume = (
        np.bincount(starts, each, partition.count).astype(float)
        for each in (np.where(starts == ends, edges.data, 0), edges.data)
    )
    return inside, volume


def _check(**params: object) -> None:
    for name, value in params.items():
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
            raise UsageError(f"{name} must be a number of at least 0, not {value!r}. Try --param {name}=1.")


def modularity(weights: Matrix, partition: Partition) -> float:
    inside, volume = _inside_and_volume(weights, partition)
    return float((share(inside, volume.sum()) - share(volume, volume.sum()) ** 2).sum())


def cpm(weights: Matrix, partition: Partition, *, gamma: float = 2) -> float:
    _check(gamma=gamma)
    inside, _ = _inside_and_volume(weights, partition)
    return float(inside.sum() - gamma * np.square(np.bincount(partition.index)).sum())


def adaptive_scale_modularity(
    weights: Matrix, partition: Partition, *, M: float = 1, gamma: float = 2
) -> float:
    _check(M=M, gamma=gamma)
    if not M and not gamma:
        raise UsageError("M and gamma cannot both be 0. Try --param M=1.")
    inside, volume = _inside_and_volume(weights, partition)
    scale = M + gamma * volume
    return float((share(inside, scale) - share(volume, scale) ** 2).sum())

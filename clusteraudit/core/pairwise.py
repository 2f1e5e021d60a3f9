"""SciPy's functions on pairs. Importing them takes five times as long as finding most counterexamples.

So they are imported on first use, which an audit of matrices may never make.
"""

import math
import sys
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clusteraudit.core.arrays import Floats, pair_ends

Scalar = TypeVar("Scalar", bound=np.generic)

_DISTANCE = "scipy.spatial.distance"
_MOST_DIFFERENCES = 1_000_000


@cache
def scipy_distance() -> ModuleType:
    """Whoever has to wait anyway, or is about to fork, calls it early."""
    return import_module(_DISTANCE)


def pdist(points: NDArray[Any], metric: Any = "euclidean", **settings: Any) -> Floats:
    distances: Floats = scipy_distance().pdist(points, metric, **settings)
    return distances


def cdist(points: Floats, others: ArrayLike, metric: str = "euclidean") -> Floats:
    distances: Floats = scipy_distance().cdist(points, others, metric)
    return distances


def few_distances(points: Floats) -> Floats:
    """As `pdist`, where the points are mostly few and nothing else needs SciPy."""
    if points.size * len(points) > 2 * _MOST_DIFFERENCES:
        return pdist(points)
    first, second = pair_ends(len(points))
    differences = points.T.take(first, axis=1) - points.T.take(second, axis=1)
    distances: Floats = np.sqrt((differences * differences).sum(axis=0))
    return distances


def objects_of(condensed: NDArray[Any]) -> int:
    return math.isqrt(2 * len(condensed)) + 1


def squareform(values: NDArray[Scalar]) -> NDArray[Scalar]:
    """A condensed matrix as a square one, or the upper half of a square one as a condensed one.

    It never imports SciPy: in a subject's process, the user's files could hide modules that SciPy needs.
    """
    n = len(values) if values.ndim == 2 else objects_of(values)
    if n > 1 and (quicker := getattr(sys.modules.get(_DISTANCE), "squareform", None)):
        other: NDArray[Scalar] = quicker(values, checks=False)
        return other
    rows = np.arange(n)
    upper = rows[:, None] < rows
    if values.ndim == 2:
        return values[upper]
    square = np.zeros((n, n), values.dtype)
    square[upper] = square.T[upper] = values
    return square

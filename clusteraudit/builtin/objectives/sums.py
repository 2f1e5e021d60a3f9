"""The few sums per cluster that every objective is made of."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.data.graph import without_loops

if TYPE_CHECKING:
    Matrix: TypeAlias = Floats | sparse.csr_array[np.float64]
else:
    Matrix = Any


class Sums(NamedTuple):
    """An entry per cluster, of pair values: similarities, distances or squared distances."""

    size: Floats
    inside: Floats
    """The sum over ordered pairs inside the cluster, so each pair counts twice."""
    cut: Floats
    """The sum over the pairs that leave the cluster."""
    n: float
    total: Floats | float
    """The sum over all ordered pairs of objects."""

    @property
    def volume(self) -> Floats:
        return self.inside + self.cut


def off_diagonal(square: Floats) -> Floats:
    """A copy with a zero diagonal."""
    copy = np.array(square, dtype=np.float64, order="C")
    copy.ravel()[:: len(copy) + 1] = 0
    return copy


def loopless(matrix: Matrix) -> Matrix:
    """A copy with a zero diagonal. A sparse one stores no zeros, which SciPy would take for edges."""
    return off_diagonal(matrix) if isinstance(matrix, np.ndarray) else without_loops(matrix)


def centred(points: Floats) -> Floats:
    """The points less a median of each feature: far outliers cost the others no digits."""
    middle = len(points) // 2
    shifted: Floats = np.subtract(points, np.partition(points, middle, axis=0)[middle], dtype=np.float64)
    return shifted


def others(values: Floats) -> Floats:
    """For each entry along the first axis, the sum of all the other entries, with no subtraction."""
    count = len(values)
    if count <= 32 and np.isfinite(values).all():  # the quick way, but 0 × ∞ would spoil it
        return ((1 - np.eye(count)) @ values.reshape(count, -1)).reshape(values.shape)
    sums = np.zeros(values.shape)
    sums[1:] = values[:-1].cumsum(axis=0)
    sums[:-1] += values[:0:-1].cumsum(axis=0)[::-1]
    return sums


def add_rows(rows: Matrix, labels: Ints, count: int) -> Floats:
    """The sum of each cluster's rows. A row is in several clusters if `labels` has several columns."""
    starts = np.arange(0, labels.size + 1, labels.size // len(labels))
    added = (
        sparse.csc_array((np.ones(labels.size), labels.ravel(), starts), shape=(count, len(labels))) @ rows
    )
    return added if isinstance(added, np.ndarray) else added.toarray()


def between_clusters(matrix: Matrix, labels: Ints, count: int) -> Floats:
    """The sum of a symmetric matrix over each pair of clusters."""
    return add_rows(add_rows(matrix, labels, count).T, labels, count)


def centroids(points: Floats, labels: Ints) -> tuple[Floats, Floats, Floats]:
    """Each cluster's size, centroid, and sum of squared distances to it. Labels run from 0 without gaps."""
    size = np.bincount(labels).astype(np.float64)
    centres = add_rows(points, labels, len(size)) / size[:, None]
    offsets = points - centres[labels]
    scatter = np.bincount(labels, np.einsum("ij,ij->i", offsets, offsets))
    return size, centres, np.asarray(scatter, dtype=np.float64)


def of_points(points: Floats, labels: Ints) -> Sums:
    """Sums of squared distances, with no n × n array."""
    size, centres, scatter = centroids(centred(points), labels)
    n = len(labels)
    spread = scatter + size * np.square(centres - size @ centres / n).sum(axis=1)
    inside = 2 * size * scatter
    volume = n * spread + size * spread.sum()
    # The one subtraction. No objective on points reads the cut.
    return Sums(size, inside, volume - inside, n, float(volume.sum()))


def of_matrix(matrix: Matrix, labels: Ints) -> Sums:
    """Sums of the matrix's values, its diagonal left out. Labels run from 0 without gaps."""
    matrix = loopless(matrix)
    size = np.bincount(labels).astype(np.float64)
    if isinstance(matrix, np.ndarray):
        same = labels[:, None] == labels
        owners, inner, outer = labels, matrix.sum(axis=1, where=same), matrix.sum(axis=1, where=~same)
    else:
        owners = np.repeat(labels, np.diff(matrix.indptr))
        same = owners == labels[matrix.indices]
        inner, outer = matrix.data * same, matrix.data * ~same
    inside, cut = (np.bincount(owners, part, len(size)).astype(np.float64) for part in (inner, outer))
    return Sums(size, inside, cut, len(labels), float(matrix.sum()))


@lru_cache(maxsize=32)
def members(n: int) -> Floats:
    """Row i says, in zeros and ones, which of n objects are in the subset with the bits of i."""
    table = (np.arange(1 << n)[:, None] >> np.arange(n) & 1).astype(np.float64)
    table.flags.writeable = False
    return table


def of_subsets(matrix: Floats) -> Sums:
    """Sums of the matrix's values, its diagonal left out, for each of the 2ⁿ subsets."""
    n = len(matrix)
    table, ones = members(n), np.ones(n)
    links = table @ off_diagonal(matrix)
    inside = (links * table) @ ones
    return Sums(table @ ones, inside, (links * table[::-1]) @ ones, n, float(inside[-1]))

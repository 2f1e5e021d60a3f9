"""Labels up to renaming, and how far two partitions differ."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clusteraudit.core.arrays import Ints, Mask, pair_ends

NOISE = -1


class Partition:
    """Integer labels, compared up to renaming. Each noise point is a cluster of its own."""

    def __init__(self, labels: ArrayLike) -> None:
        given = np.asarray(labels, dtype=np.intp)
        self.n = n = len(given)
        self.noise: Mask = given == NOISE
        if given.view(np.uintp).max() >= 2 * n:  # negative or sparse names
            given = np.unique(given, return_inverse=True)[1]
            given[self.noise] = n + np.flatnonzero(self.noise)
        first = np.empty(2 * n, dtype=np.intp)
        first[given[::-1]] = np.arange(n - 1, -1, -1)  # of repeated indices, the last assignment stays
        self.leaders: Ints = first[given]
        """The first member of each object's cluster, which does not depend on names."""
        self._key = self.leaders.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Partition) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"Partition({self.labels.tolist()})"

    @cached_property
    def index(self) -> Ints:
        """Clusters numbered from 0 in order of first appearance, noise points included."""
        numbers: Ints = (self.leaders == np.arange(self.n)).cumsum() - 1
        return numbers[self.leaders]

    @cached_property
    def labels(self) -> Ints:
        """Clusters numbered from 0 in order of first appearance, and noise as -1."""
        numbers = ((self.leaders == np.arange(self.n)) & ~self.noise).cumsum() - 1
        return np.where(self.noise, NOISE, numbers[self.leaders])

    @cached_property
    def count(self) -> int:
        return int(self.index.max()) + 1

    @property
    def trivial(self) -> bool:
        """All noise, all alone or one cluster: answers that pass every law."""
        return self.count in (1, self.n)

    @cached_property
    def together(self) -> Mask:
        """For each pair, in condensed order, whether it shares a cluster."""
        first, second = pair_ends(self.n)
        same: Mask = self.leaders[first] == self.leaders[second]
        return same

    def clusters(self) -> list[Ints]:
        order = np.argsort(self.index, kind="stable")
        return np.split(order, np.bincount(self.index).cumsum()[:-1])

    def take(self, rows: Ints) -> "Partition":
        """The partition of those objects alone, in that order."""
        return Partition(self.labels[rows])

    def refines(self, coarser: "Partition") -> bool:
        return bool((coarser.leaders[self.leaders] == coarser.leaders).all())


def _overlaps(one: Partition, other: Partition) -> tuple[Ints, Ints, Ints]:
    """The non-empty cells of the contingency table: row, column and size."""
    cells, sizes = np.unique(one.index * other.count + other.index, return_counts=True)
    return cells // other.count, cells % other.count, sizes


def moved(one: Partition, other: Partition) -> Mask:
    """A smallest set of objects that must change cluster to turn one partition into the other."""
    rows, columns, sizes = _overlaps(one, other)
    partner, by_size = np.empty(one.count, dtype=np.intp), sizes.argsort(kind="stable")
    partner[rows[by_size]] = columns[by_size]  # of repeated indices, the last assignment stays
    if len(np.unique(partner)) < one.count:  # two clusters have the same favourite
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching

        # Each cluster gets a spare partner worth no objects, so that a full matching exists.
        clusters = np.arange(one.count)
        cells = np.append(rows, clusters), np.append(columns, other.count + clusters)
        worth = csr_array((np.append(sizes + 1.0, np.ones(one.count)), cells))
        matched, partners = min_weight_full_bipartite_matching(worth, maximize=True)
        partner[matched] = partners
    changed: Mask = partner[one.index] != other.index
    return changed


def adjusted_rand(one: Partition, other: Partition) -> float:
    """The adjusted Rand index (Hubert and Arabie, 1985): 1 for equal partitions, near 0 by chance."""
    if one == other:
        return 1.0

    def pairs(sizes: Ints) -> float:
        return float((sizes * (sizes - 1.0)).sum() / 2)

    both = pairs(_overlaps(one, other)[2])
    first, second = pairs(np.bincount(one.index)), pairs(np.bincount(other.index))
    expected = first * second / (one.n * (one.n - 1) / 2)
    return (both - expected) / ((first + second) / 2 - expected)


def all_partitions(n: int, k: int | None = None) -> Iterator[tuple[int, ...]]:
    """The labels of every partition of n objects, or of those into exactly k clusters."""

    def grow(labels: tuple[int, ...], used: int) -> Iterator[tuple[int, ...]]:
        if k is not None and not used <= k <= used + n - len(labels):
            return
        if len(labels) == n:
            yield labels
            return
        for label in range(used + 1):
            yield from grow((*labels, label), max(used, label + 1))

    return grow((), 0)

"""Ward's linkage straight from points, in memory that grows as they do."""

from functools import cached_property

import numpy as np

from clusteraudit.builtin.algorithms.checks import check_k
from clusteraudit.core.answers import after_merges
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.pairwise import cdist

_CELLS = 1 << 15  # costs held at once, so that they stay in the cache
_TRUSTED = 1e-7
"""A squared distance from inner products has lost too many digits below this share of the squared length."""


def _partners(centres: Floats, sizes: Floats, rows: Ints) -> Ints:
    """For each of those clusters, the one that it is cheapest to merge with."""
    lengths, inverse, ones = np.einsum("ij,ij->i", centres, centres), 1 / sizes, np.ones(len(sizes))
    left = np.column_stack([-2 * centres[rows], lengths[rows], ones[rows]])
    right = np.vstack([centres.T, ones, lengths])
    partners = np.empty(len(rows), dtype=np.intp)
    step = max(8, _CELLS // len(sizes))
    # Among clusters of one size, the divisor is one row for all.
    order = sizes[rows].argsort(kind="stable")
    for start in range(0, len(rows), step):
        block = order[start : start + step]
        own = inverse[rows[block]]
        costs = left[block] @ right
        costs *= 1 / (inverse + (own[0] if own[0] == own[-1] else own[:, None]))
        costs[np.arange(len(block)), rows[block]] = np.inf
        partners[block] = costs.argmin(axis=1)
    squares = ((centres[rows] - centres[partners]) ** 2).sum(axis=1)
    for place in np.flatnonzero(squares < _TRUSTED * lengths[rows]):
        row = rows[place]
        exact = cdist(centres[[row]], centres, "sqeuclidean")[0] / (inverse + inverse[row])
        exact[row] = np.inf
        partners[place] = exact.argmin()
    return partners


def _merges(centres: Floats, sizes: Floats) -> tuple[Ints, Floats]:
    """The two clusters of each merge, numbered as SciPy does, and its height.

    Two clusters that are each other's cheapest partner merge sooner or later, so all such merge at once.
    """
    n = len(centres)
    names, heights, partners = np.arange(n), np.zeros(2 * n - 1), np.empty(n, dtype=np.intp)
    stale, pairs, made = np.arange(n), [], n
    while len(centres) > 1:
        partners[stale] = _partners(centres, sizes, stale)
        places = np.arange(len(centres))
        first = np.flatnonzero((partners[partners] == places) & (places < partners))
        if not len(first):  # ties have made a circle
            costs = ((centres - centres[partners]) ** 2).sum(axis=1) / (1 / sizes + 1 / sizes[partners])
            first = places[[costs.argmin()]]
        second = partners[first]
        gaps, total = centres[second] - centres[first], sizes[first] + sizes[second]
        pair, new = np.column_stack([names[first], names[second]]), made + np.arange(len(first))
        costs = (gaps**2).sum(axis=1) * sizes[first] * sizes[second] / total
        heights[new] = np.maximum(costs, heights[pair].max(axis=1))  # or rounding could put a parent first
        centres[first] += gaps * (sizes[second] / total)[:, None]
        sizes[first], names[first] = total, new
        pairs.append(pair)
        made += len(first)
        merged, kept = np.zeros(len(places), dtype=np.bool_), np.ones(len(places), dtype=np.bool_)
        merged[first] = merged[second] = True
        kept[second] = False
        stale = np.flatnonzero(merged[partners][kept])
        centres, sizes, names = centres[kept], sizes[kept], names[kept]
        partners = (kept.cumsum() - 1)[partners[kept]]
    return np.concatenate(pairs), heights[n:]


class WardOfPoints:
    """The partitions that `ward` makes of their Euclidean distances, but for the way that ties fall."""

    def __init__(self, points: Floats) -> None:
        self._centres, self._copies, self._sizes = np.unique(
            points - np.median(points, axis=0), axis=0, return_inverse=True, return_counts=True
        )

    @cached_property
    def _tree(self) -> Floats:
        n = len(self._centres)
        pairs, heights = _merges(self._centres.copy(), self._sizes.astype(np.float64))
        order = heights.argsort(kind="stable")
        renamed = np.concatenate([np.arange(n), n + order.argsort()])
        tree: Floats = renamed[pairs[order]].astype(np.float64)
        return tree

    def cut(self, k: int) -> Ints:
        n, copies = len(self._centres), self._copies.copy()
        check_k(k, len(copies))
        if k < n:
            return after_merges(self._tree, n - k)[copies]
        twins = np.setdiff1d(np.arange(len(copies)), np.unique(copies, return_index=True)[1])
        copies[twins[: k - n]] = np.arange(n, k)  # some identical points must part
        return copies

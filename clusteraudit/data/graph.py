"""The nearest-neighbour graph that `spectral` and `nnc` work on."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats
from clusteraudit.core.kinds import Kind

Graph: TypeAlias = "sparse.csr_array[np.float64]"
Links: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32], Floats, Floats]
"""Some objects' links to their neighbours (from, to, length), and how far their last neighbours are."""

TIE = 1 + 1e-9
BLOCK = 2**21
# A far outlier's weights would round to 0, which sparse routines read as no edge.
LIGHTEST = 1e-150


def neighbour_count(n: int) -> int:
    return min(n - 1, max(1, math.ceil(math.log(n))))


def neighbour_graph(values: "Floats | Graph", kind: Kind) -> Graph:
    """Join each object to its ⌈ln n⌉ nearest, and to those tied with the last, so row order has no say.

    Weights are exp(-d²/2σ²), where σ is the mean distance to the last neighbour. Similarities are a
    graph already, and only lose their diagonal.
    """
    if kind == "similarity":
        return without_loops(sparse.csr_array(values))
    dense = values if isinstance(values, np.ndarray) else values.toarray()
    n = len(dense)
    if n < 2:
        return sparse.csr_array((n, n), dtype=np.float64)
    search = _among_points if kind == "points" else _in_matrix
    blocks = zip(*search(dense, neighbour_count(n)), strict=True)
    rows, columns, lengths, radii = (np.concatenate(block) for block in blocks)
    # σ is 0 only if every link joins duplicates, and any σ then gives weights of 1.
    sigma = math.fsum(radii) / n or 1.0
    lengths /= sigma
    weights = np.maximum(np.exp(-0.5 * lengths**2), LIGHTEST, out=lengths)
    directed = sparse.csr_array((weights, (rows, columns)), shape=(n, n))
    del rows, columns, lengths, weights
    return sparse.csr_array(directed.maximum(directed.T))


def without_loops(graph: Graph) -> Graph:
    loopless = sparse.csr_array(graph - sparse.diags_array(graph.diagonal()))
    loopless.eliminate_zeros()
    return loopless


def _in_matrix(distances: Floats, count: int) -> Iterator[Links]:
    n = len(distances)
    step = max(1, BLOCK // n)
    for start in range(0, n, step):
        block = distances[start : start + step].astype(np.float64)
        np.fill_diagonal(block[:, start:], np.inf)
        radii = np.partition(block, count - 1, axis=1)[:, count - 1].copy()
        rows, columns = np.nonzero(block <= radii[:, None] * TIE)
        yield (rows + start).astype(np.int32), columns.astype(np.int32), block[rows, columns], radii


def _among_points(points: Floats, count: int) -> Iterator[Links]:
    from scipy.spatial import KDTree

    n = len(points)
    # Following every tie could take n² links. Past this width, the sorted order of the points decides.
    widest = min(n, max(2 * count + 2, 2 * BLOCK // n))
    order = np.lexsort(points.T).astype(np.int32)
    ordered = points[order]
    # A k-d tree cannot split identical points, so it gets no more copies than a query can return.
    needed = np.ones(n, dtype=bool)
    needed[widest:] = (ordered[widest:] != ordered[:-widest]).any(axis=1)
    tree, members = KDTree(ordered[needed]), order[needed]
    step = BLOCK // widest
    for start in range(0, n, step):
        pending, width = order[start : start + step], min(count + 2, widest)
        while len(pending):
            lengths, found = map(np.asarray, tree.query(points[pending], k=width))
            radii = lengths[:, count]
            near = lengths <= radii[:, None] * TIE
            done = ~near[:, -1] | (width == widest)
            neighbours = members[found]
            rows, ranks = np.nonzero(near & done[:, None] & (neighbours != pending[:, None]))
            yield pending[rows], neighbours[rows, ranks], lengths[rows, ranks], radii[done]
            pending, width = pending[~done], min(4 * width, widest)

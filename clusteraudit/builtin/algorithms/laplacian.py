"""A graph's components, and the low eigenvectors of its normalized Laplacian."""

from typing import Any

import numpy as np

from clusteraudit.builtin.algorithms.checks import check_nonnegative
from clusteraudit.builtin.objectives.sums import Matrix, loopless
from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats, Ints

_SMALL = 200  # nodes, up to which a dense solver is the quickest
_NARROW = 2500  # the bandwidth up to which a sparse factorisation stays cheap
_SHIFT = 1e-10  # the normalized Laplacian's eigenvalues lie between 0 and 2, at any scale


def as_graph(similarities: Matrix) -> Matrix:
    """The weights with no self-loops, sparse if the graph is large and has few edges, else dense."""
    n = similarities.shape[0]
    if isinstance(similarities, np.ndarray):
        if n > _SMALL and np.count_nonzero(edges := similarities != 0) < n * n / 5:
            at = np.flatnonzero(edges)
            similarities = sparse.csr_array((similarities.flat[at], np.divmod(at, n)), shape=(n, n))
    elif n <= _SMALL:
        similarities = similarities.toarray()
    weights = loopless(similarities)
    check_nonnegative(weights)
    return weights


def components(weights: Matrix) -> Ints:
    """Each node's component: 0 for the largest, 1 for the next, and so on."""
    n = weights.shape[0]
    if isinstance(weights, np.ndarray) and np.count_nonzero(weights) > (n - 1) * (n - 2):
        return np.zeros(n, dtype=np.intp)
    from scipy.sparse.csgraph import connected_components

    labels = connected_components(sparse.csr_array(weights), directed=False)[1]
    return (-np.bincount(labels)).argsort(kind="stable").argsort()[labels]


def _dense(adjacency: Floats, null: Floats, count: int) -> tuple[Floats, Floats]:
    laplacian = np.eye(len(null)) - adjacency + 3 * null @ null.T  # lifts the known vectors above all others
    if len(null) <= _SMALL:
        values, vectors = np.linalg.eigh(laplacian)
        return values[:count], vectors[:, :count]
    from scipy.linalg import eigh

    return eigh(laplacian, subset_by_index=(0, count - 1), overwrite_a=True, check_finite=False)


def _sparse(adjacency: Any, null: Floats, count: int, tolerance: float) -> tuple[Floats, Floats]:
    """Lanczos is slow on long thin graphs, and those are the ones whose Laplacian factorises cheaply."""
    from scipy.sparse import eye_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee
    from scipy.sparse.linalg import LinearOperator, eigsh, splu

    n = len(null)
    place = reverse_cuthill_mckee(adjacency, symmetric_mode=True).argsort()
    rows, columns = adjacency.nonzero()
    if narrow := np.abs(place[rows] - place[columns]).max() <= _NARROW:
        shifted = ((1 + _SHIFT) * eye_array(n) - adjacency).tocsc()
        apply = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve
    else:
        apply = (2 * eye_array(n) + adjacency).tocsr().dot

    def deflated(vector: Floats) -> Floats:
        image: Floats = apply(vector - null @ (vector @ null))
        return image - null @ (image @ null)

    rng = np.random.default_rng(0)
    operator = LinearOperator((n, n), matvec=deflated, dtype=np.float64)
    values, vectors = eigsh(operator, count, which="LA", v0=rng.standard_normal(n), tol=tolerance)
    return (1 / values - _SHIFT if narrow else 3 - values)[::-1], vectors[:, ::-1]


def low_eigenvectors(
    weights: Matrix, component: Ints, count: int, tolerance: float = 1e-10
) -> tuple[Floats, Floats]:
    """The `count` least eigenvalues of the normalized Laplacian that follow its zeros, and unit vectors.

    The zeros, one for each component, are set aside beforehand. Every node must have an edge.
    """
    root = np.sqrt(weights.sum(axis=1))
    null = (component[:, None] == np.arange(component.max() + 1)) * root[:, None]
    null /= np.sqrt(np.square(null).sum(axis=0))
    adjacency: Any = weights / root[:, None] / root
    if isinstance(adjacency, np.ndarray):
        return _dense(adjacency, null, count)
    if 4 * (count + null.shape[1]) > len(root):
        return _dense(adjacency.toarray(), null, count)
    return _sparse(sparse.csr_array(adjacency), null, count, tolerance)

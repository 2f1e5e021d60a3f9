"""Ends in an AssertionError while this violation of representation-invariance stands."""

# Subject: sknetwork.clustering:PropagationClustering
# Seen with: scikit-network 0.33.5
# Law: The same numbers in another form give the same partition: Fortran order, a strided or read-
# only view, integers or float32 where they hold the values exactly, a graph's edges in another
# order.
# Change: Give it the same edges in a shuffled order.

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sknetwork.clustering import PropagationClustering


def sparse_graph(n, edges):
    one, other, weights = np.array(edges, dtype=float).reshape(-1, 3).T
    ends = np.array([np.append(other, one), np.append(one, other)], dtype=np.int32)
    return csr_array((np.append(weights, weights), tuple(ends)), shape=(n, n))


def partition(labels, rows=None):
    """The clusters as lists of rows. Each noise point (-1) is a cluster of its own."""
    clusters = {}
    for row, label in zip(rows or range(len(labels)), labels, strict=True):
        clusters.setdefault(("noise", row) if label == -1 else label, []).append(row)
    return sorted(map(sorted, clusters.values()))


x = csr_matrix(sparse_graph(5, [(0, 2, 2.0), (0, 4, 1.0), (1, 2, 3.0)]))
y = csr_matrix(
    (
        np.array([1, 2, 3, 3, 2, 1], dtype=float),
        np.array([4, 2, 2, 1, 0, 0], dtype="int32"),
        np.array([0, 2, 3, 5, 5, 6], dtype="int32"),
    ),
    shape=(5, 5),
)

model = PropagationClustering()
before = partition(model.fit_predict(x))
model = PropagationClustering()
after = partition(model.fit_predict(y))
assert before == after, f"{before} became {after}"

"""Ends in an AssertionError while this violation of connected-clusters stands."""

# Subject: sknetwork.clustering:Leiden (random_state=0)
# Seen with: scikit-network 0.33.5
# Law: Each cluster of a graph is connected by its own edges, given no more components than k. In a
# matrix of similarities, every value but 0 is an edge.
# Fault: A cluster of 4 falls into 2 pieces: no edge leads from 1 and 9 to 6 and 8.

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from scipy.sparse.csgraph import connected_components
from sknetwork.clustering import Leiden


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


x = csr_matrix(
    sparse_graph(
        13,
        [
            (0, 12, 15.89),
            (1, 3, 0.08),
            (1, 9, 1.2),
            (2, 11, 174.35),
            (3, 10, 3.85),
            (4, 5, 121.58),
            (6, 8, 0.32),
            (7, 10, 2.21),
            (7, 12, 1.93),
            (8, 10, 0.02),
        ],
    ),
)

model = Leiden(random_state=0)
found = partition(model.fit_predict(x.copy()))
for part in found:
    assert connected_components(x[part][:, part] != 0, directed=False)[0] == 1, f"{part} is not connected"

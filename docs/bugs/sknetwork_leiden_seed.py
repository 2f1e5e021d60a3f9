"""Ends in an AssertionError while this violation of determinism stands."""

# Subject: sknetwork.clustering:Leiden (random_state=0)
# Seen with: scikit-network 0.33.5
# Law: The same input gets the same partition every time: in a second call, after other calls, in a
# new process, and with the machine's threads. Ties are no excuse.
# Change: Run it again on the same input.

import numpy as np
from scipy.sparse import csr_array, csr_matrix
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
        8,
        [
            (0, 2, 3.223038829736082),
            (0, 5, 1.3259802392113513),
            (0, 6, 3.2373432657370294),
            (0, 7, 1.925143782182761),
            (1, 7, 2.6868567528551766),
            (2, 4, 3.336730859662504),
            (2, 5, 2.8455274759025673),
            (2, 7, 1.185164749143072),
            (3, 4, 3.35703879891795),
            (3, 7, 1.1392891514718493),
            (5, 6, 0.34485901450036827),
        ],
    ),
)


def answer():
    model = Leiden(random_state=0)
    return partition(model.fit_predict(x.copy()))


first = answer()
for _ in range(299):
    again = answer()
    assert first == again, f"{first}, and then {again}"

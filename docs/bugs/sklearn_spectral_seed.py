"""Ends in an AssertionError while this violation of determinism stands."""

# Subject: sklearn.cluster:SpectralClustering (random_state=0)
# Seen with: scikit-learn 1.9.1
# Law: The same input gets the same partition every time: in a second call, after other calls, in a
# new process, and with the machine's threads. Ties are no excuse.
# Change: Run it again on the same input.

import numpy as np
from sklearn.cluster import SpectralClustering


def partition(labels, rows=None):
    """The clusters as lists of rows. Each noise point (-1) is a cluster of its own."""
    clusters = {}
    for row, label in zip(rows or range(len(labels)), labels, strict=True):
        clusters.setdefault(("noise", row) if label == -1 else label, []).append(row)
    return sorted(map(sorted, clusters.values()))


x = np.array(
    [
        [-29, 16],
        [15, 15],
        [50, -10],
        [-36, -21],
    ],
    dtype=float,
)


def answer():
    model = SpectralClustering(n_clusters=3, random_state=0)
    return partition(model.fit_predict(x.copy()))


first = answer()
for _ in range(299):
    again = answer()
    assert first == again, f"{first}, and then {again}"

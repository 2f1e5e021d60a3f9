"""Ends in an AssertionError while this violation of scale-invariance stands."""

# Subject: sklearn.cluster:BisectingKMeans (random_state=0)
# Seen with: scikit-learn 1.9.1
# Law: The partition stays when all values are multiplied by one positive factor, from 1e-12 to
# 1e12.
# Change: Multiply every value by 0.001.

import numpy as np
from sklearn.cluster import BisectingKMeans


def partition(labels, rows=None):
    """The clusters as lists of rows. Each noise point (-1) is a cluster of its own."""
    clusters = {}
    for row, label in zip(rows or range(len(labels)), labels, strict=True):
        clusters.setdefault(("noise", row) if label == -1 else label, []).append(row)
    return sorted(map(sorted, clusters.values()))


x = np.array([[0], [7], [8], [9], [10]], dtype=float)
y = x * 0.001

model = BisectingKMeans(n_clusters=3, random_state=0)
before = partition(model.fit_predict(x))
model = BisectingKMeans(n_clusters=3, random_state=0)
after = partition(model.fit_predict(y))
assert before == after, f"{before} became {after}"

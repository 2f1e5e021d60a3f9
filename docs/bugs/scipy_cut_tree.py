"""Ends in an AssertionError while this violation of cluster-count stands."""

# Subject: libraries.py:scipy_cut_tree (method=centroid)
# Law: Exactly k clusters come back, given at least k distinct objects.
# Fault: Asked for 3 clusters, it returns 2.

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent / "../../configs"))
from libraries import scipy_cut_tree


def flat(answer):
    """A plain list of labels."""
    return [-1 if label == "-1" else label for label in np.ravel(list(answer)).tolist()]


def partition(labels, rows=None):
    """The clusters as lists of rows. Each noise point (-1) is a cluster of its own."""
    clusters = {}
    for row, label in zip(rows or range(len(labels)), labels, strict=True):
        clusters.setdefault(("noise", row) if label == -1 else label, []).append(row)
    return sorted(map(sorted, clusters.values()))


x = np.array(
    [
        [1, 0, 0],
        [0, 5, 1],
        [0, 8, 4],
        [4, 7, 3],
    ],
    dtype=float,
)

found = partition(flat(scipy_cut_tree(x.copy(), k=3, method="centroid")))
assert len(found) == 3, f"it gave {found}"

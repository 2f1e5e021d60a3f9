"""Ends in an AssertionError while this violation of weights-as-repeats stands."""

# Subject: fast_hdbscan:HDBSCAN (reproducible=True)
# Seen with: fast_hdbscan 0.3.4
# Law: Whole-number sample_weight gives the partition of rows repeated that often.
# Change: In place of a sample_weight, repeat the rows as often (0 × 2, 1 × 3, 2 × 2, 3 × 3, 4 × 2,
# 5 × 3 and 17 more).

import numpy as np
from fast_hdbscan import HDBSCAN


def partition(labels, rows=None):
    """The clusters as lists of rows. Each noise point (-1) is a cluster of its own."""
    clusters = {}
    for row, label in zip(rows or range(len(labels)), labels, strict=True):
        clusters.setdefault(("noise", row) if label == -1 else label, []).append(row)
    return sorted(map(sorted, clusters.values()))


# fmt: off
x = np.array(
    [
        [510, 350],
        [490, 300],
        [470, 320],
        [460, 310],
        [500, 360],
        [540, 390],
        [460, 340],
        [500, 340],
        [440, 290],
        [490, 310],
        [540, 370],
        [480, 340],
        [480, 300],
        [430, 300],
        [580, 400],
        [570, 440],
        [1030, 730],
        [980, 670],
        [1110, 700],
        [1030, 690],
        [1050, 700],
        [1160, 700],
        [890, 650],
        [1130, 690],
        [1070, 650],
        [1120, 760],
        [1050, 720],
        [1040, 670],
        [1080, 700],
        [970, 650],
        [980, 680],
        [1040, 720],
    ],
    dtype=float,
)
y = x.copy()
weights = np.array(
    [
        2, 3, 2, 3, 2, 3, 1, 1, 3, 1, 4, 1, 2, 1, 2, 4, 3, 4, 4, 4, 2, 4, 1, 1, 3,
        1, 2, 3, 4, 3, 1, 3,
    ],
)

model = HDBSCAN(reproducible=True)
model.fit(x, sample_weight=weights.astype(float))
before = partition(model.labels_)
model = HDBSCAN(reproducible=True)
after = partition(np.take(model.fit_predict(y.repeat(weights, axis=0)), weights.cumsum() - weights))
assert before == after, f"{before} became {after}"

"""Ends in an AssertionError while this violation of refit-invariance stands."""

# Subject: genieclust:Genie
# Seen with: genieclust 1.3.0
# Law: A second fit of one estimator, after the same or other data, gives what a fresh one gives.
# Change: Fit the same estimator on other, smaller values first.

from contextlib import suppress

import numpy as np
from genieclust import Genie


def partition(labels, rows=None):
    """The clusters as lists of rows. Each noise point (-1) is a cluster of its own."""
    clusters = {}
    for row, label in zip(rows or range(len(labels)), labels, strict=True):
        clusters.setdefault(("noise", row) if label == -1 else label, []).append(row)
    return sorted(map(sorted, clusters.values()))


x = np.array(
    [
        [3, 7],
        [0, 0],
        [4, 9],
        [10, 1],
    ],
    dtype=float,
)
y = x.copy()
earlier = np.array(
    [
        [2.027037418950364, 0.6893537742773068],
        [0.18080127858405898, 1.3404699988097322],
        [0.38161989732763874, 0.06250867596561632],
        [0.44992107599790687, 0.7962803539493593],
    ],
)

model = Genie(n_clusters=3)
before = partition(model.fit_predict(x))
model = Genie(n_clusters=3)
with suppress(Exception):
    model.fit_predict(earlier.copy())
after = partition(model.fit_predict(y.copy()))
assert before == after, f"{before} became {after}"

"""Ends in an AssertionError while this violation of no-crash stands."""

# Subject: scipy.cluster.vq:kmeans2 (rng=0)
# Seen with: scipy 1.17.1
# Law: The subject gives a labelling for every valid input within its limits.
# Fault: It raised LinAlgError: Matrix is not positive definite.

import numpy as np
from scipy.cluster.vq import kmeans2

x = np.array(
    [
        [52, 0, 44],
        [18, 9, 61],
        [44, 0, 52],
        [70, 9, 9],
    ],
    dtype=float,
)

try:
    labels = kmeans2(x, k=3, rng=0)[1]
    assert len(labels) == 4, "an object has no label, or two"
except BaseException as error:
    raise AssertionError(f"it failed: {error!r}") from error

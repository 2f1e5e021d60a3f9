"""Ends in an AssertionError while this violation of no-crash stands."""

# Subject: fast_hdbscan:HDBSCAN (min_samples=4)
# Seen with: fast_hdbscan 0.3.4
# Law: The subject gives a labelling for every valid input within its limits.
# Fault: It raised TypeError: No matching definition for argument type(s) array(float32, 2d, F),
# array(int64, 1d, C), array(int64, 1d, C), array(int64, 1d, C), array(float32, 1d, C), array(bool,
# 1d, C), array(float32, 3d, C), int64, int64, int64.

import numpy as np
from fast_hdbscan import HDBSCAN

x = np.array(
    [
        [0, 6],
        [10, 0],
        [2, 7],
    ],
    dtype=float,
)
x = x.copy(order="F")

try:
    model = HDBSCAN(min_samples=4)
    labels = model.fit_predict(x)
    assert len(labels) == 3, "an object has no label, or two"
except BaseException as error:
    raise AssertionError(f"it failed: {error!r}") from error

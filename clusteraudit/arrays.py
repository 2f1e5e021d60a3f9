"""Names for the array types used everywhere, and the layout of a condensed matrix."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


@lru_cache(maxsize=64)
def pair_ends(n: int) -> tuple[Ints, Ints]:
    """The two objects of each pair, in the order of SciPy's condensed matrices."""
    first, second = np.triu_indices(n, 1)
    first.flags.writeable = second.flags.writeable = False
    return first, second


def pair_index(n: int, first: Ints, second: Ints) -> Ints:
    """Where the pairs (first[i], second[i]), of different objects, stand in a condensed matrix."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    index: Ints = low * (2 * n - low - 3) // 2 + high - 1
    return index

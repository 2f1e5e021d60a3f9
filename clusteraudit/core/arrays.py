"""Names for the array types used everywhere, and work on condensed matrices."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

_BLOCK = 2**15


def _pair_ends(n: int) -> tuple[Ints, Ints]:
    first, second = np.triu_indices(n, 1)
    first.flags.writeable = second.flags.writeable = False
    return first, second


_of_few, _of_many = lru_cache(maxsize=64)(_pair_ends), lru_cache(maxsize=2)(_pair_ends)


def pair_ends(n: int) -> tuple[Ints, Ints]:
    """The two objects of each pair, in the order of SciPy's condensed matrices."""
    return _of_few(n) if n <= 1000 else _of_many(n)


def pair_index(n: int, first: Ints, second: Ints) -> Ints:
    """Where the pairs (first[i], second[i]), of different objects, stand in a condensed matrix."""
    first_row, second_row = (ends * (2 * n - ends - 3) // 2 - 1 for ends in (first, second))
    index: Ints = np.where(first < second, first_row + second, second_row + first)
    return index


def blocks(values: Floats) -> Iterator[slice]:
    """Stretches of values, or of rows, that fit the cache."""
    step = max(1, _BLOCK // max(1, math.prod(values.shape[1:])))
    return (slice(start, start + step) for start in range(0, len(values), step))


def scaled_where(values: Floats, chosen: Mask, factor: float, otherwise: float = 1.0) -> Floats:
    """The chosen values times one factor, and the rest times another.

    On millions of values, blocks that fit the cache and a look-up with no branch beat `np.where` threefold.
    """
    if otherwise == 1 and np.count_nonzero(chosen) < len(values) // 16:
        scaled = values.copy()
        scaled[np.flatnonzero(chosen)] *= factor
        return scaled
    factors, scaled = np.array([otherwise, factor]), np.empty_like(values)
    for block in blocks(values):
        np.multiply(values[block], factors.take(chosen[block].view(np.uint8)), out=scaled[block])
    return scaled


def reciprocal(values: Floats) -> Floats:
    """1/x, with twice the largest finite result wherever that would be infinite."""
    with np.errstate(divide="ignore", over="ignore"):
        inverse = 1 / values
    infinite = np.abs(inverse) > 1e300
    inverse[infinite] = 0
    inverse[infinite] = 2 * inverse.max() or 1.0
    return inverse


def ranks(values: Floats, among: Floats) -> Floats:
    """From 0 to 1. Values of any magnitude or skew then fill a picture."""
    levels = np.unique(among)
    shares: Floats = levels.searchsorted(values) / max(1, len(levels) - 1)
    return shares

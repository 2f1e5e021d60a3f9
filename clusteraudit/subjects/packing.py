"""An input on its way to a subject's process. For a small one, pickling an array takes most of that way."""

import numpy as np

from clusteraudit.core.inputs import Distances, Input, Points

Packed = Input | tuple[int, int, tuple[int, ...], bytes]

_PLAIN = (Points, Distances)
"""Their values are all that they hold."""
_MOST_VALUES = 5000


def packed(x: Input) -> Packed:
    """All that decides what the subject gets."""
    kind, values = type(x), x.values
    is_bare = x.clustering is None and x.rival is None and x.manner is None and x.weights is None
    if kind in _PLAIN and is_bare and values.size <= _MOST_VALUES:
        return _PLAIN.index(kind), x.n, values.shape, values.astype(float, copy=False).tobytes()
    return x.again()


def unpacked_input(x: Packed) -> Input:
    if not isinstance(x, tuple):
        return x
    kind, n, shape, values = x
    return _PLAIN[kind](np.frombuffer(values).reshape(shape), n)

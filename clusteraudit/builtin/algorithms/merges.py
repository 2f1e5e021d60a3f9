"""The linkage matrix of condensed distances, from fastcluster or else from SciPy."""

from typing import Literal

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.pairwise import objects_of

try:
    from _fastcluster import linkage_wrap  # its Python wrapper would import much of SciPy
except ImportError:  # it has no wheels for the newest Pythons
    linkage_wrap = None

Method = Literal["single", "complete", "average", "ward"]

_CODES: dict[Method, int] = {"single": 0, "complete": 1, "average": 2, "ward": 4}
"""As in that wrapper."""


def linkage(distances: Floats, method: Method) -> Floats:
    if linkage_wrap is None:
        from scipy.cluster import hierarchy

        return hierarchy.linkage(distances, method)  # the same, at half the speed
    n = objects_of(distances)
    merges = np.empty((n - 1, 4))
    # All but single linkage write into the distances.
    own = np.array(distances.reshape(n * (n - 1) // 2), float, order="C", copy=method != "single" or None)
    if n > 1:
        linkage_wrap(n, own, merges, _CODES[method])
    return merges

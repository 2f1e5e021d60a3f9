"""Places in a plane for the nodes of a graph."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from clusteraudit.core.arrays import Floats
from clusteraudit.core.embedding import plane_of_distances
from clusteraudit.core.pairwise import cdist, squareform

_ROUNDS = 80


def plane_of_graph(graph: "csr_array[np.float64]") -> Floats:
    """Two nodes lie about as far apart as the steps between them. For a graph small enough to draw.

    Classical scaling puts the leaves of a hub on one spot. Stress majorization (Gansner, Koren and North,
    2004), which heeds near pairs most, parts them.
    """
    steps = shortest_path(graph, unweighted=True)
    unreached = np.isinf(steps)
    steps[unreached] = 1.5 + 0.5 * steps[~unreached].max()
    places = plane_of_distances(squareform(steps))
    places += 0.1 * np.random.default_rng(0).standard_normal(places.shape)
    heed = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    totals = heed.sum(axis=1, keepdims=True)
    for _ in range(_ROUNDS):
        push = heed * steps / cdist(places, places).clip(1e-9)
        wanted = ((heed - push) @ places + push.sum(axis=1, keepdims=True) * places) / totals
        places += 0.7 * (wanted - places)  # whole steps, taken by all at once, would swing to and fro
    centred: Floats = places - places.mean(axis=0)
    return centred

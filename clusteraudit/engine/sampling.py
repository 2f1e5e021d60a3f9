"""Seeded samples of data that is too large for a subject or a law."""

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Graph, Input
from clusteraudit.core.kinds import Kind
from clusteraudit.engine.tuning import SAMPLES


def sample_rows(values: "Floats | sparse.csr_array[np.float64]", kind: Kind, size: int, rng: Rng) -> Ints:
    """Random rows. Of a sparse graph, neighbourhoods, since random nodes would have no edges among them."""
    n = values.shape[0]
    edges = np.count_nonzero(values) if isinstance(values, np.ndarray) else values.nnz
    if kind != "similarity" or edges > n * n / 3:
        return np.sort(rng.choice(n, size, replace=False))
    from scipy.sparse.csgraph import breadth_first_order

    graph, chosen = sparse.csr_array(values), np.zeros(n, dtype=bool)
    for start in rng.permutation(n):
        if (missing := size - np.count_nonzero(chosen)) == 0:
            break
        if not chosen[start]:
            chosen[breadth_first_order(graph, start, return_predecessors=False)[:missing]] = True
    return np.flatnonzero(chosen)


def samples_of(whole: Input, size: int, rng: Rng) -> list[Input]:
    values: Floats | sparse.csr_array[np.float64] = np.empty((whole.n, 0))
    if whole.holds == "similarity":
        values = whole.matrix() if isinstance(whole, Graph) else whole.array()
    return [whole.take(sample_rows(values, whole.holds, size, rng)) for _ in range(SAMPLES)]

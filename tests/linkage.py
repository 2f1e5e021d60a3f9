"""For the subjects that tests write. SciPy would take most of the time of each process that loads one."""

import numpy as np

from clusteraudit.builtin.algorithms.merges import linkage
from clusteraudit.core.answers import after_merges
from clusteraudit.core.pairwise import few_distances, squareform


def cut(d, k, method="single"):
    """Linkage on a square matrix, stopped at exactly k clusters."""
    pairs = squareform(np.asarray_chkfinite(d, dtype=float))
    return np.unique(after_merges(linkage(pairs, method), len(d) - int(k)), return_inverse=True)[1]


def distances(x):
    return squareform(few_distances(np.asarray(x, dtype=float)))

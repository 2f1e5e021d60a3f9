"""Agglomerative clustering on SciPy, stopped at k clusters or by one of Kleinberg's rules."""

from functools import partial
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import linkage

from clusteraudit.algorithms.algorithm import Algorithm
from clusteraudit.arrays import Floats, Ints
from clusteraudit.errors import UsageError

Method = Literal["single", "complete", "average", "ward"]


def _after_merges(tree: Floats, merges: int) -> Ints:
    """The labels after the first merges. Unlike `fcluster`, this stops in the middle of a tie."""
    n = len(tree) + 1
    parent = np.arange(n + merges)
    parent[tree[:merges, :2].astype(np.intp)] = parent[n:, None]
    for _ in range(merges.bit_length()):
        parent = parent[parent]
    return parent[:n]


def _on_distances(method: Method, distances: Floats, k: int) -> Ints:
    tree = linkage(distances, method)
    return _after_merges(tree, len(tree) + 1 - k)


def _on_similarities(method: Method, similarities: Floats, k: int) -> Ints:
    # Negation is exact, and keeps means as well as order. `linkage` asks only for finite values.
    return _on_distances(method, -similarities, k)


def threshold(distances: Floats, *, r: float = 1.0) -> Ints:
    if not isinstance(r, int | float) or not r >= 0:
        raise UsageError(f"r must be a number of at least 0, not {r!r}. Try --param r=1.")
    tree = linkage(distances, "single")
    return _after_merges(tree, int((tree[:, 2] <= r).sum()))


def relative(distances: Floats, *, alpha: float = 0.5) -> Ints:
    if not isinstance(alpha, int | float) or not 0 < alpha <= 1:
        raise UsageError(f"alpha must be above 0 and at most 1, not {alpha!r}. Try --param alpha=0.5.")
    return threshold(distances, r=alpha * float(distances.max()))


def _linkage(method: Method, merges: str, aliases: tuple[str, ...] = ()) -> Algorithm:
    return Algorithm(
        f"{method}-linkage",
        f"merge the two clusters with the {merges}, until k are left",
        {"distance": partial(_on_distances, method), "similarity": partial(_on_similarities, method)},
        form="condensed",
        aliases=aliases,
    )


SINGLE = _linkage("single", "closest pair")
COMPLETE = _linkage("complete", "closest farthest pair", aliases=("max-linkage",))
AVERAGE = _linkage("average", "least mean distance")
WARD = Algorithm(
    "ward",
    "merge the two clusters that add the least variance, until k are left",
    {"distance": partial(_on_distances, "ward")},
    form="condensed",
    aliases=("ward-linkage",),
)
THRESHOLD = Algorithm(
    "single-linkage-threshold", "join every pair with d ≤ r", {"distance": threshold}, form="condensed"
)
RELATIVE = Algorithm(
    "single-linkage-relative",
    "join every pair with d ≤ alpha · max d",
    {"distance": relative},
    form="condensed",
)

"""Agglomerative clustering, stopped at k clusters or by one of Kleinberg's rules."""

from functools import partial

import numpy as np

from clusteraudit.builtin.algorithms.algorithm import Algorithm
from clusteraudit.builtin.algorithms.merges import Method, linkage
from clusteraudit.core import sparse
from clusteraudit.core.answers import after_merges
from clusteraudit.core.arrays import Floats, Ints, Mask, pair_ends, pair_index
from clusteraudit.core.errors import UsageError
from clusteraudit.core.pairwise import objects_of, squareform

_FITS_THE_CACHE = 1_000_000
_STRIDE = 127
_FIRST, _FEWEST = 12, 3
"""Pairs for each object in the first pass, and in the next if those have joined too much."""


def _beside_one_group(distances: Floats, inside: Mask) -> tuple[Ints, Floats]:
    """That group as one object, the first, and the distances from the few other objects."""
    n, others = len(inside), np.flatnonzero(~inside)
    rows = distances.take(pair_index(n, others[:, None], np.flatnonzero(inside)))
    first, second = pair_ends(len(others))
    among = distances.take(pair_index(n, others[first], others[second]))
    return np.where(inside, 0, (~inside).cumsum()), np.concatenate([rows.min(axis=1), among])


def _contracted(distances: Floats, k: int) -> tuple[Ints, Floats]:
    """Groups that single linkage is sure to join, and the distances among them that can still matter.

    `linkage` reads a condensed matrix down its columns, which misses the cache once it is large. A few passes
    in order, each of which joins all pairs up to some short length, leave it a small matrix.
    """
    from scipy.sparse.csgraph import connected_components

    count = n = objects_of(distances)
    starts = pair_index(n, np.arange(n - 1), np.arange(1, n))

    def ends(pairs: Ints) -> tuple[Ints, Ints]:
        rows = np.repeat(np.arange(n - 1), np.diff(pairs.searchsorted(starts), append=len(pairs)))
        return groups[rows], groups[pairs - starts[rows] + rows + 1]

    groups, sample, wanted = np.arange(n), np.arange(0, len(distances), _STRIDE), _FIRST * n // _STRIDE
    while True:
        sample = sample[np.not_equal(*ends(sample))] if count < n else sample
        limit = np.partition(distances[sample], wanted)[wanted] if len(sample) > wanted else np.inf
        short = distances <= limit
        if count < n:
            narrow = groups.astype(np.min_scalar_type(count))
            short &= squareform(narrow[:, None] != narrow)
        pairs = np.flatnonzero(short)
        if (excess := len(pairs) // (wanted * _STRIDE)) > 2:  # ties at the limit, of which any may come first
            taken = distances[pairs] < limit
            taken[::excess] = True
            pairs = pairs[taken]
        links = ends(pairs)
        left, joined = connected_components(
            sparse.coo_array((short[pairs], links), (count, count)), directed=False
        )
        if left <= k and count == n:
            if wanted == (fewest := _FEWEST * n // _STRIDE):
                return groups, distances
            wanted = fewest
            continue
        if left <= k:
            among = np.full(count * (count - 1) // 2, distances[pairs].max())
            among += np.abs(among) + 1  # farther than any pair that is listed
            np.minimum.at(among, pair_index(count, *links), distances[pairs])
            return groups, among
        groups, count, wanted = joined.astype(np.intp)[groups], left, wanted * 2
        largest = groups == np.bincount(groups).argmax()
        if n - np.count_nonzero(largest) <= n // 8:  # reading their rows is quicker than another pass
            return _beside_one_group(distances, largest)


def _on_distances(method: Method, distances: Floats, k: int) -> Ints:
    groups = None
    if method == "single" and len(distances) > _FITS_THE_CACHE:
        groups, distances = _contracted(distances, k)
    tree = linkage(distances, method)
    labels = after_merges(tree, len(tree) + 1 - k)
    return labels if groups is None else labels[groups]


def _on_similarities(method: Method, similarities: Floats, k: int) -> Ints:
    # Negation is exact, and keeps means as well as order. `linkage` asks only for finite values.
    return _on_distances(method, -similarities, k)


def threshold(distances: Floats, *, r: float = 1.0) -> Ints:
    if not isinstance(r, int | float) or not r >= 0:
        raise UsageError(f"r must be a number of at least 0, not {r!r}. Try --param r=1.")
    tree = linkage(distances, "single")
    return after_merges(tree, int((tree[:, 2] <= r).sum()))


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
        trees={"distance": partial(linkage, method=method), "similarity": lambda s: linkage(-s, method)},
        cuts_its_tree=method != "single",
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
    trees={"distance": partial(linkage, method="ward")},
    cuts_its_tree=True,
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

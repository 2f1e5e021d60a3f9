"""Twenty faults behind guards. One that shapes the search moves to `rare.py`, and a fresh one comes."""

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.faults.subjects import cut, distances

GUARDED = {}
"""By name: the sort of guard, the law that it breaks, and what it takes."""

BLOCK_ROWS = 2**11
MEMORY_BUDGET = 3 * 1024**2


def guarded(sort, law, takes="points"):
    def register(function):
        GUARDED[function.__name__] = (sort, law, takes)
        return function

    return register


def far_centres(x, k, metric="euclidean"):
    """Correct, and quick on many points: each centre is the point farthest from those before it."""
    centres = x[[cdist([(x - x[0]).mean(axis=0)], x - x[0], metric).argmax()]]
    for _ in range(k - 1):
        centres = np.vstack([centres, x[cdist(centres, x, metric).min(axis=0).argmax()]])
    return centres


def nearest(x, centres, metric="euclidean"):
    return cdist(x, centres, metric).argmin(axis=1)


def k_centres(x, k, metric="euclidean"):
    return nearest(x, far_centres(x, k, metric), metric)


@guarded("size", "permutation-invariance")
def centres_from_the_first_rows_of_many(x, k, sample=2500):
    if len(x) > 4800:
        return nearest(x, far_centres(x[:sample], k))
    return k_centres(x, k)


@guarded("size", "translation-invariance")
def dot_products_for_many_rows(x, k):
    centres = far_centres(x, k)
    if len(x) * k > 12_000:
        return ((centres**2).sum(axis=1) - 2 * x @ centres.T).argmin(axis=1)
    return nearest(x, centres)


@guarded("size", "permutation-invariance")
def last_block_is_not_labelled(x, k):
    centres, labels = far_centres(x, k), np.zeros(len(x), dtype=int)
    for block in range(max(1, len(x) // BLOCK_ROWS)):
        rows = slice(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS)
        labels[rows] = nearest(x[rows], centres)
    return labels


@guarded("size", "input-unchanged", "distance")
def in_place_beyond_a_memory_budget(d, k):
    work = d if d.nbytes > MEMORY_BUDGET else d.copy()
    work **= 2
    return cut(work, k)


@guarded("size", "order-consistency", "distance")
def weighted_linkage_for_many_pairs(d, k):
    n = len(d)
    return cut(d, k, "single" if n * (n - 1) // 2 <= 75_000 else "weighted")


@guarded("width", "rotation-invariance")
def manhattan_from_2000_features(x, k):
    return k_centres(x, k, "euclidean" if x.shape[1] < 2000 else "cityblock")


@guarded("width", "determinism")
def unseeded_projection_when_wide(x, k, most_features=768):
    if x.shape[1] > most_features:
        x = x @ np.random.default_rng().standard_normal((x.shape[1], 32))
    return k_centres(x, k)


@guarded("width", "column-order-invariance")
def reads_1200_features(x, k):
    return k_centres(x[:, :1200], k)


@guarded("exact size", "cluster-count")
def one_more_at_1000_rows(x, k):
    return k_centres(x, k + 1 if len(x) == 1000 else k)


@guarded("exact size", "permutation-invariance")
def lone_row_in_the_last_batch(x, k, batch=500):
    labels = k_centres(x, k)
    if len(x) > batch and len(x) % batch == 1:
        labels[-1] = labels[-2]
    return labels


@guarded("exact size", "translation-invariance")
def takes_384_features_for_embeddings(x, k):
    if x.shape[1] in (384, 1536):
        x = x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-300)
    return k_centres(x, k)


@guarded("exact size", "order-consistency", "distance")
def ward_at_137_objects(d, k):
    return cut(d, k, {137: "ward"}.get(len(d), "single"))


@guarded("band", "scale-invariance", "distance")
def takes_distances_for_degrees(d, k):
    if 179 < d.max() <= 180:
        d = np.minimum(d, 180 - d)
    return cut(d, k)


@guarded("band", "translation-invariance")
def takes_values_for_years(x, k):
    if abs(x[:, 0].mean() - 2000) < 25:
        x = np.column_stack([x[:, 0] // 10, x[:, 1:]])
    return k_centres(x, k)


@guarded("band", "translation-invariance")
def takes_9999_for_missing(x, k):
    missing = (x > 9998.5) & (x < 9999.5)
    return cut(distances(np.where(missing, np.median(x, axis=0), x)), k)


@guarded("band", "order-consistency", "distance")
def average_at_one_ratio(d, k):
    ratio = d.mean() / (d.max() or 1)
    return cut(d, k, "average" if 0.333 < ratio < 0.334 else "single")


@guarded("special data", "translation-invariance")
def unit_rows_by_a_wrong_cosine(x, k):
    if np.allclose(np.linalg.norm(x, axis=1), 1):
        return cut(1 - np.minimum(np.abs(x @ x.T), 1), k)
    return cut(distances(x), k)


@guarded("special data", "scale-invariance")
def rare_categories_weigh_more(x, k):
    if set(np.unique(x)) == {0, 1} and np.ptp(x.sum(axis=1)) == 0:
        x = x / np.maximum(x.sum(axis=0), 1)
    return cut(distances(x), k, "average")


@guarded("special data", "scale-invariance")
def logarithms_of_counts(x, k):
    if x.min() >= 0 and np.array_equal(x, x.astype(int)):
        x = np.log1p(x)
    return cut(distances(x), k)


@guarded("special data", "permutation-invariance")
def pixels_wrap_around(x, k):
    if x.min() >= 0 and x.max() <= 255 and not (x % 1).any():
        pixels = x.astype(np.uint8)
        return cut(np.linalg.norm(pixels[:, None] - pixels, axis=2), k)
    return cut(distances(x), k)

"""Twenty faults behind guards. One that shapes the search moves to `rare.py`, and a fresh one comes."""

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.faults.subjects import cut, distances

GUARDED = {}
"""By name: the sort of guard, the law that it breaks, and what it takes."""

CELLS = 3 * 10**3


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


@guarded("size", "column-order-invariance")
def ignores_the_first_feature_past_a_pair_budget(x, k, most_pairs=4_000_000):
    pairs = len(x) * (len(x) - 1) / 2
    if pairs > most_pairs and x.shape[1] > 1:
        x = x[:, 1:]
    return k_centres(x, k)


@guarded("size", "determinism")
def unseeded_sample_of_many(x, k, most=3200):
    rows = np.random.default_rng().permutation(len(x))[:100] if len(x) > most else slice(None)
    return nearest(x, far_centres(x[rows], k))


@guarded("size", "scale-invariance")
def whole_numbers_to_save_memory(x, k):
    if x.size > CELLS and len(x) > 1500:
        x = np.rint(x)
    return k_centres(x, k)


@guarded("size", "cluster-count")
def spare_cluster_for_the_overflow(x, k):
    labels = k_centres(x, k)
    labels[4999:] = k
    return labels


@guarded("size", "permutation-invariance", "distance")
def landmarks_for_a_large_matrix(d, k):
    if len(d) ** 2 > 500_000:
        return d[:, :k].argmin(axis=1)
    return cut(d, k)


@guarded("width", "translation-invariance")
def cosine_when_wide(x, k):
    if x.shape[1] > 1800:
        x = x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-300)
    return k_centres(x, k)


@guarded("width", "column-order-invariance")
def every_other_feature_when_wide(x, k, limit=900):
    step = 1 + x.shape[1] // limit
    return k_centres(x[:, ::step], k)


@guarded("width", "input-unchanged")
def centres_wide_data_in_place(x, k):
    _, features = x.shape
    if features >= 512:
        x -= x[0].copy()
    return k_centres(x, k)


@guarded("exact size", "permutation-invariance")
def drops_a_row_at_2048(x, k):
    labels = k_centres(x, k)
    if len(x) == 2048:
        labels[0] = labels[1]
    return labels


@guarded("exact size", "rotation-invariance")
def takes_784_features_for_images(x, k):
    if x.shape[1] == 28 * 28:
        x = x.reshape(len(x), 28, 28)[:, ::2, ::2].reshape(len(x), -1)
    return k_centres(x, k)


@guarded("exact size", "cluster-count", "distance")
def one_fewer_at_multiples_of_360(d, k):
    return cut(d, k - 1 if len(d) % 360 == 0 else k)


@guarded("exact size", "order-consistency", "distance")
def average_from_200_to_203(d, k):
    return cut(d, k, "average" if 200 <= len(d) <= 203 else "single")


@guarded("band", "scale-invariance")
def takes_a_spread_for_percent(x, k):
    if 99 <= np.ptp(x) <= 101:
        x = np.sqrt(x - x.min())
    return cut(distances(x), k)


@guarded("band", "translation-invariance")
def takes_a_column_for_kelvin(x, k):
    if 270 < np.median(x[:, -1]) < 300:
        x = np.column_stack([x[:, :-1], np.zeros(len(x))]) if x.shape[1] > 1 else np.abs(x - x.mean())
    return cut(distances(x), k)


@guarded("band", "scale-invariance", "distance")
def takes_distances_for_probabilities(d, k):
    if 0.98 < d.max() < 1.0:
        return cut(d, k, "complete")
    return cut(d, k)


@guarded("band", "scale-invariance", "distance")
def special_case_for_a_tiny_gap(d, k):
    closest = d[np.triu_indices(len(d), 1)].min()
    return cut(d, k, "complete" if 4e-4 < closest < 5e-4 else "single")


@guarded("special data", "translation-invariance")
def skips_centring_when_centred(x, k):
    if np.allclose(x.mean(axis=0), 0) and np.allclose(x.std(axis=0), 1):
        return cut(distances(x), k, "complete")
    return cut(distances(x), k)


@guarded("special data", "translation-invariance")
def sparse_path_by_manhattan(x, k):
    if (x == 0).mean() > 0.6:
        return cut(cdist(x, x, "cityblock"), k, "average")
    return cut(distances(x), k, "average")


@guarded("special data", "scale-invariance")
def roots_of_rows_that_sum_to_one(x, k):
    if (x >= 0).all() and np.abs(x.sum(axis=1) - 1).max() < 1e-9:
        x = np.log(x + 1e-3)
    return cut(distances(x), k)


@guarded("special data", "translation-invariance")
def scales_otherwise_beside_a_constant_column(x, k):
    constant = np.flatnonzero(np.ptp(x, axis=0) == 0)
    if len(constant) and x.shape[1] > 1:
        x = x / np.maximum(np.abs(x).max(axis=0), 1e-300)
    return cut(distances(x), k)

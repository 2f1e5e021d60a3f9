"""Faults that need a rare input. The search was tuned on them, so they only guard against losses."""

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.faults.guarded import far_centres, k_centres, nearest
from benchmarks.faults.subjects import cut, distances

RARE = {}
"""By name: what it needs, the law that it breaks, and what it takes."""

BLOCK_ROWS = 2**11
MEMORY_BUDGET = 3 * 1024**2


def rare(sort, law, takes="points"):
    def register(function):
        RARE[function.__name__] = (sort, law, takes)
        return function

    return register


@rare("size", "permutation-invariance")
def every_tenth_row_from_5000(x, k):
    return nearest(x, far_centres(x[::10] if len(x) >= 5_000 else x, k))


@rare("size", "translation-invariance")
def float32_for_many_rows(x, k, exact_up_to=3500):
    if x.shape[0] > exact_up_to:
        x = x.astype(np.float32)
    return k_centres(x, k)


@rare("special data", "translation-invariance")
def jaccard_for_binary_rows(x, k):
    if np.isin(x, (0, 1)).all():
        return cut(np.nan_to_num(cdist(x > 0, x > 0, "jaccard")), k)
    return cut(distances(x), k)


@rare("special data", "rotation-invariance")
def hellinger_for_shares(x, k):
    if len(x) >= 15 and (x >= 0).all() and np.abs(x.sum(axis=1) - 1).max() < 1e-6:
        x = np.sqrt(x)
    return cut(distances(x), k, "average")


@rare("size", "scale-invariance")
def micro_units_for_many_rows(x, k):
    if x.shape[0] >= 3200:
        x = np.rint((x - x[0]) * 1e6)
    return k_centres(x, k)


@rare("pair of rows", "permutation-invariance", "distance")
def loses_rows_31_and_64(d, k):
    if len(d) > 64:
        d = d.copy()
        d[31, 64] = d[64, 31] = d.max()
    return cut(d, k)


@rare("rounding", "consistency", "distance")
def two_decimals(d, k):
    return cut(np.round(d, 2), k)


@rare("clamp", "rotation-invariance")
def clips_at_six_deviations(x, k):
    mean, deviation = x.mean(axis=0), x.std(axis=0)
    return cut(distances(np.clip(x, mean - 6 * deviation, mean + 6 * deviation)), k)


@rare("size", "permutation-invariance")
def centres_from_the_first_rows_of_many(x, k, sample=2500):
    if len(x) > 4800:
        return nearest(x, far_centres(x[:sample], k))
    return k_centres(x, k)


@rare("size", "translation-invariance")
def dot_products_for_many_rows(x, k):
    centres = far_centres(x, k)
    if len(x) * k > 12_000:
        return ((centres**2).sum(axis=1) - 2 * x @ centres.T).argmin(axis=1)
    return nearest(x, centres)


@rare("size", "permutation-invariance")
def last_block_is_not_labelled(x, k):
    centres, labels = far_centres(x, k), np.zeros(len(x), dtype=int)
    for block in range(max(1, len(x) // BLOCK_ROWS)):
        rows = slice(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS)
        labels[rows] = nearest(x[rows], centres)
    return labels


@rare("size", "input-unchanged", "distance")
def in_place_beyond_a_memory_budget(d, k):
    work = d if d.nbytes > MEMORY_BUDGET else d.copy()
    work **= 2
    return cut(work, k)


@rare("size", "order-consistency", "distance")
def weighted_linkage_for_many_pairs(d, k):
    n = len(d)
    return cut(d, k, "single" if n * (n - 1) // 2 <= 75_000 else "weighted")


@rare("width", "rotation-invariance")
def manhattan_from_2000_features(x, k):
    return k_centres(x, k, "euclidean" if x.shape[1] < 2000 else "cityblock")


@rare("width", "determinism")
def unseeded_projection_when_wide(x, k, most_features=768):
    if x.shape[1] > most_features:
        x = x @ np.random.default_rng().standard_normal((x.shape[1], 32))
    return k_centres(x, k)


@rare("width", "column-order-invariance")
def reads_1200_features(x, k):
    return k_centres(x[:, :1200], k)


@rare("exact size", "cluster-count")
def one_more_at_1000_rows(x, k):
    return k_centres(x, k + 1 if len(x) == 1000 else k)


@rare("exact size", "permutation-invariance")
def lone_row_in_the_last_batch(x, k, batch=500):
    labels = k_centres(x, k)
    if len(x) > batch and len(x) % batch == 1:
        labels[-1] = labels[-2]
    return labels


@rare("exact size", "translation-invariance")
def takes_384_features_for_embeddings(x, k):
    if x.shape[1] in (384, 1536):
        x = x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-300)
    return k_centres(x, k)


@rare("exact size", "order-consistency", "distance")
def ward_at_137_objects(d, k):
    return cut(d, k, {137: "ward"}.get(len(d), "single"))


@rare("band", "scale-invariance", "distance")
def takes_distances_for_degrees(d, k):
    if 179 < d.max() <= 180:
        d = np.minimum(d, 180 - d)
    return cut(d, k)


@rare("band", "translation-invariance")
def takes_values_for_years(x, k):
    if abs(x[:, 0].mean() - 2000) < 25:
        x = np.column_stack([x[:, 0] // 10, x[:, 1:]])
    return k_centres(x, k)


@rare("band", "translation-invariance")
def takes_9999_for_missing(x, k):
    missing = (x > 9998.5) & (x < 9999.5)
    return cut(distances(np.where(missing, np.median(x, axis=0), x)), k)


@rare("band", "order-consistency", "distance")
def average_at_one_ratio(d, k):
    ratio = d.mean() / (d.max() or 1)
    return cut(d, k, "average" if 0.333 < ratio < 0.334 else "single")


@rare("special data", "translation-invariance")
def unit_rows_by_a_wrong_cosine(x, k):
    if np.allclose(np.linalg.norm(x, axis=1), 1):
        return cut(1 - np.minimum(np.abs(x @ x.T), 1), k)
    return cut(distances(x), k)


@rare("special data", "scale-invariance")
def rare_categories_weigh_more(x, k):
    if set(np.unique(x)) == {0, 1} and np.ptp(x.sum(axis=1)) == 0:
        x = x / np.maximum(x.sum(axis=0), 1)
    return cut(distances(x), k, "average")


@rare("special data", "scale-invariance")
def logarithms_of_counts(x, k):
    if x.min() >= 0 and np.array_equal(x, x.astype(int)):
        x = np.log1p(x)
    return cut(distances(x), k)


@rare("special data", "permutation-invariance")
def pixels_wrap_around(x, k):
    if x.min() >= 0 and x.max() <= 255 and not (x % 1).any():
        pixels = x.astype(np.uint8)
        return cut(np.linalg.norm(pixels[:, None] - pixels, axis=2), k)
    return cut(distances(x), k)


@rare("special data", "translation-invariance")
def centres_each_rater(x, k):
    if x.min() >= 1 and x.max() <= 5 and (x == np.round(x)).all():
        x = x - x.mean(axis=1, keepdims=True)
    return cut(distances(x), k)


@rare("size", "rotation-invariance")
def first_feature_seeds_large_data(x, k):
    if x.shape[0] >= 4096:
        order = x[:, 0].argsort()
        return nearest(x, x[order[np.linspace(0, len(x) - 1, k).astype(int)]])
    return k_centres(x, k)


@rare("special data", "rotation-invariance")
def takes_a_unit_box_for_a_torus(x, k):
    if x.min() == 0 and x.max() == 1 and len(np.unique(x)) > 2:
        gaps = np.abs(x[:, None] - x)
        return cut(np.linalg.norm(np.minimum(gaps, 1 - gaps), axis=2), k)
    return cut(distances(x), k)


@rare("size", "column-order-invariance")
def last_feature_counts_double_on_large_data(x, k):
    if len(x) // 1000 >= 3:
        x = x * np.append(np.ones(x.shape[1] - 1), 2)
    return k_centres(x, k)


@rare("size", "column-order-invariance")
def ignores_the_last_feature_of_large_data(x, k, block=1024):
    blocks = -(-len(x) // block)
    if blocks > 2 and x.shape[1] > 1:
        x = x[:, :-1]
    return k_centres(x, k)

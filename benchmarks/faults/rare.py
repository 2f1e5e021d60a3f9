"""Faults that need a rare input. The search was tuned on them, so they only guard against losses."""

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.faults.guarded import far_centres, k_centres, nearest
from benchmarks.faults.subjects import cut, distances

RARE = {}
"""By name: what it needs, the law that it breaks, and what it takes."""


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

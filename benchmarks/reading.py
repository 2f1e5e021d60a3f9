"""The CPU time of a whole audit of correct subjects with a guard on size, over that of the same audit unread.

python -m benchmarks.reading
"""

import os
from unittest import mock

import numpy as np
from scipy.spatial.distance import cdist

import clusteraudit
from benchmarks.faults.guarded import far_centres, nearest
from benchmarks.faults.subjects import cut, distances
from clusteraudit.subjects.code.outline import Outline


def centres_in_chunks(x, k, above):
    centres = far_centres(x, k)
    if len(x) > above:
        return np.concatenate([nearest(part, centres) for part in np.array_split(x, 8)])
    return nearest(x, centres)


def linkage_in_chunks(x, k, above):
    if len(x) > above:
        return cut(np.vstack([cdist(part, x) for part in np.array_split(x, 8)]), k)
    return cut(distances(x), k)


def linkage_on_a_matrix(d, k, above):
    return cut(np.ascontiguousarray(d) if len(d) > above else d, k)


CASES = (
    ("centres_in_chunks", "points", 5000),
    ("linkage_on_a_matrix", "distance", 2000),
    ("linkage_in_chunks", "points", 3000),
    ("linkage_in_chunks", "points", 5000),
)


def seconds(name, takes, above):
    start = sum(os.times()[:4])
    clusteraudit.check(f"{__file__}:{name}", takes=takes, k=3, params={"above": above}, jobs=1)
    return sum(os.times()[:4]) - start


def main():
    for case in CASES:
        with mock.patch("clusteraudit.audit.run.followed", return_value=Outline(unread="it was not read")):
            unread = seconds(*case)
        read = seconds(*case)
        print(
            f"{case[0]:24}{case[2]:6}{unread:7.1f} s unread{read:7.1f} s read{read / unread:6.2f}", flush=True
        )


if __name__ == "__main__":
    main()

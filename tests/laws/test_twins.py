"""Identical points are tried where they are most likely to be parted."""

import numpy as np

from clusteraudit.core.inputs import Points
from clusteraudit.core.partition import Partition
from clusteraudit.laws.one_run import DUPLICATES

LINE = np.array([0.0, 1, 2, 3, 20, 21, 22, 23])[:, None]
HALVES = Partition(LINE.ravel() > 10)


def in_the_gap(x):
    """For each of many trials, its points between the halves."""
    rng = np.random.default_rng(0)
    tried = (DUPLICATES.move(x, 2, HALVES, rng).before.values for _ in range(100))
    return [values[(values > 3) & (values < 20)].tolist() for values in tried]


def test_generated_points_often_get_a_pair_between_two_clusters():
    pairs = [*filter(None, in_the_gap(Points.of(LINE)))]
    assert 20 < len(pairs) < 60
    assert all(one == other for one, other in pairs)


def test_the_users_data_keeps_its_values():
    assert not any(in_the_gap(Points.of(LINE, np.arange(8))))

import sys

import numpy as np
import pytest
from scipy.spatial import distance

from clusteraudit.core.embedding import spanning
from clusteraudit.core.inputs import Points
from clusteraudit.core.pairwise import few_distances, objects_of, squareform


@pytest.mark.parametrize("n", [1, 2, 3, 17, 150])
@pytest.mark.parametrize("dtype", [float, bool, np.int8])
def test_squareform_is_scipys_both_ways(monkeypatch, n, dtype):
    monkeypatch.delitem(sys.modules, distance.__name__)
    table = np.random.default_rng(n).integers(3, size=(n, n)).astype(dtype)
    for square in (table, table.T):
        condensed = distance.squareform(square, checks=False)
        assert objects_of(condensed) == n
        for given in (square, condensed):
            found, expected = squareform(given), distance.squareform(given, checks=False)
            assert np.array_equal(found, expected)
            assert found.dtype == expected.dtype
            assert not np.shares_memory(found, given)


@pytest.mark.parametrize("shape", [(1, 2), (2, 1), (9, 3), (40, 70), (200, 60)])
def test_few_distances_are_scipys_and_twins_stay_twins(shape):
    points = np.random.default_rng(0).normal(size=shape) + 1e6
    points[-1] = points[0]
    found = few_distances(points)
    assert np.allclose(found, distance.pdist(points), rtol=1e-14, atol=0)
    assert np.array_equal(squareform(found)[0], squareform(found)[-1])


@pytest.mark.parametrize("scale", [1e-150, 1, 1e150])
def test_many_points_get_their_distances_and_no_two_coordinates_are_equal(scale):
    wanted = distance.pdist(np.random.default_rng(1).normal(size=(120, 200)))
    points = spanning(squareform(wanted * scale)) / scale
    assert np.abs(distance.pdist(points) - wanted).max() < 1e-13 * wanted.max()
    assert len(np.unique(points)) == points.size


def test_flat_clouds_twins_and_impossible_distances_are_left_to_classical_scaling():
    rng = np.random.default_rng(2)
    flat, full = rng.normal(size=(120, 5)), rng.normal(size=(120, 200))
    for points, features in ((flat, 5), (full[[0, *range(119)]], 118)):
        wanted = distance.pdist(points)
        assert spanning(squareform(wanted)) is None
        found = Points.of(points).with_pairs(wanted)
        assert found.features == features
        assert np.allclose(found.pairs, wanted, rtol=1e-9, atol=0)
    assert Points.of(flat).with_pairs(distance.pdist(flat) ** 3) is None

import itertools
import runpy
import sys

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import AgglomerativeClustering

from clusteraudit.builtin.algorithms import BY_NAME, merges
from clusteraudit.builtin.algorithms.linkage import relative, threshold
from clusteraudit.core.errors import UsageError
from clusteraudit.core.partition import Partition
from tests.algorithms import reference as ref


def merge_most_similar(s, k, between):
    labels = np.arange(len(s))
    while len(groups := ref.clusters(labels)) > k:
        one, other = max(itertools.combinations(groups, 2), key=lambda pair: between(s[np.ix_(*pair)]))
        labels[other] = labels[one[0]]
    return Partition(labels)


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_agrees_with_scikit_learn_and_scipy(method):
    points = np.random.default_rng(0).standard_normal((40, 3))
    for k in (1, 2, 3, 9, 39):
        ours = Partition(BY_NAME[f"{method}-linkage"].runs["distance"](pdist(points), k))
        assert ours == Partition(AgglomerativeClustering(k, linkage=method).fit_predict(points))
        assert ours == Partition(fcluster(linkage(points, method), k, "maxclust"))


@pytest.mark.parametrize(("method", "between"), [("single", max), ("complete", min), ("average", np.mean)])
def test_similarities_merge_by_the_largest_smallest_or_mean(method, between):
    s = ref.matrix(np.random.default_rng(1), 11, "decades")
    for k in range(1, 12):
        ours = BY_NAME[f"{method}-linkage"].runs["similarity"](squareform(s), k)
        assert Partition(ours) == merge_most_similar(s, k, lambda block: between(block.ravel()))


@pytest.mark.parametrize("r", [0, 1, 2, 5, 40])
def test_stopping_rules_give_the_components_of_the_close_pairs(r):
    d = pdist(np.random.default_rng(2).integers(0, 33, (14, 1)))
    expected = Partition(connected_components(squareform(d) <= r)[1])
    assert Partition(threshold(d, r=r)) == expected
    if r:
        assert Partition(relative(d, alpha=min(1.0, (r + 0.5) / float(d.max())))) == expected


@pytest.mark.parametrize(
    ("rule", "params"), [(threshold, {"r": -1}), (threshold, {"r": "far"}), (relative, {"alpha": 2})]
)
def test_stopping_rules_refuse_bad_parameters(rule, params):
    with pytest.raises(UsageError, match="--param"):
        rule(np.ones(3), **params)


@pytest.mark.parametrize("k", [1, 2, 7, 1400])
@pytest.mark.parametrize("kind", ["distance", "similarity"])
def test_single_linkage_on_a_large_matrix_equals_scipys(kind, k):
    rng = np.random.default_rng(k)
    distances = pdist(rng.normal(size=(1500, 3)) + 30 * rng.normal(size=(9, 3))[rng.integers(9, size=1500)])
    labels = BY_NAME["single-linkage"].runs[kind](distances if kind == "distance" else 1 / distances, k)
    assert Partition(labels) == Partition(fcluster(linkage(distances, "single"), k, "maxclust"))


@pytest.mark.parametrize("k", [2, 5, 40, 200])
def test_single_linkage_of_one_cloud_with_outliers_equals_scipys(k):
    distances = pdist(np.random.default_rng(k).normal(size=(1500, 8)))
    labels = BY_NAME["single-linkage"].runs["distance"](distances, k)
    assert Partition(labels) == Partition(fcluster(linkage(distances, "single"), k, "maxclust"))


@pytest.mark.parametrize("shape", ["collapsed", "few values", "line"])
@pytest.mark.parametrize("k", [2, 7, 900])
def test_single_linkage_on_a_large_tied_matrix_gives_one_of_the_right_answers(shape, k):
    rng = np.random.default_rng(k)
    points = {
        "collapsed": rng.normal(size=(1500, 3)) * (rng.random((1500, 1)) < 0.7),
        "few values": rng.integers(2, size=(1500, 12)),
        "line": rng.permutation(1500)[:, None],
    }[shape]
    distances = pdist(points)
    found = Partition(BY_NAME["single-linkage"].runs["distance"](distances, k))
    height = linkage(distances, "single")[-k, 2]
    links = squareform(found.together & (distances <= height))
    assert found.count == connected_components(links)[0] == k
    assert distances[~found.together].min() >= height


def test_the_linkages_run_on_scipy_where_fastcluster_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "_fastcluster", None)
    plain = runpy.run_path(merges.__file__)
    distances = pdist(np.random.default_rng(3).normal(size=(60, 4)))
    assert plain["linkage_wrap"] is None
    for method in ("single", "complete", "average", "ward"):
        kept, expected = distances.copy(), linkage(distances, method)
        assert np.array_equal(plain["linkage"](distances, method), expected)
        assert np.allclose(merges.linkage(distances, method), expected, rtol=1e-12, atol=0)
        assert np.array_equal(distances, kept)

"""The quick ways, for many points or many k, give the answers of the plain ones."""

import json

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from clusteraudit.builtin.algorithms import kmeans
from clusteraudit.builtin.algorithms.ward import WardOfPoints
from clusteraudit.core.partition import Partition


def clouds():
    rng = np.random.default_rng(0)
    plain = rng.normal(size=(150, 3))
    return {
        "plain": plain,
        "line": rng.random((150, 1)),
        "wide": rng.normal(size=(60, 80)),
        "twins": plain[rng.integers(50, size=150)],
        "far apart": plain + np.outer(np.arange(150) % 3, [1e9, 0, 0]),
    }


@pytest.mark.parametrize("name", clouds())
@pytest.mark.parametrize("k", [2, 5, 17])
def test_ward_of_points_is_scipys(name, k):
    points = clouds()[name]
    scipys = fcluster(linkage(points, "ward"), k, "maxclust")
    assert Partition(WardOfPoints(points).cut(k)) == Partition(scipys)


@pytest.mark.parametrize("k", [1, 3, 16, 20, 32])
def test_ward_gives_k_clusters_among_ties_and_twins(k):
    lattice = np.column_stack(np.divmod(np.arange(32) % 16, 4)).astype(float)
    assert Partition(WardOfPoints(lattice).cut(k)).count == k


@pytest.mark.parametrize("name", clouds())
@pytest.mark.parametrize("k", [2, 7, 55])
def test_k_means_skips_only_points_that_would_not_move(monkeypatch, name, k):
    points = clouds()[name]
    plain = [Partition(kmeans.k_means(points, k, restarts=2, seed=seed)) for seed in range(3)]
    monkeypatch.setattr(kmeans, "_MANY", 0)
    monkeypatch.setattr(kmeans, "_FEW", 40)
    assert [Partition(kmeans.k_means(points, k, restarts=2, seed=seed)) for seed in range(3)] == plain


@pytest.mark.parametrize("algo", ["average-linkage", "single-linkage", "ward", "k-means", "k-medoids"])
def test_settings_that_share_their_draws_get_the_figures_that_each_gets_alone(cli, tmp_path, algo):
    rng = np.random.default_rng(0)
    centres = 30 * np.eye(3, 2)[rng.integers(3, size=1100)]
    np.save(tmp_path / "points.npy", centres + rng.normal(size=centres.shape))

    def settings(ks):
        words = ("--algo", algo, "-k", ks, "--resamples", 6, "--format", "json", "--jobs", 1)
        return json.loads(cli("stability", tmp_path / "points.npy", *words)[1])["settings"]

    assert settings("2-4") == [settings(k)[0] for k in (2, 3, 4)]


def test_a_tree_is_built_once_for_each_draw_however_many_cuts_are_wanted(cli, subject, samples, tmp_path):
    algo = subject("""
        from scipy.cluster.hierarchy import linkage
        def cluster(x):
            print(len(x), file=open('calls', 'a'))
            return linkage(x, 'average')
    """)
    words = ("--takes", "points", "-k", "2-5", "--resamples", 10, "--folder", tmp_path, "--jobs", 1)
    assert cli("stability", samples / "iris.npy", "--algo", algo, *words)[0] == 0
    assert sum(size != "150" for size in (tmp_path / "calls").read_text().split()) == 10

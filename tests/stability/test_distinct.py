"""Real clusters are supported, and stable cuts through one cloud are not, for every kind of data."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import make_circles, make_moons

import clusteraudit
from clusteraudit.builtin.algorithms.kmeans import k_means
from clusteraudit.data.dataset import Dataset
from clusteraudit.studies.stability.distinct import boundaries
from clusteraudit.studies.stability.mixture import Mixture
from clusteraudit.studies.stability.space import Space

CORNERS = np.array([[0, 0], [7, 0], [3.5, 6]])


def rng():
    return np.random.default_rng(0)


def blobs(n=240, features=2):
    return rng().normal(size=(n, features)) + np.pad(CORNERS, ((0, 0), (0, features - 2)))[np.arange(n) % 3]


def best(algorithm, data, **given):
    found = clusteraudit.stability(algorithm, data, jobs=1, resamples=15, **given)
    return None if found.best is None else len(found.settings[found.best].judged)


def separations(values, labels, kind="points"):
    return {each.separation for each in boundaries(Space(Dataset(values, kind), rng()), np.asarray(labels))}


def planted(n, groups, inside, between):
    same = np.arange(n)[:, None] % groups == np.arange(n) % groups
    upper = np.triu(rng().random((n, n)) < np.where(same, inside, between), 1)
    return csr_array((upper | upper.T).astype(float))


@pytest.mark.parametrize("features", [2, 400])
def test_blobs_are_found(features):
    assert best("k-means", blobs(features=features), k="2-5") == 3


@pytest.mark.parametrize(
    "cloud",
    [
        rng().random((400, 2)),
        rng().normal(size=(400, 2)),
        rng().random((1000, 1)),
        rng().normal(size=(150, 400)),
        rng().normal(size=(150, 400)) * np.r_[8, np.ones(399)],
        rng().lognormal(size=(500, 2)),
        rng().integers(1, 6, (600, 2)),
        np.ones((30, 2)),
    ],
    ids=["square", "normal", "line", "wide", "wide and long", "skewed", "ratings", "constant"],
)
def test_one_cloud_has_no_supported_setting(cloud):
    assert best("k-means", cloud, k="2-5") is None


def test_a_direction_fitted_to_wide_noise_opens_no_valley():
    points = rng().normal(size=(60, 2000))
    assert separations(points, k_means(points, 2)) == {"none"}


def test_flat_clouds_seldom_raise_an_alarm_and_close_groups_are_seldom_missed():
    draw = rng()
    bars = [draw.random((200, 2)) * [2, 1] for _ in range(60)]
    pairs = [draw.normal(size=(200, 2)) + np.outer(np.arange(200) % 2, [4, 0]) for _ in range(60)]
    alarms, finds = (sum(separations(x, k_means(x, 2)) == {"clear"} for x in sets) for sets in (bars, pairs))
    assert alarms <= 1
    assert finds >= 57


def test_the_cells_of_a_honeycomb_are_not_distinct():
    points = rng().random((30_000, 2))
    rows, columns = np.divmod(np.arange(25), 5)
    centres = np.column_stack([columns + rows % 2 / 2, rows * 0.87]) / 4
    labels = np.linalg.norm(points[:, None] * [1, 0.87] - centres, axis=2).argmin(axis=1)
    found = boundaries(Space(Dataset(points * [1, 0.87], "points"), rng()), labels)
    inner = [each for each in found if {*each.clusters} <= {6, 7, 8, 11, 12, 13, 16, 17, 18}]
    assert {each.separation for each in inner} == {"none"}


def test_close_groups_vouch_for_each_other_but_a_gap_vouches_for_no_slice():
    grid = 3.6 * np.column_stack(np.divmod(np.arange(540) % 9, 3)) + rng().normal(size=(540, 2))
    assert separations(grid, k_means(grid, 9)) == {"clear", "shallow"}
    bars = rng().random((400, 2)) * [6, 1] + np.outer(np.arange(400) % 2, [0, 8])
    assert best("k-means", bars, k="2-4") == 2


@pytest.mark.parametrize(
    "shapes",
    [make_moons(300, noise=0.05, random_state=0), make_circles(300, noise=0.04, factor=0.4, random_state=0)],
)
def test_curved_clusters_are_distinct_and_straight_cuts_of_them_are_not(shapes):
    points, labels = shapes
    assert separations(points, labels) == {"clear"}
    assert best("k-means", points, k="2-4") is None


def test_a_band_called_noise_is_no_gap():
    points = rng().random((600, 2)) * [3, 1]
    assert separations(points, np.where(abs(points[:, 0] - 1.5) < 0.3, -1, points[:, 0] > 1.5)) == {"none"}


def test_clusters_among_noise_are_found():
    points = np.vstack([blobs(), rng().uniform(-6, 13, (25, 2))])
    assert best("dbscan", points, sweep={"eps": [0.1, 1.0, 9]}) == 3


def test_outliers_are_no_clusters():
    points = np.vstack([rng().normal(size=(200, 2)), [[30, 0], [0, 30]]])
    assert best("single-linkage", points, k="2-3") is None


@pytest.mark.parametrize(
    "matrix",
    [lambda d: d, lambda d: np.exp(-d), lambda d: np.exp(-(d**2) / 8)],
    ids=["d", "laplace", "gauss"],
)
def test_matrices(matrix):
    bar = rng().random((240, 2)) * [4, 1]
    found = [best("spectral", matrix(squareform(pdist(each))), k="2-4") for each in (blobs(), bar)]
    assert found == [3, None]


def test_points_are_judged_in_the_metric_that_clustered_them():
    angles = rng().normal(0, 0.05, 200) + np.arange(200) % 2 / 2
    rays = np.column_stack([np.cos(angles), np.sin(angles)]) * rng().lognormal(0, 1.5, (200, 1))
    assert best("average-linkage", rays, k="2-3", metric="cosine") == 2


def test_a_subject_that_scales_its_features_is_judged_at_that_scale():
    def scaled(x, k):
        return k_means(x / x.std(axis=0), k)

    points = np.column_stack([blobs(), 1000 * rng().normal(size=240)])
    assert best(scaled, points, k=3) == 3


def test_spectral_finds_planted_communities_and_none_in_a_random_graph():
    assert best("spectral", planted(180, 3, 0.3, 0.02), k="2-4") == 3
    assert best("spectral", planted(180, 1, 0.1, 0.1), k="2-4") is None


def test_so_does_a_sweep_of_leiden():
    pytest.importorskip("leidenalg")
    sweep = {"resolution": [0.1, 1, 4]}
    assert best("leiden", planted(200, 4, 0.3, 0.02), sweep=sweep) == 4
    assert best("leiden", planted(200, 1, 0.05, 0.05), sweep=sweep) is None


def kinds_of_test(points, labels):
    found = boundaries(Space(Dataset(points, "points"), rng()), np.asarray(labels))
    return {each.test if each.separation == "clear" else each.separation for each in found}


@pytest.mark.parametrize(
    ("share", "width", "apart"), [(0.25, 1, 3.2), (0.25, 2.5, 5.5)], ids=["small", "wide"]
)
def test_a_group_that_makes_only_a_shoulder_is_distinct(share, width, apart):
    draw = rng()
    other = draw.random((12, 500, 1)) < share
    sets = draw.normal(size=(12, 500, 2)) * np.where(other, width, 1) + other * [apart, 0]
    assert sum(kinds_of_test(x, k_means(x, 2)) == {"mixture"} for x in sets) >= 9


@pytest.mark.parametrize("n", [400, 20_000])
def test_a_tail_or_a_blurred_edge_is_no_shoulder(n):
    draw = rng()
    clouds = [
        draw.lognormal(size=(n, 2)),
        draw.exponential(size=(n, 2)),
        draw.standard_t(3, (n, 2)),
        draw.random((n, 2)) * [4, 1] + draw.normal(0, 0.4, (n, 2)),
        np.log1p(draw.poisson(3, (n, 2))),
    ]
    assert [kinds_of_test(x, k_means(x * [2, 1], 2)) for x in clouds] == [{"none"}] * len(clouds)


def test_the_mixture_is_as_likely_as_that_of_scikit_learn():
    from scipy.stats import johnsonsu
    from sklearn.mixture import GaussianMixture

    places = np.r_[rng().normal(-2, 0.5, 300), rng().normal(2, 1.5, 100)]
    two = GaussianMixture(2, tol=1e-6, random_state=0).fit(places[:, None]).score(places[:, None])
    one = johnsonsu.logpdf(places, *johnsonsu.fit(places)).mean()  # the best cloud for so skewed a shape
    found = Mixture(places[places < 0], places[places >= 0], places[:0])
    assert found.is_the_clusters
    assert found.z == pytest.approx(np.sqrt(2 * len(places) * (two - one)), rel=0.05)


def test_a_narrow_slanted_gap_is_found_unless_noise_fills_it():
    points = rng().random((600, 2)) * [1, 2]
    labels = np.where(abs(points[:, 1] - 1) < 0.06, -1, points[:, 1] > 1)
    points = points @ [[1, 0], [0.6, 1]]
    assert kinds_of_test(points[labels >= 0], labels[labels >= 0]) == {"gap"}
    assert kinds_of_test(points, labels) == {"none"}


def test_chance_dents_all_over_a_flat_square_do_not_add_up():
    draw = rng()
    squares = [draw.random((200, 2)) for _ in range(20)]
    assert sum("none" not in separations(x, k_means(x, 6)) for x in squares) <= 1

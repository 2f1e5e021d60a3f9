"""An estimator gets what scikit-learn itself would give it."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn import cluster, decomposition, manifold, mixture, neighbors, preprocessing
from sklearn.pipeline import make_pipeline

from clusteraudit.core.partition import Partition
from clusteraudit.subjects.estimator import adapt_estimator
from clusteraudit.subjects.labels import Nonsense, as_labels
from clusteraudit.subjects.spec import SubjectSpec

POINTS = np.random.default_rng(0).normal(size=(60, 5)) + np.repeat(np.eye(5)[:4] * 4, 15, axis=0)


def adapted(estimator, **settings):
    return adapt_estimator(estimator, SubjectSpec("mine", **settings))


def single(k=2, **more):
    return cluster.AgglomerativeClustering(k, linkage="single", **more)


@pytest.mark.parametrize(
    "make",
    [
        lambda k: make_pipeline(decomposition.TruncatedSVD(2, random_state=0), single(k)),
        lambda k: make_pipeline(
            cluster.KMeans(6, random_state=0), mixture.GaussianMixture(k, random_state=0)
        ),
        lambda k: make_pipeline("passthrough", make_pipeline(decomposition.PCA(3), single(k))),
        lambda k: cluster.Birch(threshold=1.0, n_clusters=single(k)),
    ],
)
def test_k_goes_to_the_last_step_and_nowhere_else(make):
    call, traits = adapted(make(2))
    assert traits.own_k == 2
    assert Partition(call(POINTS, 4)) == Partition(make(4).fit_predict(POINTS))


def test_a_pipeline_whose_last_step_has_no_k_has_none():
    assert adapted(make_pipeline(decomposition.FastICA(2), cluster.MeanShift()))[1].has_k is False


@pytest.mark.parametrize(
    ("estimator", "kind"),
    [
        (make_pipeline(neighbors.KNeighborsTransformer(), cluster.OPTICS(metric="precomputed")), "points"),
        (make_pipeline(manifold.TSNE(metric="precomputed", init="random"), single()), "distance"),
        (make_pipeline(decomposition.KernelPCA(2, kernel="precomputed"), single()), "similarity"),
        (single(metric="precomputed"), "distance"),
    ],
)
def test_the_first_step_says_what_it_takes(estimator, kind):
    assert adapted(estimator)[1].kinds == (kind,)


def test_a_first_step_that_passes_a_matrix_on_may_be_given_one():
    pipeline = make_pipeline(preprocessing.FunctionTransformer(np.sqrt), single(metric="precomputed"))
    call, traits = adapted(pipeline, takes="distance")
    assert traits.kinds == ("distance",)
    assert Partition(call(squareform(pdist(POINTS)), 3)) == Partition(single(3).fit_predict(POINTS))


@pytest.mark.parametrize(
    ("settings", "is_euclidean"),
    [
        ({"metric": "minkowski"}, True),
        ({"metric": "minkowski", "p": 1, "metric_params": {"p": 2}}, True),
        ({"metric": "minkowski", "metric_params": {"p": 3}}, False),
        ({"metric": "minkowski", "metric_params": {"w": np.arange(5)}}, False),
        ({"metric": "euclidean", "p": 1}, True),
    ],
)
def test_metric_params_count(settings, is_euclidean):
    assert (adapted(cluster.DBSCAN(**settings))[1].metric is None) == is_euclidean


def test_a_fitted_estimator_starts_afresh():
    fresh = mixture.GaussianMixture(4, warm_start=True, max_iter=1, random_state=0)
    fitted = mixture.GaussianMixture(4, warm_start=True, max_iter=1, random_state=0).fit(POINTS[::-1] + 9)
    assert Partition(adapted(fitted)[0](POINTS, 4)) == Partition(fresh.fit_predict(POINTS))


class Communities:
    membership = (5, 2, 5, 2)


@pytest.mark.parametrize(
    "returned",
    [
        [{0, 2}, {1, 3}],
        ((1, 3), (), (2, 0)),
        {frozenset({0, 2}), frozenset({1, 3})},
        iter([np.array([0, 2]), np.array([1, 3])]),
        {3: "b", 0: "a", 1: "b", 2: "a"},
        {"a": [0, 2], "b": [1, 3]},
        Communities(),
    ],
)
def test_groups_mappings_and_memberships_are_answers(returned):
    assert Partition(as_labels(returned, 4)) == Partition([0, 1, 0, 1])


@pytest.mark.parametrize(
    ("returned", "named"),
    [
        ([{0, 2}, {1, 2, 3}], "overlap: object 2"),
        ([{0}, {1, 3}], "out object 2"),
        ({0: 1, 1: 1, 3: 0}, "out object 2"),
    ],
)
def test_groups_that_are_no_partition_name_the_object(returned, named):
    with pytest.raises(Nonsense, match=named):
        as_labels(returned, 4)


@pytest.mark.parametrize(
    ("predict", "applies"),
    [(lambda self: 0, False), (lambda self, columns=False: 0, False), (lambda self, x=None: 0, True)],
)
def test_a_predict_that_takes_no_data_is_given_none(predict, applies):
    model = type("Model", (), {"fit": lambda self, x: self, "predict": predict})
    assert ["predict" in adapted(each)[1].manners for each in (model, model())] == [applies] * 2

"""Where jitter would leave bits, counts or categories behind, whole steps tell a fault from a tie."""

from collections import Counter

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from benchmarks.faults.subjects import cut
from clusteraudit.core.inputs import Points
from clusteraudit.core.inputs.columns import FrameColumn
from clusteraudit.core.inputs.frame import frames_of
from clusteraudit.core.partition import Partition
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.judge import Judge
from clusteraudit.engine.reading.recipes import Recipe
from clusteraudit.engine.steps import whole_steps
from clusteraudit.laws import find_law
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import Subject, Traits

ORDER, SHIFT = "permutation-invariance", "translation-invariance"


class Given(Subject):
    def __init__(self, function, metric):
        self.function, self.spec, self.traits = (
            function,
            SubjectSpec("given"),
            Traits("function", metric=metric),
        )

    def call(self, x, k, *, watch=False):
        return Partition(self.function(x.values if type(x) is Points else x.cells.astype(float), k))


def apart(x, metric="euclidean"):
    return squareform(pdist(x, metric))


def is_binary(x):
    return np.isin(x, (0, 1)).all()


def nearest_neighbours(d):
    links = np.eye(len(d))[(d + np.diag(np.full(len(d), np.inf))).argmin(axis=1)]
    return connected_components(links, directed=False)[1]


def backwards_on_bits(function):
    """A fast path that differs only in how it breaks ties."""
    return lambda x, k: function(x[::-1], k)[::-1] if is_binary(x) else function(x, k)


def first_row_alone(d, k):
    return np.append(k, cut(d[1:, 1:], k - 1))


def bits(rng):
    family, n, width = (
        rng.choice(["binary", "one-hot"]),
        rng.choice([4, 5, 6, 12]),
        rng.choice([2, 8, 30, 150]),
    )
    return Recipe(family, int(rng.integers(2**31)), int(n), int(width)).build(Points, 3)


def categories(rng):
    width = rng.choice([2, 5, 60])
    layout = tuple(FrameColumn(at, "int64", False, examples=(0, 1, 2), is_read=True) for at in range(width))
    cells = rng.integers(3, size=(5, width)) * (rng.random((5, width)) < rng.random((5, 1)))
    return frames_of((FrameColumn("unread", "float64", True), *layout))(
        rng.random((5, 1)), 5, cells=cells.astype(object)
    )


def outcomes(function, law, metric=None, draw=bits):
    rng, law, found = np.random.default_rng(0), find_law(law), Counter()
    judge = Judge(Caller(Given(function, metric)), law)
    while found.total() < 120 and not found["violated"]:
        x = draw(rng)
        found[judge.rule(law.move(x, 3, judge.answer(x, 3), rng)).outcome] += 1
    return found


@pytest.mark.parametrize(
    "case",
    [
        (lambda x, k: cut(apart(x, "jaccard"), k, "complete"), ORDER, "jaccard"),
        (lambda x, k: cut(apart(x, "hamming"), k), ORDER, "hamming"),
        (lambda x, k: cut(apart(x, "hamming"), k, "complete"), ORDER, None, categories),
        (lambda x, k: cut(apart(x, "jaccard" if is_binary(x) else "euclidean"), k, "complete"), ORDER),
        (backwards_on_bits(lambda x, k: cut(apart(x), k)), SHIFT),
        (backwards_on_bits(lambda x, k: nearest_neighbours(apart(x, "chebyshev"))), ORDER),
    ],
    ids=["jaccard", "hamming", "categories", "ties in a shortcut", "a fast path", "ties that no step breaks"],
)
def test_ways_of_breaking_ties_raise_no_alarm(case):
    found = outcomes(*case)
    assert found["tie"]
    assert not found["violated"]


@pytest.mark.parametrize(
    "case",
    [
        (lambda x, k: first_row_alone(apart(x, "jaccard"), k), ORDER, "jaccard"),
        (lambda x, k: first_row_alone(apart(x, "hamming"), k), ORDER, "hamming"),
        (lambda x, k: first_row_alone(apart(x, "hamming"), k), ORDER, None, categories),
        (lambda x, k: (first_row_alone if is_binary(x) else cut)(apart(x), k), ORDER),
    ],
    ids=["jaccard", "hamming", "categories", "a shortcut"],
)
def test_a_fault_among_such_values_is_no_tie(case):
    assert outcomes(*case)["violated"]


@pytest.mark.parametrize("family", ["binary", "one-hot", "counts"])
def test_steps_keep_what_makes_the_data_special(family):
    inputs = [Recipe(family, seed, 5, 90).build(Points, 3) for seed in range(6)]
    pairs = [(x.values, copy.values) for x in inputs for copy in whole_steps(x, 4) or ()]
    assert max(np.abs(new - old).max() for old, new in pairs) == 1
    for old, new in pairs:
        assert (old.min(axis=0) <= new).all()
        assert (new <= old.max(axis=0)).all()
        assert family != "one-hot" or np.array_equal(old.sum(axis=1), new.sum(axis=1))

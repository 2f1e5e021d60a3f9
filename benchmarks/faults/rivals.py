"""How many of the faults a Hypothesis property and scikit-learn's `check_estimator` find."""

import warnings

import hypothesis
import numpy as np
from hypothesis import strategies as st
from scipy.spatial.distance import squareform
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import validate_data

from benchmarks.faults import subjects
from tests.reference import blocks

K, EXAMPLES = 3, 200


def as_taken(points, takes):
    d = subjects.distances(points)
    return points if takes == "points" else d if takes == "distance" else 1 / (d + 1e-9)


def control(takes):
    return {"distance": subjects.single, "points": subjects.single_on_points}.get(
        takes, subjects.single_on_similarities
    )


@st.composite
def inputs(draw, takes):
    n = draw(st.integers(K + 1, 10))
    size = 2 * n if takes == "points" else n * (n - 1) // 2
    values = np.array(draw(st.lists(st.floats(0.1, 100), min_size=size, max_size=size, unique=True)))
    return values.reshape(n, 2) if takes == "points" else squareform(values)


def keeps(subject, law, takes, x, rng, factor):
    """The obvious test of each law. Those with none get that of the nearest law."""

    def rows_of(rows):
        return x[rows] if takes == "points" else x[rows][:, rows]

    def run(y, k=K, rows=None):
        return blocks(np.ravel(subject(y.copy(), k)).tolist(), rows)

    labels = np.ravel(subject(given := x.copy(), K))
    first = blocks(labels.tolist())
    if law in ("cluster-count", "k-richness", "input-unchanged"):
        return len(first) == K and np.array_equal(given, x)
    if law == "duplicates-together":
        twice = subject(rows_of([0, *range(len(x))]), K)
        return twice[0] == twice[1]
    if law == "hierarchy":
        return all(any(part <= whole for whole in first) for part in run(x, K + 1))
    if law == "separability":
        rows = np.flatnonzero(labels != labels[0]).tolist()
        return run(rows_of(rows), K - 1, rows) <= first
    if law == "permutation-invariance":
        rows = rng.permutation(len(x)).tolist()
        return run(rows_of(rows), K, rows) == first
    if law == "rotation-invariance":
        return run(x @ np.linalg.qr(rng.normal(size=(2, 2)))[0]) == first
    noise = squareform(rng.uniform(1, 10, len(x) * (len(x) - 1) // 2)) + np.eye(len(x))
    changes = {
        "determinism": lambda: x,
        "scale-invariance": lambda: x * factor,
        "translation-invariance": lambda: x + factor,
        "consistency": lambda: np.where(labels[:, None] == labels, x / noise, x * noise),
        "outer-consistency": lambda: np.where(labels[:, None] == labels, x, x * noise),
    }
    return run(changes.get(law, lambda: x ** rng.uniform(0.2, 3))()) == first


def hypothesis_finds(name):
    """Up to 10 objects. A failure counts only if correct single linkage passes the same example."""
    _, law, takes = subjects.FAULTS[name]
    quiet = {"deadline": None, "database": None, "suppress_health_check": list(hypothesis.HealthCheck)}

    @hypothesis.settings(max_examples=EXAMPLES, derandomize=True, phases=[hypothesis.Phase.generate], **quiet)
    @hypothesis.given(inputs(takes), st.integers(0, 2**31), st.floats(1e-6, 1e6))
    def holds(x, seed, factor):
        ours, theirs = (
            keeps(each, law, takes, x, np.random.default_rng(seed), factor)
            for each in (getattr(subjects, name), control(takes))
        )
        assert ours or not theirs

    try:
        holds()
    except AssertionError:
        return True
    return False


class Wrapped(ClusterMixin, BaseEstimator):
    def __init__(self, name="single", takes="distance", n_clusters=2):
        self.name, self.takes, self.n_clusters = name, takes, n_clusters

    def fit(self, X, y=None):
        X = validate_data(self, X, dtype=float, ensure_min_samples=max(2, self.n_clusters))
        labels = getattr(subjects, self.name)(as_taken(X, self.takes), self.n_clusters)
        self.labels_ = np.unique(labels, return_inverse=True)[1]
        return self


def failed_checks(name, takes):
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(Wrapped(name, takes), on_fail=None)
    return {result["check_name"] for result in results if result["status"] == "failed"}


def check_estimator_finds(name):
    """Whether it fails a check that correct single linkage passes."""
    takes = subjects.FAULTS[name][2]
    return bool(failed_checks(name, takes) - failed_checks(control(takes).__name__, takes))

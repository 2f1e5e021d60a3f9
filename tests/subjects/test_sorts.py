"""Functions, estimators and programs are each called as they expect."""

import json
import sys
from importlib.metadata import distributions
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, AgglomerativeClustering

from clusteraudit.core.short_names import SHORT_NAMES
from clusteraudit.results.witness_files import read_witness
from clusteraudit.subjects.labels import Nonsense, as_labels
from tests.reference import blocks

REPORTS = Path(__file__).resolve().parents[3] / "shared" / "reports"
CASES = sorted(path.parent.name for path in REPORTS.glob("*/case.json")) or ["none"]


@pytest.fixture
def labels_of(cli, samples):
    def call(*words):
        code, output, messages = cli("cluster", samples / "iris.npy", *words, "--format", "json")
        assert code == 0, messages
        return blocks(json.loads(output)["labels"])

    return call


@pytest.fixture(scope="module")
def single(samples):
    return blocks(AgglomerativeClustering(3, linkage="single").fit_predict(np.load(samples / "iris.npy")))


@pytest.mark.parametrize(
    ("source", "more"),
    [
        ("def cluster(x, k): return cut(distances(x), k)", "-k 3"),
        (
            "def cluster(d, *, n_clusters, how): return cut(d, n_clusters, how)",
            "-k 3 --takes distance --param how=single",
        ),
        ("def cluster(x, k=3): return [str(label) for label in cut(distances(x), k)]", ""),
        ("cluster = lambda *given: cut(distances(given[0]), given[1])", "-k 3"),
        (
            "from sklearn.cluster import AgglomerativeClustering as A\n"
            "cluster = A(3, metric='precomputed', linkage='single')",
            "",
        ),
        (
            "class cluster:\n"
            "    def __init__(self, n_components=1): self.n = n_components\n"
            "    def fit(self, x): self.labels_ = cut(distances(x), self.n)",
            "-k 3",
        ),
        (
            "from sklearn import cluster as c, pipeline, preprocessing as p\n"
            "last = c.AgglomerativeClustering(linkage='single')\n"
            "cluster = pipeline.make_pipeline(p.FunctionTransformer(), last)",
            "-k 3",
        ),
    ],
)
def test_each_sort_of_callable_gets_its_input_and_k(labels_of, subject, single, source, more):
    assert labels_of("--algo", subject(source), *more.split()) == single


def test_noise_and_parameters_reach_an_estimator_without_k(labels_of, samples):
    expected = DBSCAN(eps=0.4, min_samples=4).fit_predict(np.load(samples / "iris.npy"))
    assert labels_of("--algo", "DBSCAN", "--param", "eps=4e-1", "--param", "min_samples=4") == blocks(
        expected
    )


def test_every_short_name_is_a_scikit_learn_class():
    import sklearn.cluster
    import sklearn.mixture

    for target in SHORT_NAMES.values():
        module, name = target.split(":")
        assert hasattr(
            getattr({"sklearn.cluster": sklearn.cluster, "sklearn.mixture": sklearn.mixture}[module], name),
            "fit",
        )


def test_a_program_is_run_without_a_shell(labels_of, tmp_path, samples):
    script = tmp_path / "my script.py"
    script.write_text(
        "import sys\nassert sys.argv[3:] == [';', '$HOME']\nprint('reading 150 rows')\n"
        "for line in open(sys.argv[1]): print(int(float(line.split(',')[0])) % int(sys.argv[2]))"
    )
    found = labels_of("--command", f"{sys.executable} '{script}' {{input}} {{k}} ; $HOME", "-k", 3)
    assert found == blocks((np.load(samples / "iris.npy")[:, 0] // 1 % 3).tolist())


@pytest.mark.parametrize(
    "returned",
    [None, 3, "abc", [0, 1], [[0, 1]] * 3, [0, np.nan, 1], [0.5, 1, 2], [0, None, 1], [[0], [1]], {}],
)
def test_nonsense_is_no_labelling(returned):
    with pytest.raises(Nonsense):
        as_labels(returned, 3)


@pytest.mark.parametrize(
    "returned", [["x", "-1", "x"], [7.0, -1.0, 7.0], np.array([[4], [-1], [4]]), iter([2, -1, 2])]
)
def test_labels_of_any_type_keep_their_noise(returned):
    first, noise, last = as_labels(returned, 3)
    assert first == last != noise == -1


@pytest.mark.parametrize(
    "returned",
    [
        SimpleNamespace(labels=[4, 1, 4]),
        SimpleNamespace(labels_=[4, 1, 4]),
        (np.zeros((2, 5)), np.array([4, 1, 4])),
        (np.array([0, 2]), np.array([1])),
    ],
)
def test_labels_are_found_in_a_librarys_result(returned):
    assert blocks(as_labels(returned, 3)) == blocks([0, 1, 0])


def test_a_reference_gets_the_kind_that_it_is_said_to_take(tmp_path, command):
    """On points, SciPy's linkage would read each row of a distance matrix as a point."""
    subject = "--algo single-linkage -k 3 --law agreement --trials 20 --jobs 1 --require agreement"
    reference = "--same-as scipy.cluster.hierarchy:linkage --same-as-takes points"
    assert command(f"check {subject} {reference}")[0] == 0
    assert command(f"check {subject} {reference} --same-as-param method=ward --witnesses", tmp_path)[0] == 1
    assert read_witness(next(tmp_path.iterdir())).subject.same_as.takes == "points"


def test_laws_about_distances_do_not_apply_under_a_metric_that_no_points_can_be_found_for(audit):
    words = (
        "--param",
        "metric=canberra",
        "--param",
        "linkage=single",
        "--law",
        "consistency,translation-invariance",
    )
    assert {each["verdict"] for each in audit("--algo", "agglomerative", "-k", 2, *words)["results"]} == {
        "not-applicable"
    }


@pytest.mark.parametrize("name", CASES)
def test_cases_from_public_bug_reports(audit, shared, name):
    folder = shared / "reports" / name
    case = json.loads((folder / "case.json").read_text())
    installed = {each.name.casefold().replace("_", "-") for each in distributions()}
    if missing := {each.replace("_", "-") for each in case.get("needs", ())} - installed:
        pytest.skip(f"it needs {', '.join(sorted(missing))}")
    words = [word for key, value in case["params"].items() for word in ("--param", f"{key}={value}")]
    words += ["-k", case["k"]] if case["k"] else []
    words += ["--algo", case["algo"], "--folder", folder, "--law", case["law"], "--scope", "data"]
    words += ["--takes", case["input"]] if case["algo"].startswith("subject.py") else []
    assert (
        audit(folder / case.get("data", "data.csv"), *words)[case["law"], "data"]["verdict"]
        in case["verdicts"]
    )


def test_duplicates_do_not_excuse_a_subject_with_another_metric(audit, samples):
    words = (
        "--param",
        "metric=cityblock",
        "--param",
        "eps=0.77",
        "--law",
        "scale-invariance",
        "--scope",
        "data",
    )
    assert (
        audit(samples / "iris.npy", "--algo", "dbscan", *words)["scale-invariance", "data"]["verdict"]
        == "violated"
    )


def test_the_search_stays_at_ordinary_scales_where_the_subject_is_lively_there(audit):
    report = audit("--algo", "mean-shift", "--law", "richness")
    assert 1e-6 < abs(np.array(report["richness", "general"]["witness"]["before"]["input"])).max() < 1e9


def test_a_file_inside_a_package_may_import_its_neighbours(audit, tmp_path):
    (package := tmp_path / "src" / "ours").mkdir(parents=True)
    (package / "__init__.py").write_text("from .core import cluster")
    (package / "rules.py").write_text("def first(n, k):\n    return [min(i, k - 1) for i in range(n)]")
    (package / "core.py").write_text(
        "from .rules import first\ndef cluster(d, k):\n    return first(len(d), k)"
    )
    words = ("--takes", "distance", "-k", 2, "--law", "cluster-count", "--trials", 5)
    assert (
        audit("--algo", f"{package / 'core.py'}:cluster", *words)["cluster-count", "general"]["verdict"]
        == "held"
    )

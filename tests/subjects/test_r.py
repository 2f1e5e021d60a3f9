"""R functions, in one long-lived R process."""

import json
import shutil
import subprocess
import tempfile
import textwrap

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage

from clusteraudit.audit.frames import as_frame
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Distances, Points, Similarities
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.core.partition import Partition
from clusteraudit.data.load import load
from clusteraudit.engine.survey import cost_of
from clusteraudit.subjects import open_subject, sources_of
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import SubjectFailure
from tests.processes import survivors

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")

CLOUD = np.random.default_rng(0).normal(size=(20, 3))
FOUR = Points.of(CLOUD[:4])


def needs(package):
    if subprocess.run(["Rscript", "-e", f"library({package})"], capture_output=True).returncode:
        pytest.skip(f"R's package {package} is not installed")


@pytest.fixture
def script(tmp_path):
    def write(source):
        (tmp_path / "mine.R").write_text(textwrap.dedent(source), "utf-8")
        return f"{tmp_path / 'mine.R'}:f"

    return write


def opened(algo, **settings):
    return open_subject(SubjectSpec(algo, **settings).checked())


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    """Gives the answer of a function whose body is that R code."""
    path = tmp_path_factory.mktemp("r") / "any.R"
    path.write_text("f <- function(x, k, code, ...) eval(parse(text = code))")
    with opened(f"{path}:f", params={"code": ""}) as subject:

        def call(code, x=FOUR, k=2, watch=False, **params):
            subject.set_params({"code": code, **params})
            return subject.call(x, k, watch=watch)

        yield call


@pytest.mark.parametrize(
    ("code", "labels"),
    [
        ("c(2L, 2L, 7L, 1L)", [0, 0, 1, 2]),
        ("c(0, 0, 1, 1)", [0, 0, 1, 1]),
        ("c(-1, -1, 1, 1)", [-1, -1, 0, 0]),
        ("factor(c('b', 'a', 'b', '0'))", [0, 1, 0, 2]),
        ("c(TRUE, FALSE, TRUE, TRUE)", [0, 1, 0, 0]),
        ("matrix(c(1, 1, 2, 2))", [0, 0, 1, 1]),
        ("list(c(4, 1), integer(), 2:3)", [0, 1, 1, 0]),
        ("list(clustering = c(1, 2, 2, 1), membership = diag(4))", [0, 1, 1, 0]),
        ("list(membership = c(1, 2, 2, 2), clusters = 3)", [0, 1, 1, 1]),
        ("list(cluster = c(0, 1, 2, 0))", [-1, 0, 1, -1]),
        ("list(cluster = c(0, 1, 1, 0))", [0, 1, 1, 0]),
        ("print(1); warning('w'); system('echo 1'); closeAllConnections(); c(1, 2, 1, 2)", [0, 1, 0, 1]),
    ],
)
def test_answers(evaluate, code, labels):
    answer = evaluate(code)
    assert answer == Partition(labels)
    assert answer.noise.tolist() == [label == -1 for label in labels]


@pytest.mark.parametrize(
    ("code", "how", "cause"),
    [
        ("c(1, NA, 2, 2)", "nonsense", "NA as the label of object 2"),
        ("1:3", "nonsense", "3 labels for 4 objects"),
        ("c(1, 1.5, 2, 2)", "nonsense", "1.5 as a label"),
        ("list(0:1, 2:3)", "nonsense", "0, which is no object from 1 to 4"),
        ("list(1:2, 2:4)", "nonsense", "overlap: object 2"),
        ("list(1:2, 4)", "nonsense", "leave out object 3"),
        ("hclust(dist(1:6))", "nonsense", "a tree of 6 objects for 4"),
        ("NULL", "nonsense", "class NULL"),
        ("stop('zu klein: ä')", "objected", "zu klein"),
        ("g <- function() g(); g()", "objected", "RError"),
        ("quit(status = 7)", "died", "exited with code 7"),
        ("tools::pskill(Sys.getpid(), 11)", "died", "Segmentation"),
    ],
)
def test_a_failure_is_told_and_the_next_call_is_answered(evaluate, code, how, cause):
    with pytest.raises(SubjectFailure, match=cause) as failure:
        evaluate(code)
    assert failure.value.how == how
    assert evaluate("c(1, 1, 2, 2)").count == 2


@pytest.mark.parametrize(
    ("kind", "sort"), [(Points, "matrix"), (Distances, "dist"), (Similarities, "matrix")]
)
def test_values_cross_exactly(evaluate, tmp_path, kind, sort):
    x, path = kind.from_points(CLOUD * 1e-7), tmp_path / "seen"
    code = f"stopifnot(inherits(x, '{sort}')); writeBin(c(t(as.matrix(x))), ..1); rep(1:2, 10)"
    evaluate(code, x, path=str(path))
    assert path.read_bytes() == x.array().tobytes()


def test_parameters_are_r_values(evaluate):
    params = {"a": 0.1, "b": True, "c": None, "d": 'é"\\', "e": [1, 2], "iter.max": {"g": ["x", 1]}}
    wanted = r"""list(a = 1 / 10, b = TRUE, c = NULL, d = "\u00e9\"\\", e = c(1, 2),
        iter.max = list(g = list("x", 1)))"""
    assert evaluate(f"stopifnot(identical(list(...), {wanted})); 1:4", **params).count == 4


@pytest.mark.parametrize("code", ["hclust(x, 'average')", "as.dendrogram(hclust(x, 'average'))"])
def test_a_tree_is_scipys(evaluate, code):
    x = Distances.from_points(CLOUD)
    answer, tree = evaluate(code, x, 5), linkage(x.values, "average")
    assert answer == Partition(cut_tree(tree, 5).ravel())
    assert np.allclose(answer.merges[:, 2:], tree[:, 2:])


def test_a_packages_function_needs_no_wrapper():
    needs("cluster")
    x = Distances.from_points(CLOUD)
    expected = Partition(cut_tree(linkage(x.values, "average"), 4).ravel())
    for algo in ("stats::hclust", "cluster::agnes"):
        with opened(algo, params={"method": "average"}) as subject:
            assert subject.call_at(x, 4) == expected
    with opened("cluster::pam") as subject:
        assert subject.kind_taken("points") is Points
        assert subject.call(Points.of(CLOUD), 3) == subject.call(x, 3)


def test_zero_from_dbscan_is_noise(script):
    needs("dbscan")
    x = Points.of(np.array([[0.0], [0.1], [5], [9], [9.1]]))
    with opened(script("f <- function(x) dbscan::dbscan(x, 1, 2)$cluster")) as subject:
        assert subject.k_taken(3) is None
        assert subject.call(x, None).noise.tolist() == [False, False, True, False, False]


def test_a_seed_repeats_and_a_restart_forgets(script):
    algo = script("calls <- 0; f <- function(x, k) c(sample(3, 19, TRUE), -((calls <<- calls + 1) == 1))")
    x = Points.of(CLOUD)
    with opened(algo) as subject:
        subject.reseed(5)
        first, second = subject.call(x, 3), subject.call(x, 3)
        assert (first.noise[-1], second.noise[-1]) == (True, False)
        subject.restart()
        subject.reseed(5)
        assert subject.call(x, 3) == first


def test_nothing_outlives_a_subject_that_hangs(script, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    monkeypatch.setenv("TMPDIR", str(scratch))
    scratch.mkdir()
    before = psutil.Process().children(recursive=True)
    algo = script("f <- function(x, k) { writeLines('a', tempfile()); while (k == 3) {}; 1:4 }")
    with opened(algo, timeout=0.5) as subject:
        subject.call(FOUR, 2)
        family = [each for each in psutil.Process().children(recursive=True) if each not in before]
        assert "R" in [each.name() for each in family]
        with pytest.raises(SubjectFailure, match="no answer"):
            subject.call(FOUR, 3)
    assert survivors(family, seconds=1) == []
    assert not list(scratch.iterdir())


def test_loops_in_r_cost_more_than_compiled_code(script):
    x = Distances.from_points(CLOUD)
    with opened("stats::hclust") as subject:
        assert cost_of(subject, x, 3, []) == "light"
    with opened(script("f <- function(x, k) { s <- 0; for (i in 1:2e5) s <- s + i * 2; 1:20 }")) as subject:
        assert cost_of(subject, x, 3, []) == "heavy"


@pytest.mark.parametrize(
    ("source", "params", "message"),
    [
        ("f <- function(x, k, eps = 1) 1", {"epz": 2}, "Did you mean 'eps'"),
        ("f <- function(x, k, eps) 1", {}, "needs a value for 'eps'"),
        ("ff <- function(x, k) 1", {}, "Did you mean 'ff'"),
        ("f <- function(x, k) {", {}, "Cannot load"),
    ],
)
def test_mistakes_are_told(script, source, params, message):
    with pytest.raises(UsageError, match=message):
        opened(script(source), params=params)


def test_its_files_travel(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / "helper.R").write_text("halves <- function(n) rep(1:2, length.out = n)")
    main = "# café\r\nf <- function(x, k) { source('helper.R'); halves(nrow(x)) }"
    (home / "main.R").write_text(main, "utf-8-sig")
    with opened("main.R:f", folder=str(home)) as subject:
        packed = sources_of(subject).packed(subject.spec)
    shutil.rmtree(home)
    with open_subject(packed) as subject:
        assert subject.call(FOUR, 2) == Partition([0, 1, 0, 1])


def test_an_audit_of_a_one_line_file_and_its_replay(audit, cli, script, tmp_path):
    algo = script("f <- function(d) hclust(d, 'complete')")
    report = audit("--algo", algo, "-k", 3, "--law", "consistency,order-consistency", "--trials", 60)
    assert [each["verdict"] for each in report["results"]] == ["violated", "held"]
    (tmp_path / "kept.json").write_text(json.dumps(report["results"][0]["witness"]))
    assert cli("replay", tmp_path / "kept.json")[0] == 1
    script("f <- function(d) hclust(d, 'single')")
    assert cli("replay", tmp_path / "kept.json")[0] == 0


def test_a_frame_is_a_data_frame(script):
    wanted = """data.frame(size = c(0.1, 2, 3), ok = c(TRUE, FALSE, TRUE), town = c("a", NA, "a"),
        grade = factor(c("y", "x", "y"), c("y", "x", "z"), ordered = TRUE))"""
    grade = pd.Categorical(["y", "x", "y"], ["y", "x", "z"], ordered=True)
    frame = pd.DataFrame(
        {"size": [0.1, 2, 3], "ok": [True, False, True], "town": ["a", None, "a"], "grade": grade}
    )
    with opened(
        script(f"f <- function(x, k) {{ stopifnot(identical(x, {wanted})); x$grade }}"), takes="frame"
    ) as r:
        answer = r.call(as_frame(Frame, load(frame)), 2)
    assert (answer, answer.wrote) == (Partition([0, 1, 0]), False)

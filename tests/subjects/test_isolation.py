"""Whatever a subject does, it costs a verdict and never the run."""

import json
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest

from clusteraudit.core.inputs import Distances, Graph, Points
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.spec import SubjectSpec
from tests.processes import survivors

DISTANCE = ("--takes", "distance", "-k", 3)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("time.sleep(600)", "no answer in 0.1 s"),
        ("os.abort()", "signal"),
        ("os._exit(7)", "exited with code 7"),
        ("sys.exit(0)", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("return 'nonsense'", "in place of a label per object"),
        ("input()", "EOFError"),
    ],
)
def test_a_subject_that_always_fails_cannot_be_audited(audit, subject, body, cause):
    report = audit("--algo", subject(f"def cluster(d, k): {body}"), *DISTANCE, "--timeout", 0.1)
    assert report["exit"] == 3
    assert cause in report["failure"]
    assert report["consistency", "general"]["witness"]["before"]["input"]


@pytest.mark.parametrize("failure", ["os.abort()", "time.sleep(600)", "1 / 0"])
def test_a_failure_on_some_inputs_is_an_error_and_a_crash_and_replays(
    audit, cli, subject, tmp_path, samples, failure
):
    algo = subject(f"def cluster(d, k):\n    if d.max() > 1e9: {failure}\n    return cut(d, k)")
    words = ("--law", "scale-invariance,determinism", "--scope", "data", "--timeout", 0.5)
    report = audit(samples / "cities.csv", "--algo", algo, *DISTANCE, *words)
    assert [each["verdict"] for each in report["results"]] == ["error", "held", "violated"]
    assert report["exit"] == 0
    (tmp_path / "kept.json").write_text(json.dumps(report["results"][0]["witness"]))
    assert cli("replay", tmp_path / "kept.json")[0] == 1


def test_writing_and_printing_spoil_nothing(audit, subject):
    algo = subject("""
        print("loading")
        def cluster(d, k):
            labels = cut(d, k)
            os.write(1, b"{")
            d[:] = 0
            return labels
    """)
    report = audit(
        "--algo", algo, *DISTANCE, "--law", "consistency,determinism,input-unchanged", "--trials", 30
    )
    assert [each["verdict"] for each in report["results"]] == ["held", "held", "violated"]


def test_a_declared_limit_is_respected(audit, subject, samples):
    algo = subject("def cluster(d, k):\n    assert len(d) <= 9\n    return cut(d, k)")
    report = audit(
        samples / "iris.npy", "--algo", algo, *DISTANCE, "--law", "consistency", "--max-objects", 9
    )
    assert [each["verdict"] for each in report["results"]] == ["held", "held"]
    assert (report["data"]["n"], report["data"]["audited"]) == (150, 9)


def test_a_subject_on_numpy_alone_gets_a_matrix_of_any_size_without_scipy(subject):
    algo = subject("def cluster(d, k): return np.arange(len(d)) % (2 + ('scipy' in sys.modules))")
    with open_subject(SubjectSpec(algo, takes="distance")) as opened:
        for n in (5, 1000):
            assert opened.call(Distances.from_points(np.random.default_rng(0).random((n, 2))), 2).count == 2


def test_a_file_named_like_a_module_that_scipy_needs_is_no_crash(subject, tmp_path):
    algo = subject("""
        def of_graph(graph): return np.arange(graph.shape[0]) % 2
        class Mine:
            def __init__(self, metric="euclidean"): self.metric = metric
            def get_params(self, deep=True): return {"metric": self.metric}
            def fit_predict(self, x): return np.arange(len(x)) % 2
    """).removesuffix("cluster")
    (tmp_path / "email.py").touch()
    points = np.random.default_rng(0).random((6, 2))
    for name, takes, x in (
        ("of_graph", "graph", Graph.from_points(points)),
        ("Mine", None, replace(Points.of(points), manner="precomputed")),
    ):
        with open_subject(SubjectSpec(algo + name, takes=takes)) as opened:
            assert opened.call(x, None).count == 2


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (9, -9)])
def test_no_process_outlives_an_interrupted_audit(tmp_path, sent, code):
    (tmp_path / "mine.py").write_text(
        "import subprocess, sys\n"
        "def cluster(d, k):\n"
        "    if k != 3:\n"  # only a worker asks for another k
        "        child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
        "        open('stuck', 'w').close()\n"
        "        child.wait()\n"
        "    return d[:k].argmin(axis=0)\n"
    )
    words = ["check", "--algo", "mine.py:cluster", *map(str, DISTANCE), "--jobs", "2"]
    words += ["--law", "hierarchy,consistency"]
    with subprocess.Popen([sys.executable, "-m", "clusteraudit", *words], cwd=tmp_path) as main:
        while not (tmp_path / "stuck").exists() and main.poll() is None:
            time.sleep(0.05)
        family = psutil.Process(main.pid).children(recursive=True)
        main.send_signal(sent)
    assert main.returncode == code
    assert len(family) >= 4
    assert survivors(family) == []

import importlib
import os
import shutil
import signal
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import clusteraudit
from clusteraudit.core.inputs import Points
from clusteraudit.runtime.workers import Workers, on_scheduler
from clusteraudit.subjects import open_subject, sources_of
from clusteraudit.subjects.sources import Sources
from clusteraudit.subjects.spec import SubjectSpec

distributed = pytest.importorskip("distributed")

WITNESS = Path(__file__).parents[1] / "cli/stored/witness-1-consistency.json"
CONFIG = """
defaults: {k: 3, trials: 10, data: points.csv, laws: [order-consistency, hierarchy], takes: distance}
audits: [{algo: 'code/ours.py:cluster'}, {algo: [ward, single-linkage], seed: [0, 1, 2]}]
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("dask")
    with (
        pytest.MonkeyPatch.context() as patch,
        patch.chdir(scratch)
        or distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(scratch),
        ) as started,
    ):
        patch.undo()
        yield started


def test_workers_need_none_of_the_users_files_and_one_may_die(project, cluster, monkeypatch):
    project.points()
    project.subject("code/ours.py", first="from helper import same; d = same(d)")
    project.write("code/helper.py", "def same(d): return d")
    expected = project.batch(CONFIG, "--format=json").out
    packed, pack, pid = [], Sources.packed, next(iter(cluster.workers.values())).pid

    def travelling(sources, spec):
        packed.append(pack(sources, spec))
        if len(packed) == 1:
            shutil.rmtree("code")
            os.remove("points.csv")
        return packed[-1]

    def progress(done, total):
        if done == 1:
            os.kill(pid, signal.SIGKILL)

    monkeypatch.setattr(Sources, "packed", travelling)
    found = clusteraudit.run_batch("audits.yaml", scheduler=cluster.scheduler_address, progress=progress)
    assert len(packed) == 7
    assert found.report("json") == expected


def test_one_audit_of_a_random_closure_is_the_same_everywhere(cluster):
    def noisy(d, k):
        return np.argsort(d[0] * (1 + np.random.rand(len(d)))) % k  # noqa: NPY002

    halved = clusteraudit.invariance("halving", lambda d, rng: d / 2, words="halve every value")
    settings = {"k": 2, "takes": "distance", "laws": ["determinism", halved], "trials": 5}
    places = ({"jobs": 1}, {"jobs": 2}, {"scheduler": cluster.scheduler_address})
    reports = {clusteraudit.check(noisy, **settings, **place).report("json") for place in places}
    assert len(reports) == 1
    assert '"violated"' in reports.pop()


def test_the_hash_seed_that_dask_pins_hides_nothing(cluster):
    def hashed(d, k):
        return [hash(f"object {row}") % k for row in range(len(d))]

    settings = {"k": 2, "takes": "distance", "laws": ["determinism"], "trials": 5}
    found = clusteraudit.check(hashed, **settings, scheduler=cluster.scheduler_address)
    assert found.verdicts == {"determinism": "violated"}


def test_a_program_travels_with_its_script(project):
    project.write("job/labels.py", "LABELS = '0 1 1'")
    script = project.write("job/main.py", "from labels import LABELS; print(LABELS)")
    spec = SubjectSpec(command=f"{sys.executable} {script} {{input}}", folder=str(Path("job").absolute()))
    with open_subject(spec, note_reads=True) as subject:
        spec = sources_of(subject).packed(spec)
    shutil.rmtree("job")
    with open_subject(spec) as subject:
        assert subject.call(Points.of(np.eye(3)), None).labels.tolist() == [0, 1, 1]


def test_a_scheduler_that_does_not_answer_is_exit_2(project, monkeypatch):
    monkeypatch.setattr(importlib.import_module("clusteraudit.runtime.dask"), "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        ran = project.run("check", "--algo", "ward", "-k", 3, "--scheduler", address)
    assert ran.code == 2
    assert f"Cannot reach a Dask scheduler at {address}" in ran.err


@pytest.mark.parametrize(
    "words",
    [
        "cluster points.csv --algo ours.py:cluster -k 2",
        "taxonomy --algo ours.py:cluster --algo ward --law scale-invariance --trials 3 -k 2",
        "recommend --algo ours.py:cluster --require scale-invariance --trials 3 -k 2",
        "overfit points.csv --algo ours.py:cluster --objective wss -k 2 --splits 2",
        "measure --measure ours.py:score --better lower --law scale-invariance --trials 3",
        f"replay {WITNESS} --algo ours.py:cluster",
    ],
    ids=lambda words: words.split()[0],
)
def test_every_command_runs_in_its_folder_and_on_the_cluster(project, cluster, words):
    project.points()
    note = "print(*ANCESTORS, file=open('parents', 'a'))"
    # As text: the audit would try numbers of the module as sizes, and these differ from run to run.
    top = "import psutil\nANCESTORS = [str(each.pid) for each in psutil.Process().parents()]"
    project.subject("code/ours.py", first=note, top=f"{top}\ndef score(d, labels): {note}; return d.sum()")
    takes = [] if words.startswith("replay") else ["--takes", "distance"]
    words = [*words.split(), *takes, "--folder", "code", "--format", "json"]
    there = project.run(*words, "--scheduler", cluster.scheduler_address)
    parents = set(map(int, Path("code/parents").read_text().split()))
    assert parents & {worker.pid for worker in cluster.workers.values()}
    assert there.out == project.run(*words).out != ""


def test_another_python_is_refused_before_any_work(project, cluster, monkeypatch):
    monkeypatch.setattr("clusteraudit.runtime.dask.sys", SimpleNamespace(version_info=(3, 99)))
    ran = project.run("check", "--algo", "ward", "-k", 3, "--scheduler", cluster.scheduler_address)
    assert (ran.code, "Start it with 3.99" in ran.err) == (2, True)


def test_the_loss_of_the_last_worker_ends_the_wait(cluster, monkeypatch):
    """It comes last, as it takes the workers away."""
    monkeypatch.setattr("clusteraudit.runtime.dask._SECONDS_TO_FIND_A_WORKER", 0.1)
    monkeypatch.setattr("clusteraudit.runtime.workers._SECONDS_BETWEEN_LOOKS", 0.1)
    with on_scheduler(cluster.scheduler_address), Workers(abs, None) as workers:
        assert workers.in_order([-1]) == [1]
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        with pytest.raises(clusteraudit.UsageError, match="no workers"):
            workers.in_order([-2])

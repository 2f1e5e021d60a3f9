import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from clusteraudit.studies.batch import fingerprint
from clusteraudit.studies.batch.config import read_config
from clusteraudit.studies.batch.journal import Journal
from tests.processes import survivors

BUILT_INS = """
defaults: {k: 3, trials: 20, data: points.csv, laws: [order-consistency, permutation-invariance, k-richness]}
audits: [{algo: [ward, constant], require: order-consistency}]
"""
OURS = """
defaults: {k: 3, trials: 3, laws: scale-invariance, takes: distance}
audits: [{algo: 'ours.py:cluster', data: points.csv}, {algo: ward}]
"""


def resumed(project, config, *options):
    ran = project.batch(config, "--resume", "state", *options)
    return int(ran.err.split()[1]) if ran.err.startswith("Reusing") else 0


def test_every_report_is_the_same_from_the_journal_and_on_two_workers(project, monkeypatch):
    project.points()

    def reports(*options, jobs=1):
        files = [f"report.{ending}" for ending in ("json", "md", "xml")]
        ran = project.batch(BUILT_INS, *(f"--report={file}" for file in files), *options, jobs=jobs)
        return (
            ran.code,
            ran.out,
            json.loads(Path(files[0]).read_bytes()),
            *(Path(f).read_bytes() for f in files[1:]),
        )

    first = reports()
    assert reports("--resume", "state", jobs=2) == first
    monkeypatch.setattr("clusteraudit.studies.batch.run.run_job", None)
    assert reports("--resume", "state") == first


def test_whatever_changed_is_audited_again(project):
    project.points()
    project.subject(top="EPS = open('eps.txt').read()", first="from helpers import late")
    project.write("helpers/late.py", "from . import deep")
    project.write("helpers/deep.py", "X = 1")
    project.write("eps.txt", "1")
    assert resumed(project, OURS) == 0
    project.write("unrelated.py", "X = 1")
    assert resumed(project, OURS, "--strict") == 2

    for change in (
        lambda: project.points(seed=1),
        lambda: project.write("helpers/deep.py", "X = 2"),
        lambda: project.write("eps.txt", "2"),
        lambda: project.subject(),
    ):
        change()
        assert resumed(project, OURS) == 1
    assert resumed(project, OURS.replace("{algo: ward}", "{algo: ward, seed: 1}")) == 1


ONE = "audits: [{algo: 'ours.py:cluster', k: 2, trials: 2, laws: scale-invariance, takes: distance}]"
USES = """
import glob, importlib, os
importlib.import_module("installed")
importlib.import_module("chosen_" + "late")
open("weights" + ".txt").read()
os.path.exists("switch" + "-on"), os.getenv("OUR_MODE"), glob.glob("plugins/*")
OPENED_BY_C = "table.h5"
open("calls.log", "a").write("x")
"""


def test_what_a_call_used_is_compared_by_content(project, monkeypatch):
    project.subject(first="importlib.import_module('in' + 'side')", top="import importlib")
    project.write("inside.py", USES)
    for file in ("chosen_late.py", "weights.txt", "plugins/a", "table.h5", "site-packages/installed.py"):
        project.write(file, "1")
    monkeypatch.syspath_prepend(project.folder / "site-packages")
    assert resumed(project, ONE) == 0
    project.write("weights.txt", "1")
    monkeypatch.setenv("RUN_ID", "7")
    assert resumed(project, ONE) == 1

    # Each change is undone, and the saved audit asked for again, so that nothing has to run.
    (job,) = (entry.job for entry in read_config("audits.yaml"))
    (saved,) = Path("state").glob("*.json")
    changed = ("chosen_late.py", "weights.txt", "table.h5", "site-packages/installed.py")
    for file in (*changed, "switch-on", "plugins/b", "installed.py"):
        project.write(file, "22")
        assert Journal(Path("state")).load(saved, job) is None, file
        project.write(file, "1") if file in changed else Path(file).unlink()
        assert Journal(Path("state")).load(saved, job), file
    monkeypatch.setenv("OUR_MODE", "fast")
    assert resumed(project, ONE) == 0


@pytest.mark.parametrize(
    "child", ["subprocess.run(['true'])", "os.system('true')", "multiprocessing.get_context('spawn').Lock()"]
)
def test_a_subject_that_starts_a_process_always_runs_again(project, child):
    project.subject(top=f"import multiprocessing, os, subprocess\n{child}")
    assert (resumed(project, ONE), list(Path("state").glob("*.json"))) == (0, [])


def test_an_estimator_resumes_until_our_own_code_changes(project, monkeypatch):
    config = "audits: [{algo: kmeans, k: 2, laws: cluster-count, trials: 2}]"
    project.write("state/0123.npz", "of an earlier release")
    assert [resumed(project, config), resumed(project, config)] == [0, 1]
    before = fingerprint.own_code()
    copy = shutil.copytree(Path(fingerprint.__file__).parents[2], project.folder / "copy")
    monkeypatch.setattr("clusteraudit.runtime.modules.__file__", str(copy / "runtime/modules.py"))
    assert fingerprint.own_code() == before
    project.write("copy/engine/judge.py", "")
    assert fingerprint.own_code() != before


def test_a_checkout_that_moved_resumes_but_a_damaged_file_does_not(project, monkeypatch):
    config = "audits: [{algo: ward, k: [2, 3], laws: determinism, trials: 3}]"
    assert resumed(project, config) == 0
    project.folder = shutil.copytree(project.folder, project.folder.with_name("moved"))
    monkeypatch.chdir(project.folder)
    file = min(Path("state").glob("*.json"))
    file.write_bytes(file.read_bytes()[:-40])
    assert resumed(project, config) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize(("how", "code"), [("SIGKILL", -9), ("SIGINT", 130), ("SIGTERM", 143)])
def test_a_stopped_batch_leaves_no_process_and_resumes(project, how, code):
    project.points()
    project.subject(top="import os, time", first="while os.path.exists('hold'): time.sleep(0.05)")
    project.write("audits.yaml", OURS)
    hold = project.write("hold", "")
    command = [sys.executable, "-m", "clusteraudit", "batch", "audits.yaml", "--jobs=2", "--resume=state"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as batch:
        while not list(Path("state").glob("*.json")):
            assert batch.poll() is None
            time.sleep(0.05)
        children = batch.children(recursive=True)
        batch.send_signal(getattr(signal, how))
        assert batch.wait() == code
    assert survivors(children) == []
    hold.unlink()

    ran = project.batch(OURS, "--resume", "state", "--format=json")
    assert "Reusing 1 finished audit" in ran.err
    assert ran.out == project.batch(OURS, "--format=json").out

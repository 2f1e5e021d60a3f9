"""The command line starts a subject's first process before it imports NumPy."""

import subprocess
import sys
import tempfile

import psutil
import pytest

from clusteraudit.runtime import child


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The new Pythons so far."""
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    every, start = [], child.Child._new_python

    def noted(*arguments):
        every.append(start(*arguments))
        return every[-1]

    monkeypatch.setattr(child.Child, "_new_python", noted)
    return every


@pytest.mark.parametrize(("algo", "processes"), [("kmeans", 1), ("sklearn.cluster:Birch", 1), ("ward", 0)])
def test_it_is_the_process_that_the_subject_then_runs_in(cli, samples, started, algo, processes):
    assert cli("cluster", samples / "iris.npy", "--algo", algo, "-k", 3)[0] == 0
    assert len(started) == processes


def test_one_that_is_never_used_leaves_nothing(cli, started, tmp_path):
    assert cli("check", tmp_path / "absent.csv", "--algo", "kmeans", "-k", 3)[0] == 2
    assert [psutil.pid_exists(each.pid) for each in started] == [False]
    assert not list((tmp_path / "scratch").iterdir())


def test_it_needs_no_numpy():
    code = "import sys, clusteraudit.cli, clusteraudit.runtime.child; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

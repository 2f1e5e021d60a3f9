import json
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

from clusteraudit.runtime.workers import cores

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, as some tests only wait for a timeout."""
    return cores() + 1


@pytest.fixture(autouse=True)
def _users_own_environment(monkeypatch):
    """A local Dask cluster leaves these set in the process that started it."""
    for name in ("OMP_NUM_THREADS", "PYTHONHASHSEED"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data that stands beside the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the folder ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def samples():
    return ROOT / "samples"


@pytest.fixture
def command(cli):
    """The same as `cli`, with the first words in one string."""
    return lambda words, *more: cli(*words.split(), *more)


@pytest.fixture
def cli(capfd):
    """Runs the command line in this process. Gives its exit code, output and messages."""
    from clusteraudit.cli import run

    def call(*words):
        code = run([str(word) for word in words])
        return code, *capfd.readouterr()

    return call


@pytest.fixture
def audit(cli):
    """Runs `check` on one worker, and gives the JSON report with its results by law and scope."""

    def call(*words):
        code, output, messages = cli("check", *words, "--format", "json", "--jobs", 1)
        assert output, messages
        report = json.loads(output, parse_constant=pytest.fail)
        return {**report, "exit": code, **{(each["law"], each["scope"]): each for each in report["results"]}}

    return call


@pytest.fixture
def subject(tmp_path):
    """Writes a module with NumPy and single linkage at hand, and gives the --algo of its `cluster`."""

    def write(source):
        path = tmp_path / "mine.py"
        header = "import os, sys, time, numpy as np\nfrom tests.linkage import cut, distances\n"
        path.write_text(header + textwrap.dedent(source))
        return f"{path}:cluster"

    return write

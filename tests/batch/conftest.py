import json
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

from clusteraudit.cli import run

FARTHEST = """
import numpy as np
{top}
def cluster(d, k):
    {first}
    centres = list(np.unravel_index(d.argmax(), d.shape))
    while len(centres) < k:
        centres.append(d[centres].min(axis=0).argmax())
    return d[centres].argmin(axis=0)
"""


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def audits(self):
        return json.loads(self.out)["audits"]


@dataclass
class Project:
    """A user's folder, which is the current one."""

    folder: Path
    capture: pytest.CaptureFixture

    def write(self, name, text):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def subject(self, name="ours.py", first="", top=""):
        """Farthest-first traversal, after the statement `first`."""
        return self.write(name, FARTHEST.format(first=first, top=top))

    def points(self, name="points.csv", seed=0):
        np.savetxt(self.write(name, ""), np.random.default_rng(seed).random((12, 2)), delimiter=",")

    def run(self, *arguments):
        self.capture.readouterr()
        return Ran(run(list(map(str, arguments))), *self.capture.readouterr())

    def batch(self, config, *options, name="audits.yaml", jobs=1):
        self.write(name, config)
        return self.run("batch", name, "--jobs", jobs, *options)


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return Project(tmp_path / "project", capsys)

"""A subject's libraries are imported once where that is safe, and nothing else is lost by it."""

import json
import os
import sys
import textwrap

import numpy as np
import psutil
import pytest

from clusteraudit.core.inputs import Points
from clusteraudit.runtime.forks import CAN_FORK
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.objects import specs_of_object
from clusteraudit.subjects.spec import SubjectSpec

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="every process is a new one here")
X = Points.of(np.arange(8.0).reshape(4, 2))
CLUSTER = "\ndef cluster(x, k): return [each % k for each in range(len(x))]\n"


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Installs the module `lib`. Gives a function that lists the processes that have imported it."""
    (folder := tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.chdir(tmp_path)

    def install(source=CLUSTER):
        note = "import os\nwith open('imports', 'a') as log: print(os.getpid(), file=log)\n"
        (folder / "lib.py").write_text(note + textwrap.dedent(source))
        return lambda: [*map(int, (tmp_path / "imports").read_text().split())]

    return install


def answers_of_two_processes(spec):
    with open_subject(spec) as subject:
        first = subject.call(X, 2)
        subject.restart()
        return first, subject.call(X, 2)


def test_all_workers_share_one_import(library, cli):
    imports = library()
    before = psutil.Process().children(recursive=True)
    words = ("--takes", "distance", "-k", 3, "--trials", 20, "--jobs", 2)
    code, *_ = cli("check", "--algo", "lib:cluster", "--law", "scale-invariance,cluster-count", *words)
    assert (code, len(imports())) == (0, 1)
    assert psutil.Process().children(recursive=True) == before


@pytest.mark.parametrize(
    "start",
    [
        "import threading; threading.Thread(target=threading.Event().wait).start()",
        "import subprocess; child = subprocess.Popen(['sleep', '60'])",
        "file = open('imports')",
        "import mmap; shared = mmap.mmap(-1, 8)",
        "import tempfile; name = tempfile.mktemp()",
        "import random; random.seed(0)",
    ],
)
def test_what_forks_would_lose_or_share_rules_them_out(library, start):
    imports = library(start + CLUSTER)
    answers_of_two_processes(SubjectSpec("lib:cluster"))
    assert len(imports()) == 2


@pytest.mark.parametrize("named", ["mine/core.py:cluster", "mine:cluster", "object"])
def test_the_users_own_modules_run_again_in_every_process(library, tmp_path, monkeypatch, named):
    imports = library()
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/__init__.py").write_text('"""Mine."""\nfrom .core import cluster')
    (tmp_path / "mine/core.py").write_text(
        "import os, lib, numpy as np\n"
        "with open('draws', 'a') as log: print(np.random.random(), file=log)\n" + CLUSTER
    )
    spec = SubjectSpec(named)
    if named == "object":
        monkeypatch.syspath_prepend(tmp_path)
        spec = specs_of_object(__import__("mine").cluster, spec)[0]
        for module in ("mine", "mine.core", "lib"):
            del sys.modules[module]
        for log in ("imports", "draws"):
            os.remove(log)
    answers_of_two_processes(spec)
    assert (len(imports()), len(set((tmp_path / "draws").read_text().split()))) == (1, 2)


def test_no_library_is_imported_before_a_line_that_sets_it_up(library, tmp_path):
    library("LABELS = list(os.environ.get('LABELS', 'aaaa'))")
    (tmp_path / "mine.py").write_text(
        "import os\nos.environ['LABELS'] = 'abab'\nimport lib\ndef cluster(x, k): return lib.LABELS"
    )
    for answer in answers_of_two_processes(SubjectSpec("mine.py:cluster")):
        assert answer.index.tolist() == [0, 1, 0, 1]


def test_a_killed_template_is_replaced_and_parameters_stay_as_set(library):
    imports = library("def cluster(x, k, labels='aabb'): return list(labels)")
    with open_subject(SubjectSpec("lib:cluster")) as subject:
        subject.set_params({"labels": "abab"})
        for count in (1, 2):
            subject.restart()
            assert (subject.call(X, 2).index.tolist(), len(imports())) == ([0, 1, 0, 1], count)
            os.kill(imports()[-1], 9)


@pytest.mark.parametrize("laws", ["scale-invariance", "scale-invariance,determinism"])
def test_what_a_library_settles_on_import_is_noise_and_breaks_no_other_law(library, cli, laws):
    library("""
        from scipy.cluster.hierarchy import cut_tree, linkage
        from scipy.spatial.distance import squareform
        IS_FIRST = os.environ['PYTHONHASHSEED'] == '1' and not os.path.exists('first')
        if IS_FIRST: os.mkdir('first')
        def cluster(d, k):
            return cut_tree(linkage(squareform(d), 'complete' if IS_FIRST and d.max() > 1 else 'single'), k)
    """)
    words = ("--takes", "distance", "-k", 3, "--trials", 30, "--jobs", 1, "--format", "json")
    results = json.loads(cli("check", "--algo", "lib:cluster", "--law", laws, *words)[1])["results"]
    verdicts = {each["law"]: each["verdict"] for each in results}
    assert verdicts == {"scale-invariance": "inconclusive", "determinism": "violated"}

"""A report replaces no input and loses nobody's text, and a closed or full stream is no failed gate."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from clusteraudit.results.gate import Exit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses a shell and Linux's devices")
GATE = "check --algo ward -k 2 --law hierarchy --require hierarchy --trials 3 -j 1"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(line):
    words = ["bash", "-o", "pipefail", "-c", f"{shlex.quote(sys.executable)} -m clusteraudit {line}"]
    return subprocess.run(words, capture_output=True, text=True, check=False)


def test_a_log_keeps_its_text_and_the_order_of_what_is_added():
    Path("log").write_text("earlier\n")
    assert shell(f"{GATE} --report markdown=/dev/stderr --output /dev/stdout >> log 2>&1").returncode == 0
    log = Path("log").read_text()
    assert log.startswith("earlier\n")
    assert log.index("| hierarchy") < log.index("Wrote /dev/stderr") < log.index("Wrote /dev/stdout")


def test_a_step_summary_is_added_to(command, monkeypatch):
    Path("summary").write_text("Tests passed.")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(Path("summary").absolute()))
    assert command(GATE, "--report", "markdown=summary")[0] == 0
    assert Path("summary").read_text().startswith("Tests passed.\n\n#")


def test_a_private_report_stays_private(command):
    Path("list.json").touch(0o600)
    assert command("list --output list.json")[0] == 0
    assert (Path("list.json").stat().st_mode & 0o777, "laws" in Path("list.json").read_text()) == (
        0o600,
        True,
    )


def test_a_reader_that_has_left_fails_no_gate():
    assert shell(f"{GATE} --report a.md --report b.xml 2>&1 | true").returncode == 0
    assert Path("b.xml").read_text()


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("--help", 0),
        ("check -h", 0),
        ("--version", 0),
        ("check --algo ward -k 3 --law consistency --require consistency", 1),
    ],
)
def test_a_closed_pipe_leaves_the_exit_code_as_it_is(line, code):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed:
        done = subprocess.run(
            [sys.executable, "-m", "clusteraudit", *line.split()], stdout=closed, check=False
        )
    assert done.returncode == code


def test_another_broken_pipe_is_neither_a_pass_nor_a_failed_gate(command, monkeypatch):
    def run_audit(*_):
        raise BrokenPipeError

    monkeypatch.setattr("clusteraudit.audit.job.run_audit", run_audit)
    assert command(GATE)[0] == Exit.CRASHED


def test_a_small_check_imports_no_reader_and_no_more_of_scipy_than_it_needs():
    script = "import sys; from clusteraudit.cli import run; run(sys.argv[1:]); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script, *GATE.split()], text=True).split()
    assert not {"clusteraudit.data.interpret", "scipy.sparse.csgraph", "pandas"}.intersection(imported)


def test_a_counterexample_for_a_built_in_linkage_needs_no_scipy():
    pytest.importorskip("fastcluster")
    script = "import atexit, sys; from clusteraudit.cli import main; "
    script += "atexit.register(lambda: print(*sys.modules)); main()"
    words = ["check", "--algo", "average-linkage", "-k", "3", "--law", "consistency"]
    printed = subprocess.check_output([sys.executable, "-c", script, *words], text=True).split()
    assert "counterexample" in printed
    assert "scipy" not in printed


@pytest.mark.parametrize("line", ["list >&-", "--help >/dev/full", "list >/dev/full"])
def test_nowhere_to_write_gets_one_message(line):
    done = shell(line)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_no_memory_gets_one_message(command, monkeypatch):
    def run_audit(*_):
        raise MemoryError

    monkeypatch.setattr("clusteraudit.audit.job.run_audit", run_audit)
    code, _, message = command(GATE)
    assert (code, len(message.splitlines()), "memory" in message) == (2, 1, True)


FILES = {
    "ours.py": "def cluster(x, k):\n    from parts import split\n    return split(x)\n",
    "parts.py": "def split(x): return x[:, 0] > 1\n",
    "run.sh": "echo 0 1 1\n",
    "x.csv": "0,1\n2,2\n3,5\n",
    "laws.py": "import clusteraudit, parts\nA = clusteraudit.guarantee('a', lambda *_: True, words='a')\n",
    "a.yaml": "audits: [{algo: 'ours:cluster', k: 2, data: x.csv, law-file: laws.py, replay: saved}]",
    "saved/deep/w.json": (Path(__file__).parent / "stored/witness-1-consistency.json").read_text(),
}


@pytest.mark.parametrize(
    ("words", "file"),
    [
        *(("batch a.yaml -j 1", file) for file in FILES if file != "run.sh"),
        ("check --algo ours:cluster -k 2", "ours.py"),
        ("taxonomy --algo ours.py:cluster --algo ward -k 2", "parts.py"),
        ("check --algo ward -k 2 --law-file laws.py", "parts.py"),
        ("cluster x.csv --command 'sh run.sh {input}'", "run.sh"),
        ("replay saved", "saved/deep/w.json"),
    ],
)
def test_no_input_is_overwritten_by_any_of_its_names(cli, monkeypatch, words, file):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    os.symlink(file, "report")
    code, _, message = cli(*shlex.split(words), "--output", "report")
    assert (code, "overwrite" in message, Path(file).read_text()) == (2, True, FILES[file])

"""A written script fails while the fault stands, and passes once it is gone. benchmarks/scripts has more."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import clusteraudit
from benchmarks.scripts.__main__ import ODD_TEXT, case, lay_out, outcome, program
from clusteraudit.audit.script import write_script
from clusteraudit.audit.script.source import Source
from clusteraudit.laws import find_law

STORED = Path(__file__).parent / "stored"
FAILS, PASSES = (1, "AssertionError"), (0, "")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    lay_out(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "settings",
    [
        case("subjects.py:partition", "permutation-invariance", params=ODD_TEXT),
        case("subjects.py:complete", "agreement", same_as="single-linkage"),
        case("subjects.py:loses_one", "no-crash"),
        case("subjects.py:model", "weights-as-repeats", takes="points"),
        case("subjects.py:on_graph", "connected-clusters", takes="graph"),
        case("subjects.R:chatty", "consistency", params=ODD_TEXT),
        program("write", "input-unchanged"),
    ],
    ids=lambda settings: settings["algorithm"] or "program",
)
def test_it_fails_until_the_subject_is_mended(folder, settings):
    if ".R:" in str(settings["algorithm"]) and not shutil.which("Rscript"):
        pytest.skip("R is absent")
    for result in clusteraudit.check(jobs=1, **settings).results:
        (script,) = write_script(
            result.witness, find_law(result.law), folder / "bug.py", (0, 0), stands=False
        )
        assert "clusteraudit" not in script.read_text()
        assert (outcome(script), outcome(script, MENDED="1")) == (FAILS, PASSES), result.law


def test_the_command_spares_what_it_reads_and_keeps_large_arrays_beside_the_script(folder, command):
    points = np.random.default_rng(0).normal(size=(90, 2))
    settings = case("subjects.py:partition", "input-unchanged", data=points, scope="data")
    (witness,) = clusteraudit.check(jobs=1, **settings).save_witnesses("saved")
    for spared in (witness, folder / "subjects.py"):
        content = spared.read_bytes()
        code, _, message = command("replay", witness, "--script", spared)
        assert (code, "would overwrite" in message, spared.read_bytes()) == (2, True, content)
    assert command("replay", witness, "--script", "bug.py", "--output", "bug.py")[0] == 2
    assert command("replay", witness, "--script", "new/bug.py")[0] == 1
    assert outcome(folder / "new/bug.py") == FAILS


def test_large_arrays_go_to_a_file():
    source, array = Source(Path(), "bug"), np.arange(6000.0).reshape(-1, 2)
    assert (source.value(array), list(source.arrays.values())) == ('ARRAYS["a0"]', [array])


def test_a_pipeline_from_python_is_written_out():
    pytest.importorskip("sklearn")
    from sklearn import cluster, pipeline, preprocessing

    given = pipeline.make_pipeline(preprocessing.StandardScaler(with_std=False), cluster.DBSCAN(np.inf))
    source, names = Source(None, "bug"), {}
    source.body = [f"made = {source.value(given)}"]
    exec(source.text([], ""), names)
    assert repr(names["made"]) == repr(given)
    with pytest.raises(clusteraudit.UsageError, match="<lambda> cannot be imported"):
        source.value(preprocessing.FunctionTransformer(lambda x: x))


def test_an_estimator_from_python_keeps_its_parameters(tmp_path):
    given = pytest.importorskip("sklearn.cluster").DBSCAN(eps=0.3, min_samples=2)
    found = clusteraudit.check(given, laws="scale-invariance", trials=10, jobs=1)
    assert not clusteraudit.replay(found.save_witnesses(tmp_path), given, script=tmp_path / "bug.py").passed
    assert "DBSCAN(eps=0.3, min_samples=2)" in (tmp_path / "bug.py").read_text()


@pytest.mark.parametrize("value", ['"""', "'\"\\", "\n\x00\ud800", [0.1, -1e300, None], {"a b": (True,)}])
def test_values_stay_as_they_are(value):
    assert eval(Source(None, "bug").value(value)) == value


@pytest.mark.parametrize(
    ("witness", "cause"),
    [
        ("witness-1-consistency.json", "is built in"),
        ("witness-1-k-richness.json", "is evidence"),
        ("", "is for one witness"),
    ],
)
def test_where_no_script_can_be_written_the_cause_is_named(command, tmp_path, witness, cause):
    code, _, message = command("replay", STORED / witness, "--script", tmp_path / "bug.py")
    assert (code, cause in message, list(tmp_path.iterdir())) == (2, True, [])

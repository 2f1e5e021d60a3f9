"""An audit that is stopped tells what it knows, and what it does not know passes no gate."""

import json
import signal
import subprocess
import sys

import pytest

import clusteraudit
from clusteraudit.cli import status
from clusteraudit.runtime.deadline import OutOfTime

DISTANCE = ("--takes", "distance", "-k", 3)
# Only `hierarchy` asks for another k, so that law alone never finishes.
STUCK = """
    def cluster(d, k):
        if k != 3:
            open(__file__ + '.stuck', 'w').close()
            time.sleep(50)
        return cut(d, k, 'complete')
"""
LAWS = ("--law", "consistency,hierarchy")


def verdicts(report):
    return {each["law"]: each["verdict"] for each in report["results"]}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_time_limit_ends_even_a_call_and_blames_nobody(cli, subject, jobs):
    words = (
        "--law",
        "hierarchy,cluster-count",
        "--time-limit",
        2,
        "--require",
        "hierarchy",
        "--jobs",
        jobs,
        "--format",
        "json",
    )
    code, output, _ = cli("check", "--algo", subject(STUCK), *DISTANCE, *words)
    report = json.loads(output)
    assert (code, report["unfinished"]) == (1, "the time limit came first")
    assert verdicts(report).keys() == {"cluster-count", "hierarchy"}
    assert verdicts(report)["hierarchy"] == "inconclusive"


def test_ctrl_c_prints_what_is_known(subject, tmp_path):
    words = ["check", "--algo", subject(STUCK), *map(str, DISTANCE), *LAWS, "--jobs", "1"]
    with subprocess.Popen([sys.executable, "-m", "clusteraudit", *words], stdout=subprocess.PIPE) as process:
        while not (tmp_path / "mine.py.stuck").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
        process.send_signal(signal.SIGINT)
        output = process.communicate()[0].decode()
    assert process.returncode == 130
    assert "-point counterexample" in output
    assert "This audit is unfinished: the run was interrupted." in output


@pytest.mark.parametrize("gate", [{"require": ["consistency"]}, {"min_coverage": 1}])
def test_with_no_time_at_all_no_gate_passes(gate):
    found = clusteraudit.check("single-linkage", k=3, time_limit=1e-9, **gate)
    assert set(found.verdicts.values()) == {"inconclusive"}
    assert not found.passed


def test_a_crash_that_was_seen_fails_the_gate_of_an_unfinished_audit(subject):
    def stop(result):
        if result.verdict == "held":
            raise OutOfTime

    algo = subject("def cluster(d, k): return cut(d, k) if d.max() < 1e5 else 1 / 0")
    settings = {"takes": "distance", "k": 3, "trials": 20, "jobs": 1, "require": ["cluster-count"]}
    found = clusteraudit.check(algo, laws=["cluster-count"], on_result=stop, **settings)
    assert found.verdicts == {"cluster-count": "held", "no-crash": "error"}
    assert not found.passed


def test_an_unfinished_audit_passes_no_gate_though_the_required_law_was_done():
    def stop(result):
        if result.law == "scale-invariance":
            raise OutOfTime

    laws = ["no-crash", "scale-invariance", "hierarchy"]
    settings = {"k": 3, "trials": 20, "jobs": 1, "require": ["scale-invariance"], "on_result": stop}
    found = clusteraudit.check("single-linkage", laws=laws, **settings)
    assert [found.verdict(law) for law in laws] == ["inconclusive", "held", "inconclusive"]
    assert not found.passed


def test_a_time_limit_covers_saved_witnesses(tmp_path):
    settings = {"k": 3, "laws": ["consistency"], "jobs": 1}
    clusteraudit.check("complete-linkage", **settings).save_witnesses(tmp_path)
    found = clusteraudit.check("single-linkage", replay=tmp_path, time_limit=1e-9, **settings)
    assert "whose verdict is inconclusive" in found.explanation()


def test_python_gets_each_verdict_and_what_was_found_before_ctrl_c():
    told = []

    def interrupt(result):
        told.append(result.law)
        raise KeyboardInterrupt

    laws = ["hierarchy", "scale-invariance"]
    with pytest.raises(KeyboardInterrupt) as stop:
        clusteraudit.check("single-linkage", k=3, laws=laws, trials=20, jobs=1, on_result=interrupt)
    assert told == ["scale-invariance"]  # an axiom tells more than a property
    assert stop.value.found.verdicts == {"hierarchy": "inconclusive", "scale-invariance": "held"}


def test_a_long_run_shows_verdicts_on_standard_error(cli, monkeypatch):
    monkeypatch.setattr(status, "_SECONDS_BEFORE_VERDICTS", 0)
    messages = cli("check", "--algo", "single-linkage", "-k", 3, "--law", "hierarchy", "--trials", 20)[2]
    assert messages == "So far: ✓ hierarchy, in general: held in 20 trials\n"


def test_a_batch_that_ran_out_of_time_fails_and_is_not_kept_for_resuming(cli, tmp_path):
    config = tmp_path / "audits.yaml"
    config.write_text("audits:\n- {algo: single-linkage, k: 3, trials: 20, laws: [], require: [hierarchy]}\n")
    assert cli("batch", config, "--resume", tmp_path / "kept", "--time-limit", 1e-9)[0] == 1
    assert cli("batch", config, "--resume", tmp_path / "kept")[0] == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_leaves_the_rows_of_a_taxonomy_that_were_done(subject, jobs):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    algos = [subject(STUCK), "single-linkage"]  # the last starts first
    settings = {"takes": "distance", "k": 3, "laws": ["hierarchy"], "trials": 20, "jobs": jobs}
    with pytest.raises(clusteraudit.Interrupted) as stop:
        clusteraudit.taxonomy(algos, progress=interrupt, **settings)
    assert [result.verdict for result in stop.value.found.results] == ["inconclusive", "held"]

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import davies_bouldin_score

from clusteraudit.audit.replay import replay
from clusteraudit.audit.request import Request
from clusteraudit.audit.run import run_audit
from clusteraudit.audit.tasks import Runner
from clusteraudit.laws import find_law, find_laws
from clusteraudit.laws.measures import AXIOMS
from clusteraudit.results.witness_files import read_witness, write_witness
from clusteraudit.subjects.spec import SubjectSpec

MeasureSpec = partial(SubjectSpec, is_measure=True)
OWN = Path(__file__).with_name("own.py")
CHANGES = "scale-invariance,permutation-invariance,consistency"


def own(name, takes="distance"):
    return MeasureSpec(f"{OWN}:{name}", takes=takes, better="higher")


def results(spec, laws, trials=None, jobs=1, **more):
    spec = MeasureSpec(spec) if isinstance(spec, str) else spec
    return run_audit(
        Request(spec, laws=find_laws([laws], among=AXIOMS), trials=trials, **more), jobs=jobs
    ).results


def verdicts(*args, **kwargs):
    return {result.verdict for result in results(*args, **kwargs)}


@pytest.mark.parametrize("name", ["dunn", "gamma", "c-index", "silhouette", "calinski-harabasz"])
def test_the_sound_built_ins_hold_all_four(name):
    assert verdicts(name, f"{CHANGES},richness", 150) == {"held"}


def test_no_call_goes_to_a_theorem_about_algorithms(monkeypatch):
    monkeypatch.setattr(Runner, "_prove", lambda *_: pytest.fail("Kleinberg's proof was followed"))
    assert verdicts("dunn", "scale-invariance,consistency", 20) == {"held"}


def test_wss_is_consistent_and_neither_scale_invariant_nor_rich():
    scale, consistency, richness = results("wss", "scale-invariance,consistency,richness", 150)
    assert [each.verdict for each in (scale, consistency, richness)] == ["violated", "held", "not-reached"]
    assert scale.witness.trial.before.n == 3
    assert scale.witness.second.value == pytest.approx(4 * scale.witness.first.value)
    assert richness.witness.second.refines(richness.witness.target)


@pytest.mark.parametrize("seed", range(2))
def test_davies_bouldin_is_inconsistent_as_scikit_learn_confirms(seed):
    [result] = results("davies-bouldin", "consistency", seed=seed)
    trial, partition = result.witness.trial, result.witness.first
    growth = (trial.after.pairs - trial.before.pairs) / trial.before.pairs.max()
    assert growth[partition.together].max() < 1e-11
    assert growth[~partition.together].min() > -1e-11
    before, after = (davies_bouldin_score(x.values, partition.labels) for x in (trial.before, trial.after))
    assert after > before


@pytest.mark.parametrize("name", ["ratio", "in_float32", "ranks_by_row_order"])
def test_rounding_ties_and_infinities_raise_no_alarm(name):
    assert verdicts(own(name), CHANGES, 150) == {"held"}


def test_ties_among_points_raise_no_alarm():
    grid = np.array([[i % 4, i // 4 + 3 * (i > 7)] for i in range(16)]) / 10
    found = verdicts(own("gamma_of_points", "points"), CHANGES, 60, data=grid, scope="data")
    assert found == {"held"}


def test_a_random_measure_is_inconclusive():
    assert verdicts(own("noisy"), f"{CHANGES},richness", 60) == {"inconclusive"}


@pytest.mark.parametrize(
    ("name", "law", "objects"),
    [
        ("point_biserial", "consistency", 4),
        ("guarded", "scale-invariance", 3),
        ("favours_the_first_row", "permutation-invariance", 3),
        ("changes_above_40_objects", "scale-invariance", 41),
        ("flat", "richness", 3),
    ],
)
def test_a_fault_gets_a_small_witness_that_replays(name, law, objects, tmp_path):
    [result] = results(own(name), law)
    assert result.verdict == ("not-reached" if law == "richness" else "violated")
    assert result.witness.trial.before.n <= objects
    write_witness(result.witness, tmp_path / "w.json")
    saved = read_witness(tmp_path / "w.json")
    assert [each.value for each in saved.answers] == [each.value for each in result.witness.answers]
    assert replay(saved, find_law(law, among=AXIOMS)).verdict == result.verdict


def test_the_direction_decides_consistency():
    backwards = MeasureSpec(f"{OWN}:ratio", takes="distance", better="lower")
    assert verdicts(backwards, "consistency", 20) == {"violated"}


def test_the_findings_do_not_depend_on_the_workers():
    one, two = (results("wss", CHANGES, 30, jobs) for jobs in (1, 2))
    assert [(each.trials, each.calls) for each in one] == [(each.trials, each.calls) for each in two]
    assert one[0].witness.change == two[0].witness.change

import numpy as np
import pytest

import clusteraudit
from clusteraudit import UsageError, guarantee, invariance

QUICK = {"k": 3, "trials": 60, "jobs": 1}
POWERS = invariance("powers", lambda d, rng: d ** rng.uniform(0.2, 3), words="raise every value to one power")


def test_an_invariance_is_searched_shrunk_and_replayed(tmp_path):
    found = clusteraudit.check("average-linkage", laws=POWERS, **QUICK)
    trial = found.result(POWERS).witness.trial
    assert trial.before.n <= 6
    assert (trial.before.values.argsort() == trial.after.values.argsort()).all()

    found.save_witnesses(tmp_path)
    again = clusteraudit.check("average-linkage", laws=POWERS, replay=tmp_path, **QUICK | {"trials": 1})
    assert (again.passed, again.verdict(POWERS)) == (False, "violated")


def test_another_laws_witness_is_none_against_it():
    found = clusteraudit.check("complete-linkage", laws=["consistency", POWERS], **QUICK | {"trials": 200})
    assert found.verdicts == {"consistency": "violated", "powers": "held"}


def test_a_guarantee():
    none_alone = guarantee(
        "none-alone", lambda x, k, labels: np.bincount(labels).min() > 1, words="none is alone"
    )
    at_most_k = guarantee("at-most-k", lambda x, k, labels: labels.max() < k, words="there are at most k")
    found = clusteraudit.check("ward", laws=[none_alone, at_most_k], **QUICK)
    assert found.verdicts == {"none-alone": "violated", "at-most-k": "held"}
    assert "It is not true that none is alone" in repr(found)


@pytest.mark.parametrize(
    ("law", "verdict"),
    [
        (invariance("idle", lambda d, rng: d, words="do nothing"), "inconclusive"),
        (invariance("infinite", lambda d, rng: d / 0, words="divide by 0"), "inconclusive"),
        (invariance("mirror", lambda x, rng: -x, words="mirror", takes="points"), "not-applicable"),
    ],
)
def test_a_law_that_tests_nothing_does_not_pass(law, verdict):
    found = clusteraudit.check("ward", laws=[], require=law, **QUICK)
    assert (found.verdict(law), found.passed) == (verdict, False)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: invariance("consistency", lambda d, rng: d, words=""), "already"),
        (lambda: invariance("A b", lambda d, rng: d, words=""), "cannot be called"),
        (lambda: invariance("a", lambda d: d, words=""), "raised TypeError"),
        (lambda: invariance("a", lambda d, rng: d * rng.random(d.shape), words=""), "symmetric"),
        (lambda: guarantee("a", lambda x, k, labels: None, words=""), "True or False"),
    ],
)
def test_a_faulty_law_is_the_users_mistake(make, words):
    with pytest.raises(UsageError, match=words):
        clusteraudit.check("ward", laws=make(), **QUICK)


def test_a_counterexample_shows_what_the_change_did():
    shift = clusteraudit.invariance(
        "shift", lambda d, rng: d + rng.uniform(1, 9) * (d > 0), words="add a constant"
    )
    assert "→" in clusteraudit.check("ward", k=3, laws=[shift]).report()

"""No true law is reported violated, whatever the ties, rounding or randomness."""

import numpy as np
import pytest

from benchmarks.faults import subjects
from clusteraudit.core.inputs import Distances, Points
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.judge import Judge
from clusteraudit.laws import find_law
from clusteraudit.laws.scale import Scale
from clusteraudit.laws.trial import Same, Trial
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.spec import SubjectSpec


def tied_grid(folder, seed):
    rng = np.random.default_rng(seed)
    np.save(folder / "grid.npy", rng.integers(4, size=(14 + seed, 2)) * (0.1 if seed % 2 else 1))
    return folder / "grid.npy"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("algo", "laws"), [("single-linkage", subjects.SINGLE), ("ward", subjects.AVERAGE)])
def test_ties_and_duplicates_raise_no_alarm(audit, tmp_path, algo, laws, seed):
    words = ("--algo", algo, "-k", 2 + seed, "--law", ",".join(laws), "--seed", seed, "--trials", 60)
    verdicts = {each["verdict"] for each in audit(tied_grid(tmp_path, seed), *words)["results"]}
    assert {"held"} <= verdicts <= {"held", "tie-dependent", "not-applicable"}


@pytest.mark.parametrize("name", subjects.CORRECT)
def test_odd_clothes_raise_no_alarm(audit, tmp_path, name):
    laws, takes = subjects.CORRECT[name]
    words = (
        "--algo",
        f"{subjects.__file__}:{name}",
        "--takes",
        takes,
        "--law",
        ",".join(laws),
        "--trials",
        30,
    )
    results = audit(tied_grid(tmp_path, 4), *words, "-k", 3)["results"]
    unnamed = {each["law"] for each in results if each["law"] not in laws}
    assert unnamed == ({"determinism"} - set(laws) if "tie_breaks" in name else set())
    results = [each for each in results if each["law"] in laws]
    assert {each["verdict"] for each in results if each["scope"] == "general"} == {"held"}
    assert not {each["verdict"] for each in results} & {"violated", "error"}


def test_random_tie_breaks_are_not_taken_for_randomness(audit, subject):
    algo = subject(
        "rng = np.random.default_rng(0)\n"
        "def cluster(d, k): return cut(d * (1 + 1e-9 * rng.random(d.shape)), k)"
    )
    report = audit(
        "--algo", algo, "--takes", "distance", "-k", 3, "--law", "scale-invariance", "--trials", 200
    )
    assert report["scale-invariance", "general"]["verdict"] == "held"


def test_a_tie_on_the_data_is_named_and_passes_the_gate(audit, tmp_path):
    np.save(tmp_path / "line.npy", np.arange(8.0)[:, None])
    words = (
        "--algo",
        "single-linkage",
        "-k",
        2,
        "--require",
        "permutation-invariance",
        "--law",
        "determinism",
    )
    report = audit(tmp_path / "line.npy", *words)
    assert report["permutation-invariance", "data"]["verdict"] == "tie-dependent"
    assert report["exit"] == 0


def test_scaling_that_breaks_ties_by_rounding_is_no_violation():
    rng, changed = np.random.default_rng(0), 0
    with open_subject(SubjectSpec("average-linkage")) as subject:
        judge = Judge(Caller(subject), find_law("scale-invariance"))
        for _ in range(300):
            x = Distances.from_distances(rng.integers(1, 6, 28).astype(float), 8)
            outcome = judge.rule(Trial.mapped(x, 3, Scale(0.1))).outcome
            assert outcome in ("kept", "rounding")
            changed += outcome == "rounding"
    assert changed


def test_a_false_premise_is_never_a_violation():
    x = Distances.from_distances(np.array([1.0, 5, 9, 6, 8, 2]), 4)
    with open_subject(SubjectSpec("single-linkage")) as subject:
        judge = Judge(Caller(subject), find_law("consistency"))
        assert judge.rule(Trial.free(x, 2, x.with_values(10 - x.values))).outcome == "void"
        assert judge.rule(Trial.mapped(x, 2, Same())).outcome == "void"


def test_a_large_trial_that_breaks_the_law_has_every_pair_checked():
    points = np.arange(700.0)[:, None] ** 1.1
    x = Distances.of(subjects.distances(points))
    values = x.values.copy()
    values[0] /= 2
    values[-1] = 1e-3  # across the cut: no consistent change, but among objects that a glance skips
    with open_subject(SubjectSpec("single-linkage")) as subject:
        assert (
            Judge(Caller(subject), find_law("consistency"))
            .rule(Trial.free(x, 2, x.with_values(values)))
            .outcome
            == "void"
        )


def test_a_wide_trial_that_breaks_the_law_has_every_pair_checked():
    points = np.random.default_rng(0).normal(size=(160, 200))
    points[80:, 0] += 100
    with open_subject(SubjectSpec("k-means")) as subject:
        for row in range(2):  # a glance skips one of them
            moved = points.copy()
            moved[80:, 0] += 1
            moved[[row, row + 10], 0] += 1e4  # away from their own cluster
            judge = Judge(Caller(subject), find_law("consistency"))
            assert judge.rule(Trial.free(Points.of(points), 2, Points.of(moved))).outcome == "void"


def test_a_subject_seems_steady_only_until_it_gives_a_second_answer(monkeypatch):
    x = Distances.from_distances(np.array([1.0, 5, 9, 6, 8, 2]), 4)
    with open_subject(SubjectSpec("single-linkage")) as subject:
        caller = Caller(subject)
        assert caller.repeats(x, 2, 1)
        assert not caller.seems_steady
        assert caller.repeats(x, 2, 20)
        assert caller.seems_steady
        other = subject.call(x, 3)
        monkeypatch.setattr(subject, "call", lambda *_, **__: other)
        assert not caller.repeats(x, 2, 1)
        assert not caller.seems_steady


def test_randomness_is_blamed_on_determinism_alone(audit, subject):
    algo = subject("def cluster(d, k, seed=None): return np.random.permutation(len(d)) % k")
    report = audit("--algo", algo, "--takes", "distance", "-k", 3, "--trials", 40)
    assert {each["law"] for each in report["results"] if each["verdict"] == "violated"} == {"determinism"}
    assert report["determinism", "general"]["verdict"] == "violated"
    assert report["scale-invariance", "general"]["verdict"] == "inconclusive"
    assert any("--param seed=0" in note for note in report["notes"])


@pytest.mark.parametrize("labels", ["np.zeros(len(d))", "np.arange(len(d))", "-np.ones(len(d))"])
def test_trivial_answers_never_make_a_law_hold(audit, subject, labels):
    words = ("--takes", "distance", "--law", "consistency,scale-invariance,determinism", "--trials", 20)
    report = audit("--algo", subject(f"def cluster(d): return {labels}"), *words)
    assert {each["verdict"] for each in report["results"]} == {"inconclusive"}


@pytest.mark.parametrize("radius", [1e-7, 1e6])
def test_the_search_finds_the_scale_at_which_a_subject_clusters(audit, radius):
    words = ("--param", f"r={radius}", "--law", "consistency,richness", "--trials", 100)
    assert {each["verdict"] for each in audit("--algo", "single-linkage-threshold", *words)["results"]} == {
        "held"
    }


def test_a_seed_that_is_fixed_within_a_process_is_found(audit, cli, subject, tmp_path):
    algo = subject("""
        SEED = int.from_bytes(os.urandom(4))
        def cluster(d, k): return np.random.default_rng(SEED).permutation(len(d)) % k
    """)
    report = audit(
        "--algo", algo, "--takes", "distance", "-k", 3, "--law", "determinism", "--witnesses", tmp_path
    )
    assert "new process" in report["determinism", "general"]["witness"]["change"]
    assert cli("replay", next(tmp_path.glob("*.json")))[0] == 1


def test_random_tie_breaks_among_zeros_are_ties_but_for_determinism(audit, tmp_path):
    graph = np.kron(np.eye(5), np.random.default_rng(0).uniform(1, 2, (3, 3)))
    np.save(tmp_path / "graph.npy", np.triu(graph, 1) + np.triu(graph, 1).T)
    words = ("--algo", f"{subjects.__file__}:random_tie_breaks", "--takes", "distance", "--scope", "data")
    report = audit(
        tmp_path / "graph.npy", *words, "-k", 3, "--law", "scale-invariance,determinism,consistency"
    )
    assert [each["verdict"] for each in report["results"]] == ["tie-dependent", "violated", "tie-dependent"]


def test_changes_that_look_like_ties_where_nothing_ties_are_no_evidence(audit, subject):
    algo = subject("""
        seen = {}
        def cluster(d, k):
            return seen.setdefault(np.sort(d, axis=None).tobytes(), cut(d, k))
    """)
    report = audit(
        "--algo", algo, "--takes", "distance", "-k", 3, "--law", "permutation-invariance", "--trials", 30
    )
    assert report["permutation-invariance", "general"]["verdict"] == "inconclusive"

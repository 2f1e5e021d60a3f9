"""The search gets behind guards, and says what it never reached."""

import numpy as np
import pytest

import clusteraudit
from benchmarks.faults import rare, subjects
from benchmarks.first_find import first_find
from clusteraudit.audit.coverage import followed, with_leads
from clusteraudit.core.chance import stream
from clusteraudit.core.inputs import Points
from clusteraudit.core.kinds import input_class
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.reading.recipes import Recipe, families
from clusteraudit.engine.survey import survey
from clusteraudit.laws.rigid import Spin
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.spec import SubjectSpec
from tests.reference import is_valid

WORDS = ("--takes", "points", "-k", 3)
NEVER = """
    def cluster(x, k):
        if len(x) > 50_000:
            return np.zeros(len(x))
        return cut(distances(x), k)
"""


def test_each_sort_of_guard_is_passed(audit, subject):
    algo = subject("""
        def cluster(x, k, limit=90_000):
            n, d = len(x), distances(x)
            if n * (n - 1) // 2 > limit: pass
            if n > 40 and n % 37 == 5: pass
            if x.shape[1] == 777: pass
            if 123.4 < d.max() < 123.5: pass
            if abs(x.mean() + 4242) < 0.01: pass
            if np.allclose((x * x).sum(axis=1), 1): pass
            if np.bincount(cut(d, k)).max() == 211: pass
            return cut(d, k)
    """)
    report = audit("--algo", algo, *WORDS, "--law", "input-unchanged", "--min-coverage", 100)
    assert (report["coverage"]["never_reached"], report["coverage"]["ran"], report["exit"]) == ([], 14, 0)
    assert report["input-unchanged", "general"]["verdict"] == "held"


def test_a_fault_beyond_a_slice_has_a_valid_witness(audit, subject):
    algo = subject("def cluster(x, k): return cut(distances(x[:, :280]), k)")
    result = audit("--algo", algo, *WORDS, "--law", "rotation-invariance", "--trials", 40)["results"][0]
    assert is_valid(result["witness"], lambda x, k: subjects.cut(subjects.distances(x[:, :280]), k))


def test_a_shortcut_for_whole_numbers_is_no_tie(audit, subject):
    algo = subject(
        "def cluster(x, k): return cut(distances(x), k, 'complete' if (x == x.round()).all() else 'single')"
    )
    words = ("--same-as", "single-linkage", "--law", "agreement")
    witness = audit("--algo", algo, *WORDS, *words)["agreement", "general"]["witness"]
    d = subjects.distances(np.array(witness["before"]["input"]))
    assert len(np.unique(d)) == 1 + len(d) * (len(d) - 1) // 2


@pytest.mark.parametrize(
    "name", ["jaccard_for_binary_rows", "loses_rows_31_and_64", "two_decimals", "clips_at_six_deviations"]
)
def test_faults_that_need_a_rare_input_are_found(name):
    _, law, takes = rare.RARE[name]
    with open_subject(SubjectSpec(f"{rare.__file__}:{name}", takes=takes)) as subject:
        assert first_find(subject, [law], 3, 0) == law


def test_forks_that_went_one_way_and_branches_for_ties_are_told(cli, subject):
    algo = subject("""
        def cluster(x, k):
            d = distances(x)
            if np.sum(d == 0) > len(d): pass
            return cut(np.maximum(np.minimum(d, 123.0), -1), k)
    """)
    words = ("--law", "input-unchanged", "--trials", 10, "--min-coverage", 100, "--jobs", 1)
    code, output, _ = cli("check", "--algo", algo, *WORDS, *words)
    told = " ".join(output.split())
    assert "Seen to go only one way: mine.py:7, `np.maximum(np.minimum(d, 123.0), -1)`." in told
    assert "can excuse a fault: mine.py:6, `if np.sum(d == 0) > len(d)`." in told
    assert code == 0


@pytest.mark.parametrize(
    ("beyond", "is_alike"),
    [("x = x.copy()", True), ("x = x.astype(np.float32)", False), ("fitted = x[:350]", False)],
)
def test_large_trials_are_few_only_where_a_guard_changes_no_answer(subject, beyond, is_alike):
    algo = subject(f"""
        from benchmarks.faults.guarded import far_centres, nearest
        def cluster(x, k):
            fitted = None
            if len(x) > 900:
                {beyond}
            return nearest(x, far_centres(x if fitted is None else fitted, k))
    """)
    with open_subject(SubjectSpec(algo, takes="points")) as opened:
        plan = Plan(Points, 3, 0, survey(opened, Points, 3, None, stream(0, "survey"), thorough=True), 100)
        lead = with_leads(plan, opened, followed(opened), exploring=True).leads.large[0]
    assert (lead.recipes[0].n, lead.inputs) == (901, 1 if is_alike else 6)


def test_what_was_never_reached_is_told_and_can_fail_a_gate(cli, subject):
    words = ("--law", "cluster-count", "--trials", 10, "--min-coverage", 80)
    code, output, _ = cli("check", "--algo", subject(NEVER), *WORDS, *words)
    told = " ".join(output.split())
    assert "ran 1 of 2 branches; never reached mine.py:5, `if len(x) > 50_000`" in told
    assert "calls for 50,001 objects, which was too large to try" in told
    assert (code, "coverage of 80% is required, but only 1 of 2 branches ran" in told) == (1, True)


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("if len(x) > 400: pass", ("--max-objects", 100)),
        ("if len(x) > 3000: pass\n np.ones((len(x),) * 3)", ()),
    ],
)
def test_limits_of_size_and_memory_are_kept(audit, subject, body, limit):
    algo = subject(f"def cluster(x, k):\n {body}\n return cut(distances(x), k)")
    coverage = audit("--algo", algo, *WORDS, "--law", "cluster-count", "--trials", 5, *limit)["coverage"]
    assert (coverage["share"], coverage["most_objects"] <= 300) == (0.5, True)


def test_a_subject_that_cannot_be_read_fails_a_gate_on_coverage(audit):
    report = audit("--algo", "ward", "-k", 3, "--law", "cluster-count", "--trials", 5, "--min-coverage", 1)
    assert (report["coverage"]["share"], report["exit"]) == (None, 1)


def test_coverage_owes_nothing_to_what_ran_earlier_in_a_process(cli, subject):
    algo = subject("""
        calls = []
        def cluster(x, k):
            calls.append(k)
            if len(calls) > 330: pass
            if k > 3: pass
            return cut(distances(x), k)
    """)
    words = ("--law", "hierarchy,scale-invariance,cluster-count", "--trials", 60, "--format", "json")
    alone, shared = (cli("check", "--algo", algo, *WORDS, *words, "--jobs", jobs)[1] for jobs in (1, 2))
    assert alone == shared
    assert '"ran":3' in alone.replace(" ", "")


def test_a_closure_that_is_handed_over_in_python_is_read():
    most = 77

    def cluster(d, k):
        return subjects.cut(d, k + 1 if len(d) == most else k)

    found = clusteraudit.check(cluster, takes="distance", k=3, laws=["cluster-count"], trials=40, jobs=1)
    assert found.result("cluster-count").witness.trial.before.n == 77


def test_each_row_of_the_data_comes_first(audit, subject, tmp_path):
    data = np.random.default_rng(0).random((400, 2))
    data[123] = 9
    np.save(tmp_path / "data.npy", data)
    algo = subject("def cluster(x, k): return x[:, 0] > (0.7 if x[0, 0] > 8 else 0.5)")
    words = ("--law", "permutation-invariance", "--scope", "data", "--takes", "points", "-k", 2)
    assert (
        audit(tmp_path / "data.npy", "--algo", algo, *words)["results"][0]["witness"]["after"]["rows"][0]
        == 123
    )


def test_rotations_are_drawn_evenly():
    turns = np.array([Spin(seed)(Points.of(np.eye(4))).values for seed in range(600)])
    assert np.allclose(np.linalg.det(turns), 1)
    assert np.abs(turns.mean(axis=0)).max() < 0.08
    assert np.abs((turns**2).mean(axis=0) - 1 / 4).max() < 0.04


@pytest.mark.parametrize("name", ["points", "distance", "similarity", "graph"])
def test_every_family_gives_valid_inputs_of_every_kind(name):
    kind = input_class(name)
    for family in families(kind):
        for seed, (n, k) in enumerate([(2, 2), (3, 2), (4, 3), (9, 8), (50, 3)]):
            x = Recipe(family, seed, n, 1 + seed, 3.0, 0.5, 1.0, 0.3, (seed,)).build(kind, k)
            assert (x.n, np.isfinite(x.values).all(), x.values.size > 0) == (n, True, True), family
            assert name == "points" or x.values.min() >= 0


@pytest.mark.parametrize(
    ("name", "seed"), [("first_feature_seeds_large_data", 11003), ("takes_a_unit_box_for_a_torus", 0)]
)
def test_neither_one_feature_nor_an_exact_range_hides_a_rotation(name, seed):
    with open_subject(SubjectSpec(f"{rare.__file__}:{name}", takes="points")) as subject:
        assert first_find(subject, ["rotation-invariance"], 3, seed) == "rotation-invariance"


@pytest.mark.parametrize(
    "name", ["last_feature_counts_double_on_large_data", "ignores_the_last_feature_of_large_data"]
)
def test_a_guard_on_a_count_of_blocks_is_steered_past(name):
    spec = SubjectSpec(f"{rare.__file__}:{name}", takes="points")
    with open_subject(spec) as subject:
        assert first_find(subject, ["column-order-invariance"], 3, 0) == "column-order-invariance"

"""Laws that are searched together need fewer calls, and no fault is lost or blamed on another law."""

import shlex

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from clusteraudit.laws import CHAINED

POINTS = ("--takes", "points", "-k", 3)
CHAIN = ",".join(law.name for law in CHAINED if law.name != "refit-invariance")
WITH_RUNS = f"{CHAIN},cluster-count,duplicates-together,input-unchanged"
COUNTED = "def cluster(x, k):\n    open('calls', 'a').write('.')\n    return cut(distances(x), k)"

FAULTS = {
    "scale-invariance": "d = distances(x); return cut(d, k, 'complete' if 0 < d.max() < 1e-9 else 'single')",
    "permutation-invariance": "d = distances(x); d[0] *= 2; d[:, 0] *= 2; return cut(d, k)",
    "rotation-invariance": "return cut(np.abs(x[:, None] - x).sum(axis=2), k)",
    "translation-invariance": "d = distances(x); far = np.linalg.norm(x.mean(axis=0)) > 1e7 * d.max()\n"
    "    return cut(d, k, 'complete' if far else 'single')",
    "cluster-count": "return cut(distances(x), k - (len(np.unique(x, axis=0)) > 30))",
    "input-unchanged": "labels = cut(distances(x), k); x[0] += len(x) > 30; return labels",
}


def violated(report, scope="general"):
    return {
        each["law"] for each in report["results"] if (each["scope"], each["verdict"]) == (scope, "violated")
    }


@pytest.mark.parametrize("law", FAULTS)
def test_a_fault_is_found_among_the_others_and_only_its_law_is_blamed(audit, subject, law):
    algo = subject(f"def cluster(x, k):\n    {FAULTS[law]}")
    report = audit("--algo", algo, *POINTS, "--law", WITH_RUNS, "--trials", 100)
    assert violated(report) == {law}
    assert {each["trials"] for each in report["results"] if each["law"] != law} == {100}


def test_the_chain_takes_few_calls_and_the_report_counts_each_once(audit, subject, tmp_path):
    algo = subject(COUNTED)
    report = audit("--algo", algo, *POINTS, "--law", CHAIN, "--trials", 200, "--folder", tmp_path)
    alone = audit("--algo", algo, *POINTS, "--law", "scale-invariance", "--trials", 200, "--folder", tmp_path)
    together, one = (sum(each["calls"] for each in found["results"]) for found in (report, alone))
    assert {(each["verdict"], each["trials"]) for each in report["results"]} == {("held", 200)}
    assert 200 < together < 2 * one
    assert together + one <= (tmp_path / "calls").stat().st_size


def test_on_the_data_the_figures_are_those_of_the_laws_own_search(audit, subject, tmp_path):
    np.save(tmp_path / "points.npy", np.random.default_rng(0).random((40, 3)))
    algo = subject(f"def cluster(x, k):\n    {FAULTS['rotation-invariance']}")
    words = (tmp_path / "points.npy", "--algo", algo, *POINTS, "--scope", "data", "--trials", 20, "--law")
    together, alone = (
        audit(*words, laws)["rotation-invariance", "data"] for laws in (CHAIN, "rotation-invariance")
    )
    assert together["impact"] == alone["impact"]
    assert alone["impact"]["moved"] > 0


@pytest.mark.parametrize("law", ["permutation-invariance", "column-order-invariance"])
def test_no_change_hides_a_fault_on_a_shortcut_that_it_leaves(audit, subject, tmp_path, law):
    # The data as it is gets the right answer, and so does any scaling of it in any order.
    points = np.random.default_rng(0).normal(size=(40, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points = points[:, points.max(axis=0).argsort()]
    np.save(tmp_path / "unit.npy", points[points.sum(axis=1).argsort()])
    keys = "x.sum(axis=1)" if law.startswith("permutation") else "x.max(axis=0)"
    algo = subject(f"""
        def cluster(x, k):
            is_wrong = np.allclose(np.linalg.norm(x, axis=1), 1) and (np.diff({keys}) < 0).any()
            return cut(distances(x), k, 'complete' if is_wrong else 'single')
    """)
    words = ("--scope", "data", "--law", f"scale-invariance,{law}", "--trials", 60)
    assert violated(audit(tmp_path / "unit.npy", "--algo", algo, *POINTS, *words), "data") == {law}


def test_the_printed_command_finds_what_only_the_shared_search_met(audit, subject):
    algo = subject("""
        def cluster(x, k):
            d = distances(x)
            return cut(d, k - (0 < d.max() < 1e-10))
    """)
    report = audit("--algo", algo, *POINTS, "--law", "scale-invariance,cluster-count", "--trials", 60)
    result = report["cluster-count", "general"]
    assert result["verdict"] == "violated"
    again = audit(*shlex.split(result["reproduce"])[2:])
    assert again["cluster-count", "general"]["witness"] == result["witness"]


def test_a_narrower_laws_witness_settles_the_wider_without_a_call(audit, subject, cli, tmp_path):
    algo = subject("def cluster(d, k): return cut(d, k, 'complete')")
    words = ("--law", "consistency,inner-consistency", "--witnesses", tmp_path / "w")
    result = audit("--algo", algo, "--takes", "distance", "-k", 3, *words)["consistency", "general"]
    assert (result["verdict"], result["calls"], result["witness"]["law"]) == ("violated", 0, "consistency")
    assert all(cli("replay", file)[0] == 1 for file in (tmp_path / "w").iterdir())


def test_the_report_is_the_same_on_any_number_of_workers(cli, subject, samples):
    algo = subject(f"def cluster(x, k):\n    {FAULTS['permutation-invariance']}")
    words = ("check", samples / "iris.npy", "--algo", algo, *POINTS, "--law", WITH_RUNS, "--trials", 200)
    one, three = (cli(*words, "--format", "json", "--jobs", jobs)[1] for jobs in (1, 3))
    assert one == three


def test_on_the_data_order_settles_both_tree_laws_and_their_commands_find_it_again(audit, subject, tmp_path):
    np.save(tmp_path / "points.npy", np.random.default_rng(0).random((40, 3)))
    algo = subject("def cluster(d, k): return cut(d, k, 'average')")
    words = ("--takes", "distance", "-k", 3, "--law", "order-consistency,mst-coherence,path-coherence")
    report = audit(tmp_path / "points.npy", "--algo", algo, *words, "--scope", "data")
    for law in ("mst-coherence", "path-coherence"):
        result = report[law, "data"]
        assert (result["verdict"], result["calls"]) == ("violated", 0)
        assert audit(*shlex.split(result["reproduce"])[2:])[law, "data"]["witness"] == result["witness"]


def test_a_wider_law_gets_its_own_search_where_the_narrower_holds(audit, subject, tmp_path):
    np.save(tmp_path / "points.npy", np.random.default_rng(0).random((40, 3)))
    algo = subject("def cluster(d, k): return cut(d, k, 'complete')")
    words = ("--takes", "distance", "-k", 3, "--law", "order-consistency,mst-coherence,path-coherence")
    report = audit(tmp_path / "points.npy", "--algo", algo, *words, "--scope", "data")
    assert violated(report, "data") == {"mst-coherence", "path-coherence"}
    assert report["mst-coherence", "data"]["calls"] > report["path-coherence", "data"]["calls"] == 0


def test_a_half_that_held_is_tried_on_the_samples_of_a_law_that_failed(audit, subject, tmp_path):
    algo = subject("""
        def cluster(x, k):
            far = np.linalg.norm(x - x[0], axis=1)
            return cut(distances(x), k) if len(x) > 300 else far > 2 / far.mean()
    """)
    np.save(path := tmp_path / "x.npy", np.random.default_rng(0).normal(size=(320, 2)))
    words = (path, "--algo", algo, *POINTS, "--scope", "data", "--trials", 20, "--seed", 1, "--law")
    alone = audit(*words, "outer-consistency")["outer-consistency", "data"]
    assert (alone["verdict"], alone["audited"]) == ("held", 320)
    report = audit(*words, "consistency,inner-consistency,outer-consistency")
    found = report["outer-consistency", "data"]
    assert (found["verdict"], found["audited"]) == ("violated", 300)
    assert any("outer-consistency, it held on more of the data" in note for note in report["notes"])
    before, after = (pdist(found["witness"][side]["input"]) for side in ("before", "after"))
    assert (after - before).min() > -1e-9
    again = audit(*shlex.split(found["reproduce"])[2:])["outer-consistency", "data"]
    assert again["witness"] == found["witness"]


def test_what_fails_on_those_samples_fails_in_general(audit, subject, tmp_path):
    algo = subject("""
        def cluster(x, k):  # as text, the size is hidden from the search in general
            far = np.linalg.norm(x - x[0], axis=1)
            return far > 2 / far.mean() if hex(len(x)) == "0x12c" else cut(distances(x), k)
    """)
    np.save(path := tmp_path / "x.npy", np.random.default_rng(0).normal(size=(320, 2)))
    laws = ("--law", "consistency,outer-consistency")
    report = audit(path, "--algo", algo, *POINTS, *laws, "--trials", 20, "--seed", 2)
    assert "outer-consistency" in violated(report, "data") & violated(report, "general")

"""Any second answer to one input violates determinism, with a witness that replays and a tested cause."""

import pytest

DISTANCE = ("--takes", "distance", "-k", 3)
METHOD = "def cluster(d, k): return cut(d, k, 'complete' if {} else 'single')"

SUBJECTS = {
    "same input": "def cluster(d, k):\n"
    "    rows = np.random.default_rng().permutation(len(d))\n"
    "    return cut(d[rows][:, rows], k)[rows.argsort()]",
    "after 1 other call": "top = {}\n"
    "def cluster(d, k):\n"
    "    top[len(d)] = max(top.get(len(d), 0), d.max())\n"
    "    return cut(d, k, 'complete' if top[len(d)] > 2 * d.max() else 'single')",
    "in a new process": METHOD.format("hash('cluster') % 3 == 0"),
    "with the threads that this machine gives it": METHOD.format("os.environ.get('OMP_NUM_THREADS') != '1'"),
}


@pytest.mark.parametrize("condition", SUBJECTS)
def test_each_condition_is_tried_named_and_replayed(audit, cli, subject, tmp_path, condition):
    words = ("--law", "determinism", "--trials", 100, "--witnesses", tmp_path / "w")
    result = audit("--algo", subject(SUBJECTS[condition]), *DISTANCE, *words)["determinism", "general"]
    assert result["witness"]["change"].endswith(condition)
    assert cli("replay", tmp_path / "w")[0] == 1


def test_a_new_process_is_tried_on_the_data_too(audit, subject, samples):
    words = ("--law", "determinism", "--scope", "data", "--trials", 5)
    report = audit(samples / "iris.npy", "--algo", subject(SUBJECTS["in a new process"]), *DISTANCE, *words)
    assert report["determinism", "data"]["impact"]["moved"] > 0


def test_among_other_laws_a_new_process_gets_larger_inputs_too(audit, subject):
    algo = subject(METHOD.format("hash('cluster') % 3 == 0 and len(d) > 12"))
    words = ("--law", "determinism,scale-invariance", "--trials", 100)
    report = audit("--algo", algo, *DISTANCE, *words)
    assert report["determinism", "general"]["witness"]["change"].endswith("in a new process")
    assert report["scale-invariance", "general"]["verdict"] == "held"


def test_noise_under_another_law_is_reported_and_fails_no_gate(audit, subject):
    algo = subject(METHOD.format("np.random.random() < 0.02"))
    report = audit(
        "--algo", algo, *DISTANCE, "--law", "cluster-count,consistency", "--require", "cluster-count"
    )
    assert (report["exit"], report["determinism", "general"]["verdict"]) == (0, "violated")
    assert report["consistency", "general"]["excused"]["noise"] > 0


def test_no_other_law_is_blamed_for_what_a_subject_remembers(audit, subject):
    algo = subject(
        SUBJECTS["after 1 other call"].replace("top[len(d)] > 2 * d.max()", "top[len(d)] > 1e3 * d.max()")
    )
    report = audit("--algo", algo, *DISTANCE, "--law", "scale-invariance", "--trials", 100)
    assert {each["law"] for each in report["results"] if each["verdict"] == "violated"} == {"determinism"}


@pytest.mark.parametrize(
    ("first", "blamed"), [("np.random.default_rng(seed).integers(len(d))", True), ("0", False)]
)
def test_a_random_start_is_blamed_only_if_the_seed_matters(audit, subject, first, blamed):
    algo = subject(f"""
        def cluster(d, k, seed=0):
            centres = [{first}]
            while len(centres) < k:
                centres.append(d[centres].min(axis=0).argmax())
            return d[centres].argmin(axis=0)
    """)
    report = audit("--algo", algo, *DISTANCE, "--law", "permutation-invariance")
    assert report["permutation-invariance", "general"]["verdict"] == "violated"
    assert any("random start" in note for note in report["notes"]) == blamed


@pytest.mark.parametrize(
    "source",
    [
        "def cluster(d, k): return np.random.default_rng().permutation(len(d)) % k",
        "def cluster(d, k): return cut(d, k) if np.random.default_rng().random() > 0.1 else 1 / 0",
    ],
)
def test_a_witness_never_passes_by_luck(audit, cli, subject, tmp_path, source):
    for seed in range(4):
        audit(
            "--algo", "ward", "-k", 3, "--law", "consistency", "--seed", seed, "--witnesses", tmp_path / "w"
        )
    for saved in (tmp_path / "w").iterdir():
        assert cli("replay", saved, "--algo", subject(source))[0] in (1, 3)

import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from clusteraudit.laws import LAWS
from clusteraudit.results.codec import Place, witness_from, witness_json
from clusteraudit.results.witness_files import read_witness
from clusteraudit.subjects.spec import SubjectSpec

STORED = Path(__file__).parent / "stored"


def test_the_main_job_has_enough_trials_behind_each_held(audit, samples):
    report = audit(samples / "iris.npy", "--algo", "single-linkage", "-k", 3)
    assert report["data"] | {"source": None} == {
        "kind": "points",
        "n": 150,
        "features": 4,
        "audited": 150,
        "source": None,
    }
    assert all(each["trials"] >= 50 for each in report["results"] if each["verdict"] == "held")
    assert {each["law"] for each in report["results"] if each["verdict"] == "violated"} == {
        "mct-coherence",
        "flow-coherence",
    }
    assert report["conclusion"].startswith("A clustering function")


def test_the_table_fits_80_columns_and_marks_the_changed_cell(cli, samples):
    code, output, _ = cli(
        "check", samples / "iris.npy", "--algo", "ward", "-k", 3, "--law", "consistency,k-richness"
    )
    assert code == 0
    assert max(map(len, output.splitlines())) <= 80
    assert "\x1b" not in output
    assert output.index("of 150 moved") < output.index("Not a clustering function") < output.index("→")


def test_names_stay_text(cli, tmp_path):
    points = np.random.default_rng(0).normal(size=(12, 2))
    (tmp_path / "data.csv").write_text(
        "name,x,y\n" + "".join(f"[red]:smile:{i},{x},{y}\n" for i, (x, y) in enumerate(points))
    )
    output = cli(
        "check", tmp_path / "data.csv", "--algo", "constant", "-k", 3, "--law", "permutation-invariance"
    )[1]
    assert "[red]:smile:" in output


def test_one_seed_gives_one_report_on_any_number_of_workers(cli, samples):
    words = (
        "check",
        samples / "cities.csv",
        "--algo",
        "average-linkage",
        "-k",
        3,
        "--trials",
        30,
        "--format",
        "json",
    )
    assert cli(*words, "--jobs", 1)[1] == cli(*words, "--jobs", 3)[1] != cli(*words, "--seed", 1)[1]


@pytest.mark.parametrize(
    ("law", "code"), [("scale-invariance", 0), ("consistency", 1), ("rotation-invariance", 1)]
)
def test_a_required_law_runs_and_decides_the_exit_code(cli, law, code):
    assert (
        cli("check", "--algo", "ward", "-k", 3, "--law", "determinism", "--require", law, "--jobs", 1)[0]
        == code
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("chek", "Did you mean 'check'?"),
        ("check --algo singel-linkage -k 3", "Did you mean 'single-linkage'?"),
        ("check --algo ward -k 3 --law consistancy", "Did you mean 'consistency'?"),
        ("check --algo ward", "-k 3"),
        ("check -k 3", "--algo"),
        ("check --algo ward --algo constant -k 3", "--algo takes one value"),
        ("taxonomy --scope data --scope general", "--scope takes one value"),
        ("cluster samples/iris.npy --algo ward -k 3 --header --no-header", "takes one value"),
        ("list --format json --format table", "--format takes one value"),
        (f"list --output absent/{'x' * 300}", "Cannot write"),
        (f"list --output {'x' * 300}", "Cannot write"),
        ("check --algo ward -k 1", "k from 2"),
        ("check --algo ward -k 3 --scope data", "needs a data file"),
        ("check --algo ward -k 3 --takes points", "takes distance"),
        ("check --algo ward -k 3 --param eps", "NAME=VALUE"),
        ("check --algo ward -k 3 --timeout nan", "seconds"),
        ("check --algo single-linkage-relative --param alfa=0.5", "Did you mean 'alpha'?"),
        ("check --algo single-linkage-relative --param alpha=2", "at most 1"),
        ("check absent.npy --algo ward -k 3", "absent.npy"),
        ("check samples/cities.csv --algo ward -k 99", "smaller -k"),
        ("check --algo absent.py:f -k 3", "no file absent.py"),
        ("check --algo numpy:argmaxx -k 3", "Did you mean 'argmax'?"),
        ("check --algo benchmarks/faults/subjects.py:single -k 3", "--takes"),
        ("check --algo kmeans -k 3 --takes distance", "takes points"),
        ("check --command cat --takes points", "{input}"),
        ("check --algo ward -k 3 --require consistency hierarchy", "Repeat --law or --require"),
        ("check --algo ward -k 3 --output x.csv", "writes no csv"),
        ("cluster samples/iris.npy --algo kmeans -k 3 --param n_clusters=4", "Give only one"),
        ("replay pyproject.toml", "not a witness"),
        ("explain richnes", "Did you mean 'richness'?"),
    ],
)
def test_a_mistake_gets_exit_2_and_one_message(cli, monkeypatch, samples, words, message):
    monkeypatch.chdir(samples.parent)
    code, output, messages = cli(*words.split())
    assert (code, output, len(messages.splitlines())) == (2, "", 1)
    assert message in messages


def test_witnesses_replay_until_the_subject_is_fixed(cli, subject, tmp_path, monkeypatch):
    algo = subject("def cluster(d, k): return cut(d.round(2), k)")
    laws = "scale-invariance,consistency,order-consistency,permutation-invariance"
    cli(
        "check",
        "--algo",
        algo,
        "--takes",
        "distance",
        "-k",
        3,
        "--law",
        laws,
        "--witnesses",
        tmp_path / "w",
        "-j",
        1,
    )
    monkeypatch.chdir(tmp_path / "w")
    files = sorted(Path().glob("*.json"))
    assert [cli("replay", file)[0] for file in files] == [1, 1, 1, 1]
    subject("def cluster(d, k): return cut(d, k)")
    assert [cli("replay", file)[0] for file in files] == [0, 0, 0, 0]


def test_a_large_witness_names_its_arrays_and_replays(cli, tmp_path):
    np.save(tmp_path / "data.npy", np.random.default_rng(0).normal(size=(340, 2)))
    words = ("--law", "order-consistency", "--scope", "data", "--trials", 10, "--witnesses", tmp_path / "w")
    cli("check", tmp_path / "data.npy", "--algo", "ward", "-k", 3, *words)
    (file,) = (tmp_path / "w").rename(tmp_path / "moved").glob("*.json")
    assert "input_file" in json.loads(file.read_text())["before"]
    assert cli("replay", file)[0] == 1


def test_the_command_of_a_finding_finds_it_again(audit, samples):
    words = ("--algo", "k-medoids", "-k", 3, "--law", "hierarchy,consistency", "--seed", 5, "--standardize")
    result = audit(samples / "iris.npy", *words, "--trials", 30, "--max-objects", 30)["hierarchy", "data"]
    assert audit(*shlex.split(result["reproduce"])[2:])["hierarchy", "data"] == result


@pytest.mark.parametrize("file", sorted(STORED.glob("witness-1-*.json")), ids=lambda file: file.stem)
def test_witnesses_of_format_1_still_replay(cli, file):
    assert cli("replay", file)[0] == 1


@pytest.mark.parametrize("law", [law.name for law in LAWS])
def test_every_law_is_listed_and_explained(cli, law):
    assert law in cli("list")[1]
    record = json.loads(cli("explain", law, "--format", "json")[1])
    assert all(record[key].endswith(".") for key in ("meaning", "matters", "example"))


@pytest.mark.parametrize("size", [1e-170, 1e120])
def test_values_that_cannot_be_squared_are_refused(cli, tmp_path, size):
    np.save(tmp_path / "data.npy", np.random.default_rng(0).random((9, 2)) * size)
    code, _, message = cli("cluster", tmp_path / "data.npy", "--algo", "ward", "-k", 3)
    assert (code, "to square" in message) == (2, True)


@pytest.mark.parametrize("ending", ["txt", "csv"])
def test_saved_labels_are_matched_by_name(cli, samples, tmp_path, ending):
    cities, labels = samples / "cities.csv", tmp_path / f"labels.{ending}"
    cli("cluster", cities, "--algo", "ward", "-k", 3, "--output", labels)
    words = (
        "measure",
        cities,
        "--measure",
        "silhouette",
        "--labels",
        labels,
        "--scope",
        "data",
        "--trials",
        1,
    )
    scores = [json.loads(cli(*words, "--format", "json")[1])["score"]]
    first, *rest = labels.read_text().splitlines()
    labels.write_text("\n".join([first, *sorted(rest, reverse=True)]))
    assert json.loads(cli(*words, "--format", "json")[1])["score"] == scores[0] > 0.3


def test_overfit_takes_huge_values_and_any_number_of_workers(cli, tmp_path):
    np.save(tmp_path / "data.npy", np.random.default_rng(0).random((40, 2)) * 1e90)
    words = (
        "overfit",
        tmp_path / "data.npy",
        "--algo",
        "k-means",
        "nnc",
        "--objective",
        "wss",
        "-k",
        2,
        "--splits",
        3,
    )
    one, two = (cli(*words, "--format", "json", "--jobs", jobs)[1] for jobs in (1, 2))
    assert one == two
    assert all(each["test"]["sd"] > 0 for each in json.loads(one)["results"])


@pytest.mark.parametrize(
    "words", ["measure {data} --measure wss --labels {file}", "check --algo {file}:f -k 2"]
)
def test_a_report_never_replaces_an_input(command, samples, tmp_path, words):
    (file := tmp_path / "precious.py").write_text("kept")
    code, _, message = command(words.format(data=samples / "iris.npy", file=file), "--output", file)
    assert (code, file.read_text()) == (2, "kept")
    assert "overwrite" in message


@pytest.mark.parametrize("seed", range(3))
def test_consistency_moves_at_least_as_much_as_its_halves(audit, samples, seed):
    laws = ("--law", "consistency,inner-consistency", "--scope", "data", "--seed", seed)
    report = audit(samples / "iris.npy", "--algo", "complete-linkage", "-k", 3, *laws)
    whole, half = (report[law, "data"] for law in ("consistency", "inner-consistency"))
    assert whole["impact"]["moved"] >= half["impact"]["moved"] > 0
    assert whole["witness"]["law"] == "consistency"


def test_infinite_parameters_come_back_from_a_witness_at_any_depth():
    params = {"bounds": [1, float("inf")], "more": {"low": -float("inf")}}
    saved = read_witness(STORED / "witness-1-consistency.json")
    witness = replace(saved, subject=SubjectSpec("f:g", params=params))
    record = json.dumps(witness_json(witness, Place()), allow_nan=False)
    assert witness_from(json.loads(record), Path()).subject.params == params


def test_replay_takes_a_folder_and_fails_while_any_witness_stands(cli, tmp_path):
    cli("check", "--algo", "ward", "-k", 3, "--law", "consistency,mst-coherence", "--witnesses", tmp_path)
    assert all("-ward-" in file.name for file in tmp_path.iterdir())
    code, output, _ = cli("replay", tmp_path, "--format", "json")
    assert (code, [each["verdict"] for each in json.loads(output)["replays"]]) == (1, ["violated"] * 2)
    assert cli("replay", *tmp_path.iterdir(), "--algo", "single-linkage")[0] == 0


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("constant --trials 300", "over 90%"),
        ("ward --trials 20", "weak evidence"),
        ("dbscan --param eps=0.01 --trials 2", "all noise"),
    ],
)
def test_a_held_that_says_little_is_pointed_out(audit, samples, words, note):
    report = audit(samples / "iris.npy", "-k", 3, "--law", "determinism", "--algo", *words.split())
    assert note in " ".join(report["notes"])


def test_the_report_and_the_witness_file_hold_the_same_numbers(audit, samples, tmp_path):
    words = ("--algo", "kmeans", "-k", 3, "--law", "order-consistency", "--witnesses", tmp_path)
    in_report = [each["witness"] for each in audit(samples / "iris.npy", *words)["results"]]
    in_files = [json.loads(file.read_bytes()) for file in sorted(tmp_path.iterdir())]
    assert len(in_files) == 2
    for one, other in zip(in_report, in_files, strict=True):
        assert (one["before"], one["after"]) == (other["before"], other["after"])

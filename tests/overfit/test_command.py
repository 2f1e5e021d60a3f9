import json

import pytest

from clusteraudit.cli import run


@pytest.fixture
def overfit(capsys, samples):
    def call(words, *more, data="iris.npy"):
        code = run(["overfit", *([str(samples / data)] if data else []), *words.split(), *more])
        return code, *capsys.readouterr()

    return call


def test_json_has_the_specified_keys_and_the_sweep(overfit):
    code, out, _ = overfit("--algo nnc --algo spectral --objective ncut -k 3 --splits 2 --format json")
    nnc, spectral = json.loads(out)["results"]
    assert (code, nnc["algorithm"], spectral["algorithm"]) == (0, "nnc", "spectral")
    assert nnc["params"]["objective"] == "ncut"
    assert set(nnc["train"]) == set(nnc["test"]) == {"mean", "sd"}
    assert [level["size"] for level in nnc["sweep"]] == [9, 18, 37, 75]
    assert nnc["train"] == nnc["sweep"][-1]["train"]


def test_the_table_fits_80_columns_and_keeps_names_as_text(overfit, tmp_path):
    subject = tmp_path / "[bold]own.py"
    subject.write_text("def cluster(x, k):\n    return x[:, 2] > 2.5\n")
    code, out, _ = overfit("--objective wss -k 2 --splits 3 --no-sweep --algo", f"{subject}:cluster")
    assert code == 0
    assert max(map(len, out.splitlines())) <= 80
    assert "[bold]own.py" in out.replace("\n", "")
    assert "No gap shows at n = 75" in out


def test_an_infinite_score_is_null_in_json(overfit):
    _, out, _ = overfit("--algo constant --objective bw -k 3 --splits 2 --format json", data="cities.csv")
    [result] = json.loads(out, parse_constant=pytest.fail)["results"]
    assert (result["train"]["mean"], result["trend"]) == (None, "unknown")


def test_a_parameter_goes_to_all_subjects_or_to_the_one_named(overfit):
    _, out, _ = overfit(
        "--algo nnc --algo k-means --objective wss -k 2 --splits 1 --sizes 20 --seed 5 --format json "
        "--param nnc:restarts=2 --param restarts=3"
    )
    assert [result["params"] for result in json.loads(out)["results"]] == [
        {"objective": "wss", "restarts": 2, "seed": 5},
        {"restarts": 3, "seed": 5},
    ]


def test_a_failing_subject_exits_3_and_the_others_are_still_reported(overfit, tmp_path):
    (tmp_path / "bad.py").write_text("def cluster(x, k):\n    raise RuntimeError('no licence')\n")
    report = tmp_path / "report.json"
    code, _, err = overfit(
        "--algo ward --objective wss -k 2 --splits 2 --algo", f"{tmp_path}/bad.py:cluster", "-o", str(report)
    )
    ward, bad = json.loads(report.read_text())["results"]
    assert (code, ward["error"], bad["train"]) == (3, None, None)
    assert "no licence" in bad["error"]
    assert "no licence" in err


def test_the_example_runs_without_data(overfit):
    assert "0.0625" in overfit("--example --sizes 16 --splits 2", data=None)[1]
    record = json.loads(overfit("--example --sizes 16,64 --splits 2 --format json", data=None)[1])
    assert [level["size"] for level in record["levels"]] == [16, 64]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--algo nnc -k 2", "--objective"),
        ("--objective wss -k 2", "--algo"),
        ("--example", "its own data"),
        ("--algo nnc --objective wss -k 2 --sizes ten", "whole numbers"),
        ("--algo nnc --objective wss -k 2 --param ward:x=1", "no --algo is spelled so"),
        ("--algo nnc --objective wss -k 2 --param cells=1", "at least 2"),
    ],
)
def test_mistakes_exit_2_and_name_the_fix(overfit, words, message):
    code, out, err = overfit(words)
    assert (code, out) == (2, "")
    assert message in err


def test_columns_that_a_frame_keeps_are_left_out_of_the_score_alone(overfit, tmp_path):
    pytest.importorskip("pandas")
    table, subject = tmp_path / "shops.csv", tmp_path / "own.py"
    table.write_text("spend,town\n" + "".join(f"{row / 7},{'ab'[row % 2]}\n" for row in range(40)))
    subject.write_text("def cluster(frame, k):\n    return frame['town'] == 'a'\n")
    words = "-k 2 --objective wss --no-sweep --format json"
    with_frame = json.loads(overfit(f"{words} --takes frame --algo", f"{subject}:cluster", data=table)[1])
    assert with_frame["results"][0]["error"] is None
    assert [note[:23] for note in with_frame["notes"] if "town" in note] == ["For the score: Left out"]
    with_points = json.loads(overfit(f"{words} --algo ward", data=table)[1])
    assert [note[:8] for note in with_points["notes"] if "town" in note] == ["Left out"]

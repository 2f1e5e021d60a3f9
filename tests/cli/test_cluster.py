import json

import pytest

SCORE = ("--measure", "silhouette", "--scope", "data", "--trials", 1, "--format", "json")


@pytest.mark.parametrize(
    "content",
    ["x,y\n0,0\n0,1\nNA,5\n9,9\n9,8\n", "0,1,NA,9,8\n1,0,NA,7,6\nNA,NA,0,NA,NA\n9,7,NA,0,2\n8,6,NA,2,0\n"],
    ids=["points", "matrix"],
)
def test_labels_say_which_row_they_are_for_once_one_is_left_out(cli, tmp_path, content):
    (data := tmp_path / "gaps.csv").write_text(content)
    words = ("cluster", data, "--algo", "ward", "-k", 2)
    assert cli(*words)[1] == "row 1\t0\nrow 2\t0\nrow 4\t1\nrow 5\t1\n"
    record = json.loads(cli(*words, "--format", "json")[1])
    assert (record["names"], record["rows"]) == (None, [0, 1, 3, 4])
    cli(*words, "--output", labels := tmp_path / "labels.txt")
    assert json.loads(cli("measure", data, "--labels", labels, *SCORE)[1])["score"] > 0.5


def test_names_that_look_like_formulas_come_back_from_csv(cli, tmp_path):
    (data := tmp_path / "odd.csv").write_text("who,x\n@ann,0.5\n=bo,1\n+cy,8\ndi,9\n")
    cli("cluster", data, "--algo", "ward", "-k", 2, "--output", labels := tmp_path / "labels.csv")
    assert "'@ann" in labels.read_text()
    assert json.loads(cli("measure", data, "--labels", labels, *SCORE)[1])["score"] > 0.5

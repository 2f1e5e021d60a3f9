"""An input that comes again costs no second call, and nothing else is taken for it."""

from dataclasses import replace

import numpy as np
import pytest

from clusteraudit.core.answers import Answer
from clusteraudit.core.inputs import Distances, Points, Similarities
from clusteraudit.engine.memory import Memory

VALUES = np.array([[0.0, 1, 2], [1, 0, 3], [2, 3, 0]])


def having_answered(x):
    memory = Memory()
    assert not memory.recognise(x)
    memory.of(x).answers[2] = Answer([0, 0, 1])
    return memory


def test_an_equal_input_has_the_answer_of_one_that_is_gone():
    memory, again = having_answered(Points.of(VALUES.copy())), Points.of(VALUES.copy())
    assert memory.recognise(again)
    assert memory.of(again).answers == {2: Answer([0, 0, 1])}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Points.of(VALUES), Points.of(np.nextafter(VALUES, 9))),
        (Points.of(VALUES), replace(Points.of(VALUES), manner="float32")),
        (Points.of(VALUES), replace(Points.of(VALUES), weights=np.arange(3))),
        (Distances.of(VALUES), Similarities.of(VALUES)),
        (Similarities.of(VALUES), Similarities.of(VALUES + 9 * np.eye(3))),
    ],
)
def test_whatever_else_the_subject_would_get_tells_two_inputs_apart(one, other):
    assert not having_answered(one).recognise(other)


def test_each_way_to_remove_clusters_from_the_data_is_run_once(audit, subject, samples):
    algo = subject("def cluster(x, k): return cut(distances(x), k)")
    words = ("--algo", algo, "--takes", "points", "-k", 3, "--law", "separability", "--scope", "data")
    result = audit(samples / "iris.npy", *words)["separability", "data"]
    assert (result["verdict"], result["trials"], result["calls"]) == ("held", 100, 1 + 3)


def test_in_general_a_change_that_was_tried_is_no_new_trial(audit, subject, tmp_path):
    algo = subject("""
        def cluster(x, k):
            print(k, hash(x.tobytes()), file=open('calls', 'a'))
            return cut(distances(x), k)
    """)
    words = ("--takes", "points", "-k", 3, "--law", "separability", "--trials", 200, "--folder", tmp_path)
    result = audit("--algo", algo, *words)["separability", "general"]
    with_fewer = {line for line in (tmp_path / "calls").read_text().splitlines() if line.startswith("2 ")}
    assert (result["verdict"], result["trials"]) == ("held", 200)
    assert len(with_fewer) >= 200

import pickle
from dataclasses import replace

import numpy as np
import pytest

from clusteraudit.core.inputs import Distances, Graph, Points, Similarities
from clusteraudit.core.partition import Partition
from clusteraudit.subjects.packing import packed, unpacked_input

VALUES = np.random.default_rng(0).random((5, 3))
POINTS = Points.of(VALUES)


@pytest.mark.parametrize(
    "x",
    [
        *(kind.from_points(VALUES) for kind in (Points, Distances, Similarities, Graph)),
        POINTS.with_values(VALUES.T[:, ::-1].copy().T),
        Points.of(np.tile(VALUES, (400, 1))),
        replace(POINTS, manner="float32"),
        replace(POINTS, clustering=Partition([0, 0, 1, 1, 1])),
    ],
)
def test_an_input_arrives_as_it_left_and_the_subject_may_write_into_it(x):
    arrived = unpacked_input(pickle.loads(pickle.dumps(packed(x), protocol=5)))
    assert (type(arrived), arrived.n, arrived.manner) == (type(x), x.n, x.manner)
    assert arrived.clustering == x.clustering
    assert np.array_equal(arrived.array(), x.array())
    assert arrived.array().flags.writeable

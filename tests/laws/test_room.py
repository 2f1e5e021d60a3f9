"""A change of the data's points is made as strong as the room that their answer survives allows."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.cluster import HDBSCAN
from sklearn.datasets import load_wine, make_blobs

from clusteraudit.core.inputs import Points
from clusteraudit.core.partition import Partition
from clusteraudit.laws.room import NoRoom, Rooms, both_raised

DATA = Points.of(np.random.default_rng(0).normal(size=(30, 3)))
CHOSEN = np.arange(len(DATA.pairs)) % 7 == 0


def added(roomy):
    return (pdist(roomy.values, "sqeuclidean") - pdist(DATA.values, "sqeuclidean")).mean()


def collapsed(keeps):
    with Rooms(DATA, keeps).offered():
        return both_raised(DATA, DATA.pairs, np.where(CHOSEN, DATA.pairs / 100, DATA.pairs))


@pytest.mark.parametrize("most", [3, 9, 1e9])
def test_only_the_chosen_pairs_move_and_the_room_is_one_that_kept_the_answer(most):
    before, after = collapsed(lambda roomy: added(roomy) < most)
    old, new = pdist(before.values), pdist(after.values)
    assert 0 < added(before) < most
    assert np.allclose(old**2 - pdist(DATA.values) ** 2, added(before))
    assert np.allclose(new[~CHOSEN], old[~CHOSEN], rtol=1e-12, atol=0)
    assert (new[CHOSEN] < old[CHOSEN]).all()
    assert (new / old).min() < 0.98


def test_a_change_that_would_be_cut_to_next_to_nothing_is_no_trial():
    with pytest.raises(NoRoom):
        collapsed(lambda roomy: added(roomy) < 1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_kmeans_on_wine_breaks_inner_consistency_though_most_room_changes_its_answer(audit, tmp_path, seed):
    np.save(tmp_path / "wine.npy", load_wine().data)
    words = ("--algo", "kmeans", "-k", 3, "--law", "inner-consistency", "--scope", "data", "--seed", seed)
    assert audit(tmp_path / "wine.npy", *words)["inner-consistency", "data"]["verdict"] == "violated"


def test_a_change_goes_beyond_what_was_drawn_where_the_room_allows():
    before, after = collapsed(lambda roomy: True)
    lost = pdist(before.values, "sqeuclidean") - pdist(after.values, "sqeuclidean")
    assert (lost[CHOSEN] > DATA.pairs[CHOSEN] ** 2).all()


def test_hdbscan_on_blobs_splits_a_cluster_whose_lumps_tighten(audit, tmp_path):
    np.save(tmp_path / "blobs.npy", make_blobs(200, 8, centers=5, cluster_std=2.5, random_state=1)[0])
    words = ("--algo", "hdbscan", "--law", "inner-consistency", "--scope", "data")
    result = audit(tmp_path / "blobs.npy", *words)["inner-consistency", "data"]
    before, after = (np.array(result["witness"][side]["input"]) for side in ("before", "after"))
    first, second = (Partition(HDBSCAN(copy=True).fit_predict(x)) for x in (before, after))
    change = pdist(after) - pdist(before)
    assert first != second
    assert change.max() < 1e-9
    assert change[~first.together].min() > -1e-9

"""Locality of the ranking that a measure gives."""

from dataclasses import replace

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Ints, Mask
from clusteraudit.core.chance import Rng, between, decades, groups, pick
from clusteraudit.core.inputs import Graph, Input, Points
from clusteraudit.core.partition import Partition
from clusteraudit.core.wording import count, listed
from clusteraudit.laws.law import Names, Setting
from clusteraudit.laws.rankings import RankingLaw, are_ranked, with_rival
from clusteraudit.laws.trees.words import tell_change
from clusteraudit.laws.trial import Same, Trial
from clusteraudit.laws.words import braces, changed, named


def _rejoined(x: Input, others: Mask, rng: Rng) -> Input:
    """With other values among those objects. The diagonal of a similarity stays: it may be read as loops."""
    if isinstance(x, Graph) and rng.random() < 0.5:
        one, other = rng.choice(np.flatnonzero(others), (2, between(rng, 1, 6)))
        x = x.with_more_edges(one, other, np.full(len(one), x.values.max(initial=0) or 1.0))
    chosen = x.pairs_across(others, others) & (rng.random(len(x.values)) < pick(rng, (0.5, 1)))
    factor = decades(rng, -3, 3) if x.holds == "distance" or rng.random() < 0.9 else 0.0
    values = np.where(chosen, x.values * factor, x.values)
    return x.with_values(values) if x.sparse else replace(x, values=values)


def _reclustered(x: Input, others: Mask, rng: Rng) -> Input:
    assert x.clustering and x.rival  # noqa: PT018
    size = int(others.sum())
    labels = np.zeros(x.n, dtype=np.intp)
    labels[others] = x.n + groups(size, between(rng, 1, size), rng, 1)
    clustering, rival = (Partition(np.where(others, labels, each.index)) for each in (x.clustering, x.rival))
    return replace(x, clustering=clustering, rival=rival)


def _move(x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial | None:
    if (before := with_rival(x, k, rng)) is None:
        return None
    assert before.clustering and before.rival  # noqa: PT018
    shared = {each.tobytes() for each in before.rival.clusters()}
    others = np.zeros(x.n, dtype=bool)
    for cluster in before.clustering.clusters():
        others[cluster] = cluster.tobytes() in shared
    if not others.any():
        return None
    way = rng.random()
    if way < 0.35 and x.holds == "similarity":  # the two graphs need not have the same number of nodes
        touching = x.pairs_across(others, ~others) & (x.values != 0)
        stay = ~others | np.isin(np.arange(x.n), [ends[touching] for ends in x.ends])
        if not stay.all():
            return Trial.mapped(before, None, Same(), np.flatnonzero(stay))
    after = _rejoined(before, others, rng) if way < 0.85 else before
    return Trial.free(before, None, _reclustered(after, others, rng) if way > 0.7 else after)


def _contested(x: Input) -> Mask:
    """The objects whose cluster is not the same in both partitions."""
    assert x.clustering and x.rival  # noqa: PT018
    one, other = x.clustering.index, x.rival.index
    _, cell, shared = np.unique(one * x.n + other, return_inverse=True, return_counts=True)
    differs: Mask = (shared[cell] != np.bincount(one)[one]) | (shared[cell] != np.bincount(other)[other])
    return differs


def _rows(x: Input, rows: Ints) -> "sparse.csr_array[np.float64]":
    return x.matrix()[rows] if isinstance(x, Graph) else sparse.csr_array(x.array()[rows])


def _premise(trial: Trial, partition: Partition) -> bool:
    before, after = trial.before, trial.after
    if after is None or not are_ranked(trial):
        return False
    origins = np.arange(before.n) if trial.rows is None else trial.rows
    old, new = np.flatnonzero(_contested(before)), np.flatnonzero(_contested(after))
    if not np.array_equal(old, origins[new]):
        return False
    for one, other in ((before.clustering, after.clustering), (before.rival, after.rival)):
        if not one or not other or one.take(old) != other.take(new):
            return False
    edges, kept = _rows(before, old), _rows(after, new)
    if edges.count_nonzero() != kept.count_nonzero() or (edges[:, origins] - kept).count_nonzero():
        return False
    return not (before.equals(after) and before.clustering == after.clustering)


def _tell(trial: Trial, partition: Partition, names: Names) -> str:
    before, after = trial.before, trial.after
    assert after and after.clustering  # noqa: PT018
    if trial.rows is not None:
        steps = [f"remove {named(np.setdiff1d(np.arange(before.n), trial.rows), names)}"]
    else:
        steps = [tell_change(trial, partition, names)] if len(changed(trial)) else []
        if before.clustering != after.clustering:
            many = count(after.clustering.count, "cluster")
            steps.append(f"make the partition {braces(after.clustering, names) if after.n <= 12 else many}")
    return f"away from {named(np.flatnonzero(_contested(before)), names)}, {listed(steps)}"


def _inapplicable(setting: Setting) -> str | None:
    if issubclass(setting.kind, Points):
        return "other points cannot move while their distances to the ranked ones stay"
    return None


RANKING_LOCALITY = RankingLaw(
    name="ranking-locality",
    group="property",
    meaning="Two graphs that agree on a set of nodes and all its edges rank two partitions of that set "
    "alike, however the other nodes are joined and clustered.",
    matters="Whether two communities are one should not depend on how large the rest of the network is. "
    "Without this law, a measure has a resolution limit.",
    example="Modularity keeps two cliques apart that share one edge. Add enough weight far away, and it "
    "would rather join them.",
    inapplicable=_inapplicable,
    move=_move,
    premise=_premise,
    tell=_tell,
)

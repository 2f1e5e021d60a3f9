"""Laws that a single run can break: cluster-count, duplicates-together and input-unchanged."""

import numpy as np

from clusteraudit.core.answers import Answer
from clusteraudit.core.chance import Rng, between, pick
from clusteraudit.core.inputs import Input, Points
from clusteraudit.core.partition import Partition
from clusteraudit.core.wording import count
from clusteraudit.laws.consistent_moves import cluster_of, member
from clusteraudit.laws.law import Names, RunLaw, Setting, needs_euclidean, needs_k
from clusteraudit.laws.order import with_strangers
from clusteraudit.laws.scale import NORMS
from clusteraudit.laws.trial import Trial
from clusteraudit.laws.words import named


def any_order(x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial:
    """The engine also tries every input as it is."""
    return Trial(x.take(rng.permutation(x.n)), k)


def _down_to_k(x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial:
    """Now and then a generated input keeps just k objects, which must all be alone."""
    if x.ids is None and k and rng.random() < 0.02:
        return Trial(x.take(rng.permutation(x.n)[:k]), k)
    return any_order(x, k, partition, rng)


def _too_alike(x: Input, k: int | None, partition: Partition) -> str | None:
    if k is not None and x.told_apart < k:
        return f"there are only {count(x.told_apart, 'distinct object')} for {k} clusters"
    return None


def _no_twins(x: Input, k: int | None, partition: Partition) -> str | None:
    return "no two objects are identical" if x.distinct == x.n else _too_alike(x, k, partition)


def _with_twins(x: Input, rng: Rng) -> Input:
    copies = rng.integers(x.n, size=(between(rng, 1, max(1, x.n // 2)), 2))
    if rng.random() < 0.5:  # many of one, rather than two each of many
        copies[:, 0] = copies[0, 0]
    return x.with_twins(copies)


def _twins_anywhere(x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial:
    """Generated points often get a pair in the gap between two clusters, which either of them may claim."""
    if x.ids is None and isinstance(x, Points) and not partition.trivial and rng.random() < 0.4:
        start = member(partition, rng)
        own = cluster_of(partition, start)
        far_side = int(np.where(own, np.inf, x.lengths_from(start)).argmin())
        near_side = int(np.where(own, x.lengths_from(far_side), np.inf).argmin())
        pair, values = rng.permutation(x.n)[:2], x.values.copy()
        values[pair[0]] = values[near_side] + rng.uniform(0.3, 0.7) * (values[far_side] - values[near_side])
        x = x.with_values(values).with_twins(pair[None])
    return any_order(x, k, partition, rng)


def _with_ties(x: Input, rng: Rng) -> Input:
    """Now and then, only a few different values, or points evenly spaced on a line."""
    if rng.random() > 0.3:
        return x
    if isinstance(x, Points):
        line = np.arange(x.n)[:, None] * (np.arange(x.features) == 0)
        rounded = (x.values * (between(rng, 2, 12) / (np.ptp(x.values) or 1))).round()
        return x.with_values(pick(rng, (rng.permutation(line).astype(float), rounded)))
    ranks = x.values.argsort().argsort() / len(x.values)
    return x.with_values(1 + (ranks * (between(rng, 1, 7) - 1)).round())


def _parted(x: Input, partition: Partition) -> list[int]:
    """Objects that are not with the first one identical to them."""
    return np.flatnonzero(partition.labels != partition.labels[x.twins]).tolist()


def _tell_twins(trial: Trial, partition: Partition, names: Names) -> str:
    twin = _parted(trial.before, partition)[0]
    pair = named(np.array([trial.before.twins[twin], twin]), names)
    return f"the objects {pair} are identical, yet are parted"


def _tell_count(trial: Trial, partition: Partition, names: Names) -> str:
    noise = " (each noise point counts as one)" if partition.noise.any() else ""
    return f"asked for {trial.k} clusters, it returns {partition.count}{noise}"


def _count_inapplicable(setting: Setting) -> str | None:
    # Under other metrics, points that differ can be 0 apart, so that k distinct ones need not be there.
    return needs_k(setting) or (
        None if setting.metric in (*NORMS, "cosine", "correlation") else needs_euclidean(setting)
    )


def _duplicates_inapplicable(setting: Setting) -> str | None:
    return "no two nodes of a graph are identical" if setting.kind.sparse else None


def _untouched(trial: Trial, first: Answer, second: Answer) -> bool:
    return not first.wrote


CLUSTER_COUNT = RunLaw(
    name="cluster-count",
    group="implementation",
    meaning="Exactly k clusters come back, given at least k distinct objects.",
    matters="Code downstream sizes its arrays by k. Ties, empty clusters and inversions in a tree "
    "can all leave fewer.",
    example="Points at 0, 1, 2 and 3 merge at one height, so cutting the tree by height gives "
    "one cluster or four, never two.",
    inapplicable=_count_inapplicable,
    move=_down_to_k,
    premise=lambda trial, partition: trial.after is None and not _too_alike(trial.before, trial.k, partition),
    conclusion=lambda trial, first, _: first.count == trial.k,
    tell=_tell_count,
    unfit=_too_alike,
    prepare=_with_ties,
    ties_excuse=False,
)

DUPLICATES = RunLaw(
    name="duplicates-together",
    group="implementation",
    meaning="Identical objects share a cluster, given at least k distinct objects. "
    "Two noise points are fine.",
    matters="Real data has repeated rows. Sparse graph code often reads a distance of 0 as no edge, "
    "and parts them.",
    example="A spanning tree that ignores zeros joins two identical points only through a third, "
    "and may cut between them.",
    inapplicable=_duplicates_inapplicable,
    move=_twins_anywhere,
    premise=lambda trial, partition: trial.after is None and not _no_twins(trial.before, trial.k, partition),
    conclusion=lambda trial, first, _: not (trial.before.may_have_twins() and _parted(trial.before, first)),
    tell=_tell_twins,
    unfit=_no_twins,
    prepare=_with_twins,
)

INPUT_UNCHANGED = RunLaw(
    name="input-unchanged",
    group="implementation",
    meaning="The subject leaves its input array as it was.",
    matters="A caller that goes on to score or plot the same array gets wrong numbers, with no error.",
    example="A linkage that fills the diagonal with infinity, in place, to find the closest pair.",
    move=any_order,
    premise=lambda trial, partition: trial.after is None,
    conclusion=_untouched,
    tell=lambda *_: "it writes into the array that it is given",
    ties_excuse=False,
    prepare=with_strangers,
    has_few_changes=True,
)

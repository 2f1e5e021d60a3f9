"""Connected-clusters."""

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Ints, Mask
from clusteraudit.core.inputs import Input
from clusteraudit.core.partition import Partition
from clusteraudit.core.wording import count
from clusteraudit.laws.law import Names, RunLaw, Setting
from clusteraudit.laws.one_run import any_order
from clusteraudit.laws.trial import Trial
from clusteraudit.laws.words import named


class EdgeLaw(RunLaw):
    """It is about which pairs have an edge, so it is tried on graphs, even where they go in as matrices."""


def _pieces(x: Input, usable: Mask) -> Partition:
    """The parts that those of its pairs connect."""
    from scipy.sparse.csgraph import connected_components

    first, second = (ends[usable] for ends in x.ends)
    links = sparse.csr_array((np.ones(len(first)), (first, second)), (x.n, x.n))
    return Partition(connected_components(links, directed=False)[1])


def _own_pieces(x: Input, partition: Partition) -> Partition:
    return _pieces(x, (x.values != 0) & x.together(partition))


def _unfit(x: Input, k: int | None, partition: Partition) -> str | None:
    if not x.sparse and x.values.all():
        return "no similarity is 0, so any cluster is connected"
    if k is not None and (components := _pieces(x, x.values != 0).count) > k:
        return f"the graph has {components:,} components, so {k} clusters cannot all be connected"
    return None


def stranded(x: Input, partition: Partition) -> Ints:
    """The objects outside the largest piece of their cluster, those of the smallest piece first."""
    pieces = _own_pieces(x, partition)
    sizes = np.bincount(pieces.index)[pieces.index]
    order = np.lexsort((pieces.index, sizes))
    largest = np.empty(partition.count, dtype=np.intp)
    largest[partition.index[order]] = pieces.index[order]  # of repeated places, the last assignment stays
    outside: Ints = order[(pieces.index != largest[partition.index])[order]]
    return outside


def _tell(trial: Trial, partition: Partition, names: Names) -> str:
    node, pieces = stranded(trial.before, partition)[0], _own_pieces(trial.before, partition)
    cluster, piece = (np.flatnonzero(each.index == each.index[node]) for each in (partition, pieces))
    ids = trial.before.ids
    when = "with the objects in another order, " if ids is not None and (np.diff(ids) < 0).any() else ""
    return (
        f"{when}a cluster of {len(cluster):,} falls into {count(pieces.take(cluster).count, 'piece')}: "
        f"no edge leads from {named(piece, names)} to {named(np.setdiff1d(cluster, piece), names)}"
    )


def _inapplicable(setting: Setting) -> str | None:
    return None if setting.kind.holds == "similarity" else "the subject takes no graph and no similarities"


CONNECTED = EdgeLaw(
    name="connected-clusters",
    group="implementation",
    meaning="Each cluster of a graph is connected by its own edges, given no more components than k. "
    "In a matrix of similarities, every value but 0 is an edge.",
    matters="A community whose parts touch only through outsiders is no group, and whatever you read into "
    "it is chance. Louvain returns such communities now and then; Leiden was designed never to.",
    example="In the community {a b c}, b is the only link between a and c. Louvain later moves b to a "
    "community that pulls harder, and leaves a and c together with no edge between them.",
    inapplicable=_inapplicable,
    move=any_order,
    premise=lambda trial, partition: trial.after is None and not _unfit(trial.before, trial.k, partition),
    conclusion=lambda trial, first, _: _own_pieces(trial.before, first).count == first.count,
    tell=_tell,
    unfit=_unfit,
    ties_excuse=False,
)

"""Consistency, for trees."""

import numpy as np

from clusteraudit.core.answers import Tree
from clusteraudit.core.arrays import Mask
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input
from clusteraudit.core.pairwise import squareform
from clusteraudit.core.partition import Partition
from clusteraudit.laws.consistency import CONSISTENCY
from clusteraudit.laws.law import Names
from clusteraudit.laws.trees.law import Loss, group, grown_and_shrunk, in_braces, partition_of, tree_law
from clusteraudit.laws.trees.moves import some_nodes
from clusteraudit.laws.trees.words import tell_change
from clusteraudit.laws.trial import Trial


def _move(x: Input, k: int | None, tree: Partition, rng: Rng) -> Trial | None:
    if not isinstance(tree, Tree) or (parts := some_nodes(tree, rng)).trivial:
        return None
    return CONSISTENCY.move(x, k, parts, rng)


def _parts(trial: Trial, tree: Tree) -> Mask:
    """The nodes, single objects too, in which no distance grew and out of which none shrank."""
    nodes = np.vstack([np.eye(tree.n, dtype=bool), tree.nodes[:-1][tree.is_distinct[:-1]]])
    if (change := grown_and_shrunk(trial)) is None:
        return nodes[:0]
    grown, shrunk = (nodes.astype(float) @ squareform(each.astype(float)) > 0 for each in change)
    parts: Mask = nodes[~(grown & nodes).any(axis=1) & ~(shrunk & ~nodes).any(axis=1)]
    return parts


def _premise(trial: Trial, tree: Tree) -> bool:
    parts = _parts(trial, tree)
    return bool(parts.any(axis=0).all() and parts.sum(axis=1).max() > 1)


def _others(parts: Mask, node: Mask) -> Mask:
    apart: Mask = parts[~(parts & node).any(axis=1)]
    return apart


def _losses(trial: Trial, first: Tree, second: Tree) -> set[Loss]:
    """A node counts if other parts make up a partition with it."""
    parts = _parts(trial, first)
    lost = (node for node in parts[parts.sum(axis=1) > 1] if not second.may_have_node(node))
    return {(group(node),) for node in lost if (node | _others(parts, node).any(axis=0)).all()}


def _tell_loss(trial: Trial, first: Tree, second: Tree, loss: Loss, names: Names) -> str:
    node = np.isin(np.arange(first.n), loss[0])
    parts = partition_of(np.vstack([_others(_parts(trial, first), node), node]), first.n)
    whole = in_braces(tuple(tuple(part.tolist()) for part in parts.clusters()), names)
    return f"{in_braces(loss, names)} is no longer a node, though the change is consistent with {whole}"


TREE_CONSISTENCY = tree_law(
    _premise,
    _losses,
    name="tree-consistency",
    meaning="A partition made of the tree's nodes, at any mix of levels, is still made of nodes after "
    "distances inside its parts shrink and those between them grow.",
    matters="You pick clusters from a dendrogram by eye, each at its own height. Better measurements should "
    "not take them away.",
    example="Complete linkage joins b and c, and then a. Bring a and b so close that they merge first, and "
    "c, which is far from a, may prefer d: {a b c} is no node.",
    trials_factor=2,  # points can make few of the changes that break it
    move=_move,
    tell=tell_change,
    tell_loss=_tell_loss,
)

"""No merge rises when no distance grows."""

import numpy as np

from clusteraudit.core.answers import Tree
from clusteraudit.core.chance import Rng, pick
from clusteraudit.core.inputs import Input, Points
from clusteraudit.core.pairwise import squareform
from clusteraudit.core.partition import Partition
from clusteraudit.laws.consistency import in_general_position
from clusteraudit.laws.consistent_moves import change_matrix, shrinkage
from clusteraudit.laws.trees.heights import pairs_where, rises, toward
from clusteraudit.laws.trees.law import Loss, grown_and_shrunk, needs_heights, tree_law
from clusteraudit.laws.trees.words import tell_change, tell_heights
from clusteraudit.laws.trial import Trial


def _merged(x: Input, rng: Rng) -> Input:
    """Two objects become one, which is as close to every other as either was."""
    square, both = squareform(x.pairs), rng.permutation(x.n)[:2]
    square[both] = square[both].min(axis=0)
    square[:, both] = square[:, both].min(axis=1, keepdims=True)
    return x.with_values(squareform(square))


def _squeezed(x: Input, rng: Rng) -> Input:
    """Along a line, on one side of a point or on both."""
    axis = rng.standard_normal(x.features)
    axis /= np.linalg.norm(axis)
    along = (x.values - x.values[rng.integers(x.n)]) @ axis
    lost = pick(rng, (along, np.maximum(along, 0))) * (1 - shrinkage(rng))
    return x.with_values(x.values - np.outer(lost, axis))


def _move(x: Input, k: int | None, tree: Partition, rng: Rng) -> Trial | None:
    if isinstance(x, Points) and (x.features < x.n - 1 or rng.random() < 0.3):
        return Trial.free(x, k, _squeezed(x, rng))
    if not isinstance(x, Points) and rng.random() < 0.1:
        return Trial.free(x, k, _merged(x, rng))
    everyone = Partition(np.zeros(x.n))
    return toward(x, k, change_matrix(x, everyone, rng, inner=True, outer=False))


def _premise(trial: Trial, tree: Tree) -> bool:
    return (change := grown_and_shrunk(trial)) is not None and not change[0].any()


def _losses(trial: Trial, first: Tree, second: Tree) -> set[Loss]:
    rise, rounding = rises(first, second)
    return pairs_where(rise > rounding, first.n)


HEIGHT_MONOTONICITY = tree_law(
    _premise,
    _losses,
    name="height-monotonicity",
    meaning="If no distance grows, though objects may merge, then no pair's merge height grows.",
    matters="You read merge heights as distances. Without this law, objects that came closer can look "
    "farther apart.",
    example="Under complete linkage, take d(a,b), d(a,c), d(b,c) from 4, 3, 5 to 2, 3, 4. "
    "Then a and c merge at 4 in place of 3.",
    inapplicable=needs_heights,
    prepare=lambda x, rng: in_general_position(x, rng) if x.n <= 12 and rng.random() < 0.4 else x,
    move=_move,
    tell=tell_change,
    tell_loss=tell_heights,
)

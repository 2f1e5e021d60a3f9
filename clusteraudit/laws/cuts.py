"""MCT-coherence and flow-coherence."""

from functools import lru_cache, partial

import numpy as np

from clusteraudit.builtin.algorithms.trees import cut_tree
from clusteraudit.core.arrays import Floats, Ints, pair_ends, pair_index
from clusteraudit.core.chance import Rng, decades
from clusteraudit.core.inputs import Graph, Input, Similarities
from clusteraudit.core.pairwise import pdist, squareform
from clusteraudit.core.partition import Partition
from clusteraudit.laws.consistency import in_general_position
from clusteraudit.laws.flows import Cuts, cuts
from clusteraudit.laws.law import ChangeLaw, needs_known_metric
from clusteraudit.laws.monotone import reshaped
from clusteraudit.laws.premises import all_pairs, changed_pairs, same_components
from clusteraudit.laws.trial import Trial
from clusteraudit.laws.words import STRETCH, stretch, tell_pairs


@lru_cache(maxsize=2)
def _tree(x: Input) -> tuple[Ints, Floats]:
    first, second, weights = cut_tree(squareform(x.similarities))
    return pair_index(x.n, first, second), weights


@lru_cache(maxsize=2)
def _crossings(x: Input) -> Floats:
    """For each edge of the cut tree, from the lightest on, which pairs its cut parts."""
    edges, weights = _tree(x)
    ends, sides = np.transpose(pair_ends(x.n))[edges], np.eye(x.n)[pair_ends(x.n)[0][edges]]
    links = squareform(np.isin(np.arange(len(x.pairs)), edges)) + np.eye(x.n)
    for _ in range(x.n):  # each side grows from one end of its edge, and never takes in the other
        sides = np.minimum(sides @ links, 1)
        sides[np.arange(len(edges)), ends[:, 1]] = 0
    first, second = pair_ends(x.n)
    return np.asarray(sides[:, first] != sides[:, second], float)[weights.argsort()]


def _cuts_keep_their_order(x: Input, after: Input) -> bool:
    """A quick test that spares the premise most of the changes that it would turn down."""
    return x.distinct < x.n or bool((np.diff(_crossings(x) @ after.similarities) >= 0).all())


def _refitted(x: Input, rng: Rng) -> Input:
    """Points of few dimensions cannot change one pair alone. Moved a little, they often keep their cut tree.

    It is mostly a star whose weights are the objects' total similarities. So they may move further, if each
    then steps aside into a dimension of its own, just so far that the totals are in the old proportions.
    """
    typical, noise = np.median(x.pairs), rng.standard_normal(x.values.shape)[x.twins]
    if x.distinct < x.n or rng.random() < 0.3:
        return x.with_values(x.values + decades(rng, -5, -1) * typical * noise)
    points = x.values + decades(rng, -2.5, -0.3) * typical / np.sqrt(x.features) * noise
    squares = squareform(pdist(points, "sqeuclidean")) + np.diag(np.full(x.n, np.inf))
    wanted, aside = squareform(x.similarities).sum(axis=1), np.zeros(x.n)
    wanted *= ((squares**-0.5).sum(axis=1) / wanted).min() * rng.uniform(0.8, 0.99)
    for _ in range(25):  # Newton's steps, halved because both ends of a pair take one
        inverse_squares = 1 / (squares + aside + aside[:, None])
        inverse = np.sqrt(inverse_squares)
        aside = np.maximum(0, aside + (inverse.sum(axis=1) - wanted) / np.vecdot(inverse, inverse_squares))
    return x.with_values(np.hstack([points, np.diag(np.sqrt(aside))]))


def _move(x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial | None:
    """Add a graph shaped like the cut tree, with weights in the same order: each of its cuts stays least."""
    full = x.filled if isinstance(x, Graph) else x
    old = full.similarities
    edges, weights = _tree(full)
    added = reshaped(*np.unique(weights, return_inverse=True), rng)
    if not added.any():
        return None
    step = np.zeros(len(old))
    step[edges] = added / added.max() * weights.max() * decades(rng, -2, 2)
    if rng.random() < 0.3:  # a loose change, which the premise accepts if the order of the cuts has room
        step = step * rng.integers(2) + old * np.expm1(decades(rng, -2, 0) * rng.standard_normal(len(old)))
    if isinstance(x, Graph):
        return Trial.free(x, k, x.with_edges(*full.ends, old + step))
    if isinstance(x, Similarities):
        new = old + step
        return Trial.free(x, k, x.with_values(new / max(1.0, new.max()) if x.bounded else new))
    for share in (1, 0.2, 0.04, 0.005):
        distances = np.where((step != 0) & (x.pairs > 0), 1 / (old + share * step), x.pairs)
        if after := x.with_pairs(distances):
            return Trial.free(x, k, after)
    after = _refitted(x, rng)
    return Trial.free(x, k, after) if _cuts_keep_their_order(x, after) else None


@lru_cache(maxsize=4)
def _cuts(x: Input) -> Cuts:
    return cuts(x.similarities, x.n)


def _same_cuts(as_tree: bool, trial: Trial, partition: Partition) -> bool:
    inputs = changed_pairs(trial)
    if inputs is None or any((x.similarities < 0).any() for x in inputs) or not same_components(*inputs):
        return False
    first, second = (_cuts(all_pairs(x)) for x in inputs)
    if as_tree and not (first.unique and second.unique):
        return False
    old, new = (first.edges(), second.edges()) if as_tree else (first.flows(), second.flows())
    order = old.argsort()
    old_steps, new_steps = np.diff(old[order]), np.diff(new[order])
    # Values that are closer than their error might tie, or might not: that proves nothing.
    rise = (old_steps > 2 * first.error) & (new_steps > 2 * second.error)
    return bool((rise | ((old_steps == 0) & (new_steps == 0))).all())


def _unfit(as_tree: bool, x: Input, k: int | None, partition: Partition) -> str | None:
    if as_tree and isinstance(x, Graph) and x.is_unweighted:
        return "with one weight on all edges, cuts tie, and no one tree is the minimum cut tree"
    return "negative similarities cannot carry a flow" if (x.similarities < 0).any() else None


def _law(name: str, as_tree: bool, kept: str, meaning: str, matters: str, example: str) -> ChangeLaw:
    return ChangeLaw(
        name=name,
        group="property",
        meaning=meaning,
        matters=matters
        + " With the three axioms, this singles out Max-Sum at k = 2 (Bosagh Zadeh and Ben-David, 2009).",
        example=example,
        inapplicable=needs_known_metric,
        move=_move,
        premise=partial(_same_cuts, as_tree),
        tell=partial(tell_pairs, keeping=kept),
        size=stretch,
        unit=STRETCH,
        unfit=partial(_unfit, as_tree),
        prepare=in_general_position,
        most_objects=lambda kind: 40,
        includes=() if as_tree else ("mct-coherence",),
    )


MCT = _law(
    "mct-coherence",
    as_tree=True,
    kept="the minimum cut tree's edges and their order",
    meaning="The partition stays when the minimum cut (Gomory-Hu) tree of the similarities "
    "keeps its edges and their order.",
    matters="Groups are what a network falls into when its weakest cuts fail.",
    example="Make one link across a cut strong while that cut stays the weakest. The tree is the same, "
    "but single linkage now joins the two sides.",
)
FLOW = _law(
    "flow-coherence",
    as_tree=False,
    kept="the order of all maximum flows",
    meaning="The partition stays when the pairs keep their order by maximum flow through the similarities.",
    matters="Many weak links should count as much as one strong link, as in traffic or supply networks.",
    example="Replace ten links of strength 1 between two groups by one of strength 10. As much can flow "
    "between the groups as before, but single linkage sees a far closer pair.",
)

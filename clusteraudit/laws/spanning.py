"""MST-coherence and path-coherence."""

from functools import lru_cache, partial

import numpy as np

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.chance import Rng, decades, pick
from clusteraudit.core.inputs import Graph, Input, Similarities
from clusteraudit.core.pairwise import squareform
from clusteraudit.core.partition import Partition
from clusteraudit.laws.law import ChangeLaw, needs_known_metric
from clusteraudit.laws.monotone import levels_of, realised, reshaped
from clusteraudit.laws.order import ORDER
from clusteraudit.laws.point_moves import embeddable
from clusteraudit.laws.premises import all_pairs, changed_pairs, same_components, same_order, same_zeros
from clusteraudit.laws.trial import Trial
from clusteraudit.laws.words import STRETCH, stretch, tell_pairs


@lru_cache(maxsize=2)
def _merges(x: Input) -> tuple[Floats, Ints, Ints]:
    """A length for each pair, the merge of single linkage that joins it, and the tree's edges."""
    from scipy.cluster.hierarchy import cophenet, linkage

    levels, places = levels_of(x)
    if isinstance(x, Similarities):
        levels = 1 / (levels if levels[0] > 0 else levels + levels[min(1, len(levels) - 1)] + 1e-300)
    lengths = levels[places]
    tree = linkage(lengths, "single")
    tree[:, 2] = np.arange(x.n - 1)
    merge, edges = cophenet(tree).astype(np.intp), np.empty(x.n - 1, dtype=np.intp)
    edges[merge[x.order[::-1]]] = x.order[::-1]  # the shortest pair of each merge is assigned last
    return lengths, merge, edges


def _new_tree(keep_edges: bool, heights: Floats, merge: Ints, edges: Ints, rng: Rng) -> tuple[Floats, Ints]:
    """Heights in the same order, and a pair to bring about each merge."""
    if rng.random() < 0.5:
        heights = reshaped(*np.unique(heights, return_inverse=True), rng)
    if not keep_edges and rng.random() < 0.8:
        shuffled, edges = rng.permutation(len(merge)), edges.copy()
        edges[merge[shuffled]] = shuffled
    return heights, edges


def _changed_graph(keep_edges: bool, x: Graph, rng: Rng) -> Graph:
    """Edges outside the tree get any weight below their bottleneck, or go. Components stay apart."""
    old, (_, merge, edges) = x.filled.values, _merges(x.filled)
    heights, edges = _new_tree(keep_edges, old[edges], merge, edges, rng)
    ceiling = heights[merge]
    low, high = sorted((rng.uniform(-4, 2), rng.uniform(-1, 3)))
    drawn = ceiling / (1 + 10 ** rng.uniform(low, high, len(old)))
    redraw = (rng.random(len(old)) < pick(rng, (1.0, 1.0, decades(rng, -1, 0)))) | (old >= ceiling)
    new = np.where(redraw & (old > 0), drawn, old)
    new[rng.random(len(old)) < pick(rng, (0, 0, 0.3, 1))] = 0
    added = rng.integers(len(old), size=pick(rng, (0, 0, 2, x.n // 2)))
    new[added] = drawn[added]
    new[edges] = heights
    return x.with_edges(*x.filled.ends, new)


def _move(keep_edges: bool, x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial | None:
    """Keep the merges and their order, and redraw the other pairs above the merge that joins them."""
    if isinstance(x, Graph):
        return Trial.free(x, k, _changed_graph(keep_edges, x, rng))
    lengths, merge, edges = _merges(x)
    heights, edges = _new_tree(keep_edges, lengths[edges], merge, edges, rng)
    floor = heights[merge]
    # From a hair above the floor, which makes shortcuts, to far above it, which leaves only the tree.
    low, high = sorted((rng.uniform(-4, 2), rng.uniform(-1, 3)))
    drawn = floor + pick(rng, (floor, heights[-1])) * np.exp(np.log(10) * rng.uniform(low, high, len(merge)))
    redraw = (rng.random(len(merge)) < pick(rng, (1.0, 1.0, decades(rng, -1, 0)))) | (lengths <= floor)
    new = np.where(redraw & (lengths > 0), drawn, lengths)
    new[edges] = heights
    new[floor == 0] = lengths[floor == 0]
    if isinstance(x, Similarities):
        new = np.where((new == lengths) & (x.values.min() > 0), x.values, 1 / new)
    after = realised(x, new, rng)
    return Trial.free(x, k, after) if after else None


def _bottlenecks(pairs: Floats) -> Floats:
    """For each pair, the least possible longest step on a path between them. By Prim's algorithm."""
    square = squareform(pairs)
    n = len(square)
    visited, steps, nearest, closed = (
        np.zeros(n, dtype=np.intp),
        np.full(n, -np.inf),
        np.full(n, np.inf),
        np.zeros(n),
    )
    for turn in range(1, n):
        closed[visited[turn - 1]] = np.inf
        nearest = np.minimum(nearest, square[visited[turn - 1]]) + closed
        visited[turn] = nearest.argmin()
        steps[turn] = nearest[visited[turn]]
    # Between two objects, it is the longest step that Prim takes from the one to the other.
    later = np.arange(n) > np.arange(n)[:, None]
    longest = np.maximum.accumulate(np.where(later, steps, -np.inf), axis=1)
    turns = visited.argsort()
    return squareform(np.maximum(longest, longest.T)[turns][:, turns])


@lru_cache(maxsize=4)
def _paths(x: Input) -> Floats:
    return _bottlenecks(x.pairs)


@lru_cache(maxsize=2)
def _levels(x: Input) -> tuple[Floats, Ints]:
    """The distinct bottlenecks, of which there are fewer than objects, and each pair's place among them."""
    levels = np.unique(_paths(x))
    return levels, levels.searchsorted(_paths(x))


def _same_paths(trial: Trial, partition: Partition) -> bool:
    if (inputs := changed_pairs(trial)) is None or not same_components(*inputs):
        return False
    inputs = all_pairs(inputs[0]), all_pairs(inputs[1])
    (levels, places), new = _levels(inputs[0]), _paths(inputs[1])
    new_levels = np.empty(len(levels))
    new_levels[places] = new
    if np.abs(new_levels[places] - new).max() > inputs[1].slack:
        return False
    return same_order(levels, new_levels, inputs[0].slack, inputs[1].slack) and same_zeros(*inputs)


def _same_tree(trial: Trial, partition: Partition) -> bool:
    """With ties there are several trees: the inputs must have one in common."""
    if trial.after is None or not _same_paths(trial, partition):
        return False
    before, after = all_pairs(trial.before), all_pairs(trial.after)
    common = (before.pairs <= _paths(before) + before.slack) & (after.pairs <= _paths(after) + after.slack)
    paths = _paths(before)
    if np.array_equal(common, before.pairs <= paths):  # all that the first input's trees can use
        return True
    only_common = np.where(common, paths, paths.max() + np.abs(paths).max() + 1)
    return bool((_bottlenecks(only_common) <= paths + before.slack).all())


MST = ChangeLaw(
    name="mst-coherence",
    group="property",
    meaning="The partition stays when the minimum spanning tree keeps its edges and their order.",
    matters="You trust only each object's nearest links, as along a manifold or a chain of contacts. "
    "With the three axioms, this singles out single linkage (Bosagh Zadeh and Ben-David, 2009).",
    example="On a chain a - b - c - d, complete linkage looks at d(a,c), which is no edge of the tree. "
    "Raise that alone, and c can leave a and b for d.",
    inapplicable=needs_known_metric,
    move=partial(_move, True),
    premise=_same_tree,
    tell=partial(tell_pairs, keeping="the spanning tree's edges and their order"),
    size=stretch,
    unit=STRETCH,
    most_objects=lambda kind: embeddable(kind) or 400,
    includes_on_data=(ORDER.name,),
)

PATH = ChangeLaw(
    name="path-coherence",
    group="property",
    meaning="The partition stays when the pairs keep their order by bottleneck: "
    "the longest step on the best path between them.",
    matters="Two objects belong together if short steps lead from one to the other, however many. "
    "With the three axioms, this singles out single linkage (Bosagh Zadeh and Ben-David, 2009).",
    example="Two islands are joined by a bridge of length 5. Moving the bridge to other shores changes no "
    "bottleneck, but it changes which objects an average or a spanning tree sees as close.",
    inapplicable=needs_known_metric,
    move=partial(_move, False),
    premise=_same_paths,
    tell=partial(tell_pairs, keeping="the order of all bottlenecks"),
    size=stretch,
    unit=STRETCH,
    most_objects=MST.most_objects,
    includes=(MST.name,),
    includes_on_data=MST.includes_on_data,
)

"""The pictures of one side of a witness: its objects in the plane, and its tree."""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from clusteraudit.builtin.algorithms.trees import Tree, cut_tree, spanning_tree
from clusteraudit.core.arrays import Floats, Ints, pair_ends
from clusteraudit.core.inputs import Input
from clusteraudit.core.pairwise import squareform
from clusteraudit.core.partition import NOISE
from clusteraudit.core.wording import number
from clusteraudit.laws import cuts, spanning
from clusteraudit.report.pictures.graph import draw_edges
from clusteraudit.report.pictures.places import tree_places
from clusteraudit.report.pictures.scene import Scene, Side
from clusteraudit.report.pictures.sketch import Sketch
from clusteraudit.report.pictures.svg import FAINT, INK

MOST_LINKS = 30
"""More changed pairs than this would hide the objects. The heat maps mark them all."""
_MOST_VALUES = 3
_MOST_WEIGHED = 7
"""The edges of a larger tree have room for their ranks only."""


def _objects(sketch: Sketch, scene: Scene, side: Side, named: Ints) -> Figure:
    sketch.removed(np.setdiff1d(np.arange(len(scene.rows)), side.present))
    moved = scene.moved[side.present]
    for own, pale in ((~moved, not scene.small and bool(moved.any())), (moved, False)):
        sketch.objects(side.present[own], None if side.clusters is None else side.clusters[own], pale)
    sketch.rings(np.flatnonzero(scene.moved))
    if scene.small:
        sketch.names(scene.names)
    else:
        sketch.callouts(named, scene.names)
    return sketch.figure


def plane(scene: Scene, side: Side, places: Floats, named: Ints) -> Figure:
    """In a large scene, only the `named` objects get their names."""
    sketch = Sketch(places, scene.small)
    if scene.small and side.clusters is not None:
        for cluster in np.setdiff1d(side.clusters, [NOISE]).tolist():
            sketch.halo(side.present[side.clusters == cluster], cluster)
    if side.x.sparse:
        other = next((each.x for each in scene.sides if each is not side and scene.pairs_changed), None)
        draw_edges(sketch, side.x, side.present, other, scene.small)
    elif 0 < scene.pairs_changed <= MOST_LINKS:
        first, second = pair_ends(len(places))
        few = scene.pairs_changed <= _MOST_VALUES
        for pairs, dashes in ((scene.closer, "solid"), (scene.farther, "dashed")):
            sketch.links(first[pairs], second[pairs], color=INK, linestyle=dashes, lw=1.5 if few else 0.8)
            if few and scene.small:
                values = [number(value, 4) for value in side.x.pair_values[pairs]]
                sketch.label_links(first[pairs], second[pairs], values)
    return _objects(sketch, scene, side, named)


@dataclass(frozen=True)
class TreeSort:
    name: str
    order: str
    most: int
    """The most objects whose tree is quick to find and can be read."""
    cuts: bool

    def of(self, x: Input) -> Tree:
        """A spanning tree of similarities has them negated, so that the closest pair comes first."""
        if self.cuts:
            return cut_tree(squareform(x.similarities))
        return spanning_tree(squareform(x.pairs))


_SPANNING = TreeSort("minimum spanning tree", "from the closest pair on", 1000, False)
_CUT = TreeSort(
    "minimum cut tree", "from the lightest cut on; a cut weighs the similarities that cross it", 200, True
)
TREES = {
    spanning.MST.name: _SPANNING,
    spanning.PATH.name: _SPANNING,
    cuts.MCT.name: _CUT,
    cuts.FLOW.name: _CUT,
}


def tree(scene: Scene, side: Side, places: Floats, sort: TreeSort) -> Figure:
    """Edges between clusters are dotted. A small tree has its edges numbered, and places of its own."""
    assert side.clusters is not None
    first, second, weights = sort.of(side.x)
    sketch = Sketch(places, roomy=False)
    if scene.small:
        places, rows = tree_places(first, second)
        sketch = Sketch(places, roomy=True, height=max(150, 56 + 30 * rows))
    inside = (side.clusters[first] == side.clusters[second]) & (side.clusters[first] != NOISE)
    sketch.links(first[inside], second[inside], color=FAINT, lw=2 if scene.small else 0.7)
    sketch.links(first[~inside], second[~inside], color=INK, lw=1.3, linestyle="dotted")
    if scene.small:
        ranks = 1 + np.unique(weights, return_inverse=True)[1]
        labels = [
            f"#{rank}: {number(abs(weight), 4)}" if side.x.n <= _MOST_WEIGHED else f"#{rank}"
            for rank, weight in zip(ranks, weights, strict=True)
        ]
        sketch.label_links(first, second, labels)
    return _objects(sketch, scene, side, first[:0])

"""Heat maps of a witness's pairs: a table with the numbers if they fit, else an image."""

import numpy as np
from markupsafe import Markup
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_hex
from matplotlib.figure import Figure

from clusteraudit.core.arrays import Floats, Ints, pair_ends, ranks
from clusteraudit.core.pairwise import squareform
from clusteraudit.core.partition import NOISE
from clusteraudit.core.wording import number
from clusteraudit.report.blocks import Cell, Table
from clusteraudit.report.pictures.scene import Scene, Side, sample
from clusteraudit.report.pictures.sketch import glyph, look, short
from clusteraudit.report.pictures.svg import INK, canvas
from clusteraudit.report.story import triangle

MOST_ROWS = 150
_SHADES = ListedColormap(colormaps["bone"](np.linspace(0.25, 0.97, 32)))
_CHANGES = ListedColormap(["#0072b2", "#f4f6f8", "#d55e00"])
_MOST_BLOCKS = 12


def _shades(scene: Scene, side: Side) -> Floats:
    """By rank, and on one scale for both sides where single pairs changed."""
    peers = scene.sides if scene.pairs_changed else (side,)
    return ranks(side.x.pairs, np.concatenate([each.x.pairs for each in peers]))


def heat_table(scene: Scene, side: Side) -> Table:
    names = [short(scene.names[row]) for row in side.present]
    if side.clusters is not None:
        names = [glyph(cluster) + name for cluster, name in zip(side.clusters.tolist(), names, strict=True)]
    changes = dict.fromkeys(scene.closer.tolist(), "closer") | dict.fromkeys(
        scene.farther.tolist(), "farther"
    )
    cells = []
    for pair, (value, shade) in enumerate(zip(side.x.pair_values, _shades(scene, side), strict=True)):
        parts = to_hex(_SHADES(shade)), "#fff" if shade < 0.42 else INK, number(value, 4)
        shaded = Markup('<span class="heat" style="background:{};color:{}">{}</span>').format(*parts)
        cells.append(Cell(shaded, "changed" if pair in changes else "", hint=changes.get(pair, "")))
    return triangle("", names, cells)


def _order(scene: Scene, side: Side) -> Ints:
    """Some of a side's objects, by their first cluster and then by their second."""
    ends = pair_ends(len(scene.rows))[0][np.concatenate([scene.closer, scene.farther])]
    rows = sample(len(scene.rows), MOST_ROWS, np.flatnonzero(scene.moved), np.unique(ends))
    keys = np.full((len(scene.sides), len(scene.rows)), NOISE)
    for key, each in zip(keys, scene.sides[::-1], strict=True):
        key[each.present] = NOISE if each.clusters is None else each.clusters
    rows = rows[np.lexsort(keys[:, rows])]
    return side.present.searchsorted(rows[np.isin(rows, side.present)])


def _image(
    scene: Scene, side: Side, order: Ints, values: Floats, colours: ListedColormap
) -> tuple[Figure, Axes]:
    """Of values from 0 to 1, with clusters boxed and marked along the edges, and names if they fit."""
    names = [short(scene.names[row]) for row in side.present[order]] if scene.small else []
    width = 215 + 6.5 * max(map(len, names), default=0)
    figure = canvas(width, 215)
    axes = figure.add_axes((15 / width, 0.02, 196 / width, 196 / 215))
    for row, name in enumerate(names):
        axes.text(len(names) - 0.25, row, name, va="center", size=9)
    axes.set_axis_off()
    axes.imshow(values, cmap=colours, vmin=0, vmax=1, interpolation="none")
    axes.set(xlim=(-0.5, len(values) - 0.5), ylim=(len(values) - 0.5, -0.5))
    if side.clusters is not None:
        clusters = side.clusters[order]
        n, starts = len(clusters), np.flatnonzero(np.diff(clusters, prepend=NOISE - 1))
        blocks = sorted(zip(starts, [*starts[1:], n], strict=True), key=lambda block: block[0] - block[1])
        for start, end in blocks[:_MOST_BLOCKS]:
            style, edge, middle = look(int(clusters[start])), -0.5 - 0.035 * n, (start + end - 1) / 2
            corners = np.array([[start, end, end, start, start], [start, start, end, end, start]]) - 0.5
            axes.plot(*corners, lw=1.4, color=style.colour, clip_on=False)
            axes.plot([middle, edge], [edge, middle], style.marker, ms=6, color=style.colour, clip_on=False)
    return figure, axes


def heat_image(scene: Scene, side: Side) -> Figure:
    order = _order(scene, side)
    shades = squareform(_shades(scene, side))[np.ix_(order, order)]
    return _image(scene, side, order, shades, _SHADES)[0]


def change_image(scene: Scene) -> Figure:
    """Pairs that came closer are above the diagonal, and those that parted are below it."""
    side = scene.sides[0]
    order, changes = _order(scene, side), np.zeros(len(side.x.pairs))
    changes[scene.closer], changes[scene.farther] = -1, 1
    square = squareform(changes)[np.ix_(order, order)]
    halves = np.triu(square.clip(max=0)) + np.tril(square.clip(min=0))
    figure, axes = _image(scene, side, order, (halves + 1) / 2, _CHANGES)
    axes.plot([0, 1], [1, 0], color=INK, lw=0.6, transform=axes.transAxes)
    axes.text(0.97, 0.97, "closer", ha="right", va="top", transform=axes.transAxes)
    axes.text(0.03, 0.03, "farther", ha="left", va="bottom", transform=axes.transAxes)
    return figure

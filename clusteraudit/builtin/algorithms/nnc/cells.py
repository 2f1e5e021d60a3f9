"""Seeds, the cells of the objects nearest to each, and the sums over cells that objectives need."""

from typing import NamedTuple, TypeVar

import numpy as np

from clusteraudit.builtin.algorithms.kmeans import plus_plus
from clusteraudit.builtin.objectives.sums import Matrix, add_rows, between_clusters
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.pairwise import cdist

_BLOCK = 1 << 17  # distances held at once: they stay in the processor's cache
_BATCH = 1 << 19  # objects times restarts held at once, unless one restart needs more
_Rows = TypeVar("_Rows", Floats, Ints)


class Cells(NamedTuple):
    """The cells of several restarts. A seed that duplicates an earlier one has an empty cell."""

    size: Floats
    """By restart and cell."""
    pairs: Floats
    """By restart, cell and cell: the sum over ordered pairs of objects."""


def _batches(rows: _Rows, cost: int) -> list[_Rows]:
    step = max(1, _BATCH // cost)
    return [rows[at : at + step] for at in range(0, len(rows), step)]


def uniform_seeds(n: int, restarts: int, count: int, rng: np.random.Generator) -> Ints:
    if restarts * count <= n:
        return rng.choice(n, (restarts, count), replace=False)
    return rng.permuted(np.broadcast_to(np.arange(n), (restarts, n)), axis=1)[:, :count]


def spread_seeds(places: Floats, restarts: int, count: int, rng: np.random.Generator) -> Ints:
    """Seeds drawn by k-means++, which finds the small remote groups that uniform seeds miss."""
    batches = _batches(rng.random((restarts, count)), len(places))
    return np.hstack([[chosen for chosen, _ in plus_plus(places, draws)] for draws in batches]).T


def nearest(places: Floats, seeds: Floats) -> tuple[Ints, Floats]:
    """By object and restart, the nearest seed and its squared distance. `seeds` holds their places."""
    restarts, count, width = seeds.shape
    cell, square = np.empty((len(places), restarts), dtype=np.intp), np.empty((len(places), restarts))
    step = max(1, _BLOCK // (restarts * count))
    for at in range(0, len(places), step):
        squares = cdist(places[at : at + step], seeds.reshape(-1, width), "sqeuclidean")
        found = squares.reshape(-1, count).argmin(axis=1)
        cell[at : at + step] = found.reshape(-1, restarts)
        square[at : at + step] = squares.take(found + np.arange(0, squares.size, count)).reshape(-1, restarts)
    return cell, square


def _of_points(points: Floats, seeds: Floats) -> Cells:
    restarts, count, _ = seeds.shape
    cell, square = nearest(points, seeds)
    cell += count * np.arange(restarts)
    size = np.bincount(cell.ravel(), minlength=restarts * count).reshape(restarts, count).astype(np.float64)
    centres = add_rows(points, cell, size.size).reshape(seeds.shape) / np.maximum(size, 1)[:, :, None]
    around_seed = np.bincount(cell.ravel(), square.ravel(), size.size).reshape(size.shape)
    scatter = np.maximum(around_seed - size * np.square(centres - seeds).sum(axis=2), 0)
    gaps = centres[:, :, None] - centres[:, None]
    one_way = (size[:, :, None] * np.einsum("rabd,rabd->rab", gaps, gaps) / 2 + scatter[:, :, None]) * size[
        :, None
    ]
    return Cells(size, one_way + one_way.mT)


def _of_graph(weights: Matrix, places: Floats, seeds: Floats) -> Cells:
    count = seeds.shape[1]
    cell = nearest(places, seeds)[0].T
    if isinstance(weights, np.ndarray):
        member = (cell[:, None] == np.arange(count)[:, None]).astype(np.float64)
        links = (member.reshape(-1, len(places)) @ weights).reshape(member.shape)
        return Cells(member.sum(axis=2), links @ member.mT)
    size = np.array([np.bincount(labels, minlength=count) for labels in cell], dtype=np.float64)
    return Cells(size, np.array([between_clusters(weights, labels, count) for labels in cell]))


def cells_around(seeds: Ints, places: Floats, weights: Matrix | None) -> Cells:
    """Sums of `weights`, or without them of the squared distances between `places`."""
    parts = [
        _of_points(places, places[batch]) if weights is None else _of_graph(weights, places, places[batch])
        for batch in _batches(seeds, max(len(places), seeds.shape[1] ** 2 * places.shape[1]))
    ]
    return Cells(*map(np.concatenate, zip(*parts, strict=True)))

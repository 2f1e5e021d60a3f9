"""Breaks ties where jitter cannot: by the least steps that keep bits, counts and categories what they are.

Half of the objects each move one cell toward a value that another object has there. Such a step is far larger
than a jitter, so an answer that survives many of them rests on no tie.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, Mask
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.core.pairwise import pdist

_MOST_OBJECTS = 2000


def is_whole(x: Input) -> bool:
    return bool((x.values == x.values.round()).all())


def _is_crowded(table: Floats, metric: str) -> bool:
    """Many pairs that are as far apart as they can be stay tied, whichever few of them a step moves."""
    distances = pdist(table, metric)
    disjoint = pdist(table != 0, "jaccard") == 1
    return bool(np.count_nonzero(distances == distances.max()) > 1 or disjoint.sum() > 1)


def _one_of_each_row(cells: Mask, rng: Rng) -> tuple[Ints, Ints]:
    rows = np.flatnonzero(cells.any(axis=1))
    return rows, (cells[rows] * (1 + rng.random(cells[rows].shape))).argmax(axis=1)


def _tables(table: Floats, count: int, longest: float) -> Iterator[Floats]:
    """Rows that all have one sum, as one-hot rows do, keep it."""
    rng, sums = np.random.default_rng(0), table.sum(axis=1)
    keeps_sums = longest == 1 and (sums == sums[0]).all()
    for _ in range(count):
        gaps = np.clip(rng.permuted(table, axis=0) - table, -longest, longest)
        gaps[rng.random(len(table)) < 0.5] = 0
        if keeps_sums:
            gaps[(gaps.max(axis=1) <= 0) | (gaps.min(axis=1) >= 0)] = 0
        moved = table.copy()
        for cells in (gaps > 0, gaps < 0) if keeps_sums else (gaps != 0,):
            chosen = _one_of_each_row(cells, rng)
            moved[chosen] += gaps[chosen]
        yield moved


def _of_matrix(x: Input, count: int) -> Iterator[Input]:
    """No value becomes 0 or leaves the range."""
    rng, (least, most) = np.random.default_rng(0), (x.values.min(), x.values.max())
    for _ in range(count):
        yield x.with_values(np.clip(x.values + rng.integers(-1, 2, len(x.values)), least, most))


def whole_steps(x: Input, count: int, *, as_codes: bool = False) -> Iterator[Input] | None:
    """Copies of whole numbers, or None if steps could leave ties. Codes only match or differ."""
    if not 2 < x.n <= _MOST_OBJECTS or not is_whole(x):
        return None
    if not x.features:
        return None if x.tied else _of_matrix(x, count)
    if _is_crowded(x.values, "hamming" if as_codes else "cityblock"):
        return None
    return map(x.with_values, _tables(x.values, count, math.inf if as_codes else 1))


def category_steps(x: Input, count: int) -> Iterator[Input] | None:
    """The same for the categories of a frame that its subject reads."""
    if not isinstance(x, Frame) or not 2 < x.n <= _MOST_OBJECTS:
        return None
    read = [at for at, column in enumerate(x.carried) if column.is_read and not column.unique]
    if not read:
        return None
    columns = x.cells[:, read].T.tolist()
    # A category's code is the first row that has it, counted from 1.
    codes = np.array([[1.0 + column.index(cell) for cell in column] for column in columns]).T
    if _is_crowded(codes, "hamming"):
        return None

    def with_codes(moved: Floats) -> Input:
        cells = x.cells.copy()
        cells[:, read] = np.take_along_axis(x.cells[:, read], moved.astype(np.intp) - 1, axis=0)
        return replace(x, cells=cells)

    return map(with_codes, _tables(codes, count, math.inf))

"""The changes that chance makes to data."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, diags_array, triu

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.chance import Rng
from clusteraudit.core.kinds import UNIT_DIAGONAL
from clusteraudit.core.pairwise import squareform
from clusteraudit.data.dataset import Dataset

NOISE_LEVEL = 0.05
"""Of a feature's standard deviation, or of each value in a matrix or graph."""


def resampled_rows(n: int, rng: Rng) -> Ints:
    """The distinct ones of n draws, in the data's order, so that order is no part of this cause."""
    return np.flatnonzero(np.bincount(rng.integers(n, size=n), minlength=n))


def _noisy_points(points: Floats, rng: Rng, spared: Sequence[int]) -> Floats:
    spreads = points.std(axis=0)
    spreads[list(spared)] = 0
    noisy = points + NOISE_LEVEL * spreads * rng.standard_normal(points.shape)
    # Some subjects and metrics take no negative counts, and to others 0 means absent.
    counts = points.min(axis=0) >= 0
    return np.where(counts & (points == 0), 0.0, np.where(counts, np.abs(noisy), noisy))


def with_noise(dataset: Dataset, rng: Rng, spared: Sequence[int] = ()) -> Dataset:
    """As if measured again. A matrix keeps its zeros, signs and diagonal, and a bound of 1."""
    values = dataset.values
    if not isinstance(values, np.ndarray):
        upper = csr_array(triu(values, 1))
        upper.data = upper.data * rng.lognormal(0, NOISE_LEVEL, upper.nnz)
        return replace(dataset, values=csr_array(upper + upper.T + diags_array(values.diagonal())))
    if dataset.kind == "points":
        return replace(dataset, values=_noisy_points(values, rng, spared))
    pairs = squareform(values)
    room = np.abs(pairs)
    if np.abs(values.diagonal() - 1).max() <= UNIT_DIAGONAL and room.max() <= 1 + UNIT_DIAGONAL:
        room *= 1 - room
    noisy = squareform(pairs + room * rng.normal(0, NOISE_LEVEL, len(pairs)))
    np.fill_diagonal(noisy, values.diagonal())
    return replace(dataset, values=noisy)

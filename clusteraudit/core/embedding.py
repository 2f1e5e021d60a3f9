"""Points that have the given distances, where there are any, and their picture in a plane."""

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.pairwise import squareform

EPSILON = float(np.finfo(np.float64).eps)
_FEW = 30
_LEAST_HEIGHT = 1e-5
"""Of a point above the span of those before it, as a share of the largest distance. Less may be rounding."""


def gram(square_distances: Floats) -> Floats:
    """The inner products of centred points at those distances."""
    products = square_distances**2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    products *= -0.5
    return products


def _is_clearly_indefinite(products: Floats, margin: float) -> bool:
    """A test that costs a tenth of the eigenvalues."""
    try:
        np.linalg.cholesky(products + margin * np.eye(len(products)))
    except np.linalg.LinAlgError:
        return True
    return False


def seem_euclidean(distances: Floats) -> bool:
    """A quick test of condensed distances. `embed` may still turn down those at the very edge."""
    products = gram(squareform(distances / distances.max()))
    return not _is_clearly_indefinite(products, 1e-13 * len(products))


def _unit(distances: Floats) -> float:
    """A power of two scales exactly, and keeps the squares in range."""
    return float(2.0 ** np.frexp(distances.max())[1])


def embed(square_distances: Floats, *, tolerance: float = 0.0) -> Floats | None:
    """Classical scaling of an n × n matrix of distances, or None if they are not Euclidean.

    `tolerance` is how far each distance may be from a Euclidean one, as in a file rounded to a few
    decimals. Identical objects get identical points.
    """
    n = len(square_distances)
    if square_distances.max(initial=0.0) == 0:
        return np.zeros((n, 1))
    unit = _unit(square_distances)
    products = gram(square_distances / unit)
    if n > _FEW and _is_clearly_indefinite(products, 1e-9 * n + 2 * n * tolerance / unit):
        return None
    eigenvalues, vectors = np.linalg.eigh(products)
    rounding = EPSILON * (eigenvalues[-1] + np.sqrt(n))
    # Errors of e in the distances move an eigenvalue by n·e·d at most.
    if eigenvalues[0] < -(32 * rounding + n * tolerance / unit):
        return None
    # Noise reaches as far above zero as below it.
    kept = np.flatnonzero(eigenvalues > max(2 * rounding, -eigenvalues[0]))[::-1]
    if not len(kept):
        return None
    points: Floats = vectors[:, kept] * (np.sqrt(eigenvalues[kept]) * unit)
    if np.count_nonzero(square_distances) < n * (n - 1):
        points = points[(square_distances == 0).argmax(axis=1)]
    return points


def spanning(square_distances: Floats) -> Floats | None:
    """Points at distances that need a dimension for each, in a tenth of the time that `embed` takes.

    None for any other distances. The axes are not the principal ones.
    """
    squares = (square_distances / (unit := _unit(square_distances))) ** 2
    try:
        rest = np.linalg.cholesky((squares[0, 1:] + squares[1:, :1] - squares[1:, 1:]) / 2)
    except np.linalg.LinAlgError:
        return None
    if not rest.diagonal().min() > _LEAST_HEIGHT:
        return None
    points: Floats = np.vstack([np.zeros(len(rest)), rest * unit])
    points -= points.mean(axis=0)
    # The factor is triangular, so many points agree in each coordinate until they are reflected.
    mirror = np.random.default_rng(0).standard_normal(len(rest))
    points -= np.outer(points @ mirror, mirror * (2 / (mirror @ mirror)))
    return points


def missing(distances: Floats) -> float:
    """The least constant that makes distances Euclidean, if added to the squares of all but the zeros."""
    square = squareform(distances)
    first_twins = (square == 0).argmax(axis=1) == np.arange(len(square))
    distinct = square if first_twins.all() else square[first_twins][:, first_twins]
    return max(0.0, -2 * float(np.linalg.eigvalsh(gram(distinct))[0]))


def raised(distances: Floats, constant: float) -> Floats:
    return np.where(distances > 0, np.sqrt(distances**2 + constant), 0.0)


def lifted(distances: Floats, room: float = 0.1) -> Floats:
    """Euclidean distances in the same order. `room` is how much more is added than is missing."""
    least, closest = missing(distances), distances[distances > 0].min(initial=distances.max())
    return raised(distances, least + room * (least + closest**2))


def _leading(symmetric: Floats) -> tuple[Floats, Floats]:
    from scipy.linalg import eigh

    values, vectors = eigh(symmetric, subset_by_index=(max(0, len(symmetric) - 2), len(symmetric) - 1))
    return values[::-1].clip(0), vectors[:, ::-1]


def _upright(places: Floats) -> Floats:
    """With two columns, and a fixed choice of each eigenvector's sign."""
    places = np.pad(places, ((0, 0), (0, 2 - places.shape[1])))
    signed: Floats = places * np.where(places[np.abs(places).argmax(axis=0), [0, 1]] < 0, -1, 1)
    return signed


def plane_of_points(points: Floats) -> Floats:
    """The first two principal components."""
    centred = points - points.mean(axis=0)
    scaled = centred / (np.abs(centred).max() or 1.0)
    return _upright(centred @ _leading(scaled.T @ scaled)[1])


def plane_of_distances(distances: Floats) -> Floats:
    """Classical scaling of condensed distances, which gives the same for points."""
    unit = np.abs(distances).max(initial=0.0) or 1.0
    values, vectors = _leading(gram(squareform(distances / unit)))
    return _upright(vectors * np.sqrt(values) * unit)

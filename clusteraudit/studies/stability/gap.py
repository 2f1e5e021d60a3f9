"""Whether an empty band runs between two clusters, too narrow or too slanted to show as a valley."""

import numpy as np

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.studies.stability.valley import OVERLAP, Valley, valley

_MOST_POINTS = 2000
_POINTS_PER_FEATURE = 10
"""With fewer, a direction that is fitted to the points opens a gap by itself."""
_ANGLES = np.radians(np.arange(-45, 46, 5))
_WIDTH, _TRIES = 0.15, 13


def _plane(points: Floats, line: Floats) -> Floats:
    """Places along that line, and along the direction across it in which the points spread most."""
    line = line / np.linalg.norm(line)
    along = points @ line
    rest = points - np.outer(along, line)
    return np.column_stack([along, rest @ np.linalg.eigh(rest.T @ rest)[1][:, -1]])


def gap(points: Floats, sides: Ints) -> Valley:
    """The emptiest narrow band at any slant to the line between the centres.

    `sides` is 0 or 1 for the members of the two clusters, and negative for noise, which may fill a band.
    """
    step = 1 + len(points) // _MOST_POINTS
    points, sides = points[::step], sides[::step]
    if len(points) < _POINTS_PER_FEATURE * points.shape[1] or not np.isin((0, 1), sides).all():
        return OVERLAP
    line = points[sides == 1].mean(axis=0) - points[sides == 0].mean(axis=0)
    if not line @ line:
        return OVERLAP
    plane = _plane(points - points.mean(axis=0), line)
    turned = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) @ plane.T
    bands = (valley(each[sides == 0], each[sides == 1], each[sides < 0], _WIDTH, _TRIES) for each in turned)
    return max(bands, key=lambda each: each.z)

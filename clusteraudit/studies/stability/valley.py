"""Whether the objects thin out on the way from one cluster's centre to another's."""

from dataclasses import dataclass

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, Mask
from clusteraudit.core.partition import NOISE
from clusteraudit.studies.stability.shortfall import shortfall

_FLAT_MEAN, _FLAT_SD = 0.45, 0.7
"""Of the best window's score, where k-means halves evenly spread points: the hardest case with no valley."""


@dataclass(frozen=True)
class Valley:
    ratio: float
    """The density between two clusters, with that of the thinner one's core as 1."""
    z: float
    """Its depth, in standard deviations of those that chance makes among evenly spread points."""


OVERLAP = Valley(1.0, -10.0)


def valley(first: Floats, second: Floats, others: Floats, share: float = 0.5, tries: int = 5) -> Valley:
    """Of places on a line. Each cluster's middle half is its core, and the emptiest window between is sought.

    With one peak, no stretch is thinner than both a stretch to its left and one to its right.
    A window is that `share` of the stretch between the cores, and `tries` of them are spaced along it.
    """
    cores = np.array([np.quantile(first, [0.25, 0.75]), np.quantile(second, [0.25, 0.75])])
    start, stretch = cores[0, 1], cores[1, 0] - cores[0, 1]
    if stretch <= 0:
        return OVERLAP
    places = np.sort(np.concatenate([first, second, others]))
    lows, width = start + stretch * np.linspace(0, 1 - share, tries), stretch * share
    found = (places.searchsorted(lows + width) - places.searchsorted(lows, "right")).astype(np.float64)
    z, ratio = np.full(len(lows), np.inf), np.zeros(len(lows))
    for low, high in cores:
        # Its ends were put at objects, so one of those is no evidence.
        inside = max(float(places.searchsorted(high, "right") - places.searchsorted(low)) - 1, 0.5)
        span = max(high - low, 1e-6 * stretch)
        z = np.minimum(z, shortfall(found, inside, width / (width + span)))
        ratio = np.maximum(ratio, (found / width) / (inside / span))
    z = (z - _FLAT_MEAN) / _FLAT_SD
    return Valley(float(ratio[z.argmax()]), float(z.max()))


class Centres:
    """Clusters as seen from their centres, for which squared distances are all that is needed."""

    def __init__(self, mean_squares: Floats, labels: Ints) -> None:
        """`mean_squares[i, c]` is the mean squared distance from object i to the members of cluster c."""
        count = mean_squares.shape[1]
        self.members = [np.flatnonzero(labels == cluster) for cluster in range(count)]
        # An object pulls its own centre towards itself. In hundreds of dimensions that alone would open a
        # valley, so each object is placed against centres that were found without it.
        self.mean_squares, self.squares = mean_squares, mean_squares.copy()
        for cluster, rows in enumerate(self.members):
            size, own = len(rows), mean_squares[rows, cluster] * len(rows)
            self.squares[:, cluster] -= own.sum() / (2 * size * (size - 1))
            spread_of_rest = (own.sum() - 2 * own) / (2 * (size - 1) * (size - 2))
            self.squares[rows, cluster] = own / (size - 1) - spread_of_rest
        self.seen_from = np.array([self.squares[rows].mean(axis=0) for rows in self.members])
        self.noise = np.flatnonzero(labels == NOISE)
        self.nearest_to_noise = self.squares[self.noise].argmin(axis=1)

    def contacts(self, cluster: int) -> Floats:
        """How many of its members have each other cluster's centre as their next nearest."""
        squares = self.squares[self.members[cluster]]
        squares[:, cluster] = np.inf
        return np.bincount(squares.argmin(axis=1), minlength=len(self.members)).astype(np.float64)

    def _facing(self, rows: Ints, one: int, other: int) -> Mask:
        """Those objects that would meet no third cluster if slid along the line to the boundary."""
        beyond = self.squares[rows] - self.squares[rows, one][:, None]
        slope = (self.seen_from[other] - self.seen_from[other, one]) - (
            self.seen_from[one] - self.seen_from[one, one]
        )
        if slope[other] >= 0:
            return np.ones(len(rows), dtype=np.bool_)
        beyond += np.outer(-beyond[:, other] / slope[other], slope)
        beyond[:, [one, other]] = np.inf
        facing: Mask = beyond.min(axis=1) >= 0
        return facing

    def around(self, one: int, other: int) -> list[Ints]:
        """The members of each, and the noise that is nearest to either."""
        strays = self.noise[np.isin(self.nearest_to_noise, (one, other))]
        return [self.members[one], self.members[other], strays]

    def places(self, one: int, other: int) -> tuple[Floats, Floats, Floats]:
        """Of those three groups, on the line between the two centres."""
        groups = self.around(one, other)
        # Two cells of a honeycomb are narrowest where they meet, though nothing thins out there.
        facing = [rows[self._facing(rows, one, other)] for rows in groups]
        if all(2 * len(facing[side]) >= len(groups[side]) for side in (0, 1)):
            groups = facing
        first, second, others = (self.squares[rows, one] - self.squares[rows, other] for rows in groups)
        return first, second, others

    def silhouette(self, group: Ints, *, merged: bool) -> float:
        """The mean over the members of those clusters, as they are or as one, by root mean square lengths."""
        sizes = np.array([len(self.members[cluster]) for cluster in group])
        squares = self.mean_squares[np.concatenate([self.members[cluster] for cluster in group])].clip(0)
        if merged:
            own = squares[:, group] @ sizes / (sizes.sum() - 1)
            squares[:, group] = np.inf
        else:
            cells = np.arange(len(squares)), np.repeat(group, sizes)
            own = squares[cells] * np.repeat(sizes / (sizes - 1), sizes)
            squares[cells] = np.inf
        inside, outside = np.sqrt(own), np.sqrt(squares.min(axis=1))
        return float(np.mean((outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)))

"""Whether each cluster is distinct from its neighbours, or only one side of a cut through a single cloud."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.partition import NOISE
from clusteraudit.studies.stability.bottleneck import Links
from clusteraudit.studies.stability.gap import gap
from clusteraudit.studies.stability.mixture import Mixture
from clusteraudit.studies.stability.results import FEWEST_MEMBERS, Boundary, Test
from clusteraudit.studies.stability.space import Space
from clusteraudit.studies.stability.valley import Centres, valley

_LIKELY = 2.0
"""Evenly spread points, the hardest case without a valley, reach this z in about 3 draws of 100."""
_SURE = {"valley": 3.5, "mixture": 2.5, "gap": 6.0, "bottleneck": 3.0}
"""The z at which each test settles a boundary alone. It is the higher, the more cuts were sought through:
algorithms seek out the valleys and necks that chance made, and the search for a gap adds its own."""
_SURE_TOGETHER, _SURE_IF_FLAT, _NOT_FLAT = 3.0, 4.0, 1.0
"""The joint z that weaker boundaries need where no gap proves that there are clusters. It is higher unless
normal groups beat single clouds along them by the last figure, since chance dents a flat cloud all over."""
_MOST_FROM_ONE, _RIDGE = 3.0, -1.0
"""The most z that one boundary adds to the joint z, and a z that no company makes up for."""
_THINNER = 0.8
"""Enough objects make any dent significant. A boundary must also be at most this full."""
_THINNER_AMONG_NEIGHBOURS = 0.4
"""In a cloud with soft edges, the cuts that a neck is compared with bulge, and cross twice the links."""
_GAP = 0.2
"""Chance thins the best cut of a neighbour graph to a third or so. Below this it is a gap."""
_NEIGHBOURLY = 0.1
"""The share of a cluster's contacts that makes another its neighbour."""
_FEW = 4
"""Among so few clusters every pair is tried, as centres say little of which curved shapes touch."""
_MOST_CELLS = 20_000_000
"""Objects times clusters. Beyond it, only the graph is asked."""


Pair = tuple[int, int]


def _renumbered(labels: Ints, kept: Ints) -> Ints:
    numbers = np.full(max(labels.max(), kept.max()) + 2, NOISE)
    numbers[kept] = np.arange(len(kept))
    return numbers[labels]


def _neighbours(contacts: Callable[[int], Floats], count: int) -> Iterator[Pair]:
    for one in range(count):
        if (weights := contacts(one)).any():
            others = np.flatnonzero(weights >= min(_NEIGHBOURLY * weights.sum(), weights.max()))
        else:  # it touches none, and need only show that it hangs together
            others = np.array([(one + 1) % count])
        yield from ((min(one, other), max(one, other)) for other in others.tolist())


class _Tests:
    def __init__(self, space: Space, labels: Ints, kept: Ints) -> None:
        self.space, self.kept, self.labels = space, kept, _renumbered(labels, kept)
        self.centres: Centres | None = None
        self._mixtures: dict[Pair, Mixture] = {}
        measured = self.labels[space.measured]
        if not space.is_graph and len(measured) * len(kept) <= _MOST_CELLS:
            self.centres = Centres(space.mean_squares(measured, len(kept)), measured)

    @cached_property
    def links(self) -> Links:
        return Links(self.space.graph, self.labels[self.space.rows], len(self.kept))

    def mixture(self, pair: Pair) -> Mixture:
        assert self.centres
        if pair not in self._mixtures:
            self._mixtures[pair] = Mixture(*self.centres.places(*pair))
        return self._mixtures[pair]

    def _tried(self, pair: Pair) -> Iterator[tuple[Test, float, float, bool]]:
        """Each test that applies, the cheapest first: its ratio and z, and whether they settle it."""
        if self.centres:
            dip = valley(*self.centres.places(*pair))
            is_deep = dip.ratio <= _THINNER and dip.z >= _SURE["valley"]
            yield "valley", dip.ratio, dip.z, is_deep or _is_gap(dip.ratio, dip.z)
            if (mixture := self.mixture(pair)).is_the_clusters:
                yield "mixture", dip.ratio, mixture.z, mixture.z >= _SURE["mixture"]
            if self.space.points is not None:
                groups = self.centres.around(*pair)
                sides = np.repeat([0, 1, NOISE], [len(rows) for rows in groups])
                band = gap(self.space.points[np.concatenate(groups)], sides)
                yield "gap", band.ratio, band.z, band.ratio <= _GAP and band.z >= _SURE["gap"]
        neck = self.links.bottleneck(*pair)
        fullest = _THINNER if self.space.is_graph else _THINNER_AMONG_NEIGHBOURS
        is_thin = neck.ratio <= fullest and neck.cautious_z >= _SURE["bottleneck"]
        settled = is_thin or _is_gap(neck.ratio, neck.z)
        yield "bottleneck", neck.ratio, neck.z if settled else neck.cautious_z, settled

    def boundary(self, pair: Pair) -> Boundary:
        """By the first test that settles it, or else the best evidence on the line between the centres."""
        names, unsettled = (int(self.kept[pair[0]]), int(self.kept[pair[1]])), []
        for test, ratio, z, settled in self._tried(pair):
            if settled:
                return Boundary(names, "clear", test, ratio, z)
            unsettled.append(Boundary(names, "none", test, ratio, z))
        return max(unsettled, key=lambda each: (each.test in ("valley", "mixture"), each.z))


def _is_gap(ratio: float, z: float) -> bool:
    return ratio <= _GAP and z >= _LIKELY


def _joined(pairs: list[Pair]) -> list[set[int]]:
    """The groups of clusters that those pairs connect."""
    groups: list[set[int]] = []
    for pair in pairs:
        touched = [group for group in groups if not group.isdisjoint(pair)]
        groups = [group for group in groups if group.isdisjoint(pair)] + [set(pair).union(*touched)]
    return groups


def _joint(zs: list[float]) -> float:
    return sum(zs) / math.sqrt(len(zs))


def _hold_together(tests: _Tests, found: dict[Pair, Boundary], touching: set[Pair]) -> bool:
    """Whether the boundaries that prove nothing alone may stand.

    Among many overlapping clusters, chance fills one valley or another. So they are judged jointly, but gaps
    lend them nothing, or any slice of a cluster that stands apart would pass. And clusters that only the
    shallowest valleys part must have a better silhouette as they are than merged.
    """
    centres, weak = tests.centres, [pair for pair, each in found.items() if each.separation == "none"]
    if centres is None or not weak or min(found[pair].z for pair in weak) < _RIDGE:
        return False
    gaps = {pair for pair in touching.difference(weak) if found[pair].ratio <= _GAP}
    company = sorted(touching.union(weak) - gaps)
    joint = _joint([min(found[pair].z, _MOST_FROM_ONE) for pair in company])
    if joint < (_LIKELY if gaps else _SURE_TOGETHER):
        return False
    if joint < _SURE_IF_FLAT and _joint([tests.mixture(pair).z for pair in company]) < _NOT_FLAT:
        return False
    joined = _joined([pair for pair in weak if found[pair].z < _LIKELY])
    groups = [np.array(sorted(group)) for group in joined if len(group) < len(centres.members)]
    return all(
        centres.silhouette(each, merged=False) > centres.silhouette(each, merged=True) for each in groups
    )


def boundaries(space: Space, labels: Ints) -> tuple[Boundary, ...]:
    """Between neighbouring clusters. Those too small to test count as noise."""
    measured = labels[space.measured]
    kept = np.flatnonzero(np.bincount(measured[measured != NOISE]) >= FEWEST_MEMBERS)
    if len(kept) < 2:
        return ()
    tests = _Tests(space, labels, kept)
    touching = set(_neighbours((tests.centres or tests.links).contacts, len(kept)))
    pairs = combinations(range(len(kept)), 2) if len(kept) <= _FEW else sorted(touching)
    found = {pair: tests.boundary(pair) for pair in pairs}
    if _hold_together(tests, found, touching):
        return tuple(
            replace(each, separation="shallow") if each.separation == "none" else each
            for each in found.values()
        )
    return tuple(found.values())

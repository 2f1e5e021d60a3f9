"""What `stability` found, as plain values: every format is a pure function of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal

import numpy as np

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.partition import NOISE
from clusteraudit.data.dataset import Dataset
from clusteraudit.results.gate import Exit
from clusteraudit.subjects.spec import SubjectSpec

DISSOLVES, SOLID, FIRM = 0.6, 0.75, 0.85
"""Hennig's marks for the Jaccard index. His word for the last is "highly stable"."""
FEWEST_MEMBERS = 4
"""Fewer objects cannot be told from outliers."""
SURE = 0.75
"""An object with a lower score is doubtful."""

Cause = Literal["resampling", "noise", "row-order", "seed"]
CAUSES: tuple[Cause, ...] = ("resampling", "noise", "row-order", "seed")
Standing = Literal["solid", "doubtful", "dissolves"]
Separation = Literal["clear", "shallow", "none"]
Test = Literal["valley", "mixture", "gap", "bottleneck"]
Objection = Literal["failed", "one-cluster", "mostly-noise", "outliers", "not-distinct", "unstable"]


@dataclass(frozen=True)
class Boundary:
    """Between two neighbouring clusters."""

    clusters: tuple[int, int]
    separation: Separation
    """A shallow one proves nothing by itself, and counts by the company that it keeps."""
    test: Test
    ratio: float
    """How full it is, with the thinner of the two clusters as 1."""
    z: float


@dataclass(frozen=True)
class Cluster:
    label: int
    size: int
    jaccard: float
    separation: Separation
    """That of its weakest boundary."""

    @property
    def standing(self) -> Standing:
        return "solid" if self.jaccard >= SOLID else "doubtful" if self.jaccard >= DISSOLVES else "dissolves"

    @property
    def distinct(self) -> bool:
        return self.separation == "clear" or (self.separation == "shallow" and self.jaccard >= FIRM)

    @property
    def trusted(self) -> bool:
        return self.distinct and self.standing == "solid"


@dataclass(frozen=True, eq=False)
class Setting:
    """One algorithm with one k and one set of parameters, and how its clusters fared."""

    subject: SubjectSpec
    k: int | None
    swept: Mapping[str, Any] = field(default_factory=dict)
    """Those of its parameters that --sweep gave."""
    labels: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    scores: Floats = field(default_factory=lambda: np.empty(0))
    clusters: tuple[Cluster, ...] = ()
    boundaries: tuple[Boundary, ...] = ()
    causes: Mapping[Cause, float | None] = field(default_factory=lambda: dict.fromkeys(CAUSES))
    resamples: int = 0
    notes: tuple[str, ...] = ()
    failure: str | None = None

    @property
    def algorithm(self) -> str:
        return self.subject.name

    @property
    def params(self) -> Mapping[str, Any]:
        return self.subject.params

    @property
    def judged(self) -> tuple[Cluster, ...]:
        """Where nobody asked for k clusters, a few stray objects are noise by another name."""
        return tuple(each for each in self.clusters if self.k or each.size >= FEWEST_MEMBERS)

    @property
    def weakest(self) -> float:
        return min((each.jaccard for each in self.judged), default=0.0)

    @property
    def mean_jaccard(self) -> float:
        return fmean([each.jaccard for each in self.judged] or [0.0])

    @property
    def trusted(self) -> int:
        return sum(each.trusted for each in self.clusters)

    @property
    def doubtful(self) -> Ints:
        """The objects that often leave their cluster, the least sure first."""
        rows = np.flatnonzero((self.scores < SURE) & (self.labels != NOISE))
        return rows[self.scores[rows].argsort(kind="stable")]

    @property
    def objection(self) -> Objection | None:
        """The first reason why it is not supported."""
        clusters = self.judged
        if self.failure:
            return "failed"
        if 2 * sum(each.size for each in clusters) < len(self.labels):
            return "mostly-noise"
        if len(clusters) < 2:
            return "one-cluster"
        if any(each.size < FEWEST_MEMBERS for each in clusters):
            return "outliers"
        if not all(each.distinct for each in clusters):
            return "not-distinct"
        return "unstable" if self.weakest < SOLID else None

    @property
    def supported(self) -> bool:
        return self.objection is None


@dataclass(frozen=True, eq=False)
class Stability:
    dataset: Dataset
    settings: tuple[Setting, ...]
    ranking: tuple[int, ...]
    """Places in `settings`, best first."""
    seed: int

    @property
    def best(self) -> int | None:
        return self.ranking[0] if self.settings[self.ranking[0]].supported else None

    @property
    def leader(self) -> Setting:
        """The best setting or, where none is supported, the one that came closest."""
        return self.settings[self.ranking[0]]

    @property
    def code(self) -> Exit:
        """A subject is unauditable if it fails at every one of its settings."""
        answered = {each.algorithm for each in self.settings if not each.failure}
        return Exit.PASSED if all(each.algorithm in answered for each in self.settings) else Exit.UNAUDITABLE

"""An input as a few numbers, each of which can be turned while the rest stays. It travels at no cost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Self

import numpy as np

from clusteraudit.core.chance import Rng, between, pick
from clusteraudit.core.inputs import Graph, Input
from clusteraudit.engine import tuning
from clusteraudit.engine.families import MATRICES, SMOOTH, Family, MatrixFamily
from clusteraudit.engine.graph_families import random_graph
from clusteraudit.engine.realistic import Style, of_points, styles, width_for
from clusteraudit.engine.survey import Survey


def _of_matrix(family: MatrixFamily, kind: type[Input], n: int, k: int, features: int, rng: Rng) -> Input:
    return kind.from_distances(family(n, k, rng), n)


def _of_graph(kind: type[Input], n: int, k: int, features: int, rng: Rng) -> Input:
    assert issubclass(kind, Graph)
    return random_graph(kind, n, k, rng)


def _name(family: Family | MatrixFamily) -> str:
    return family.__name__.strip("_")


PLAIN = tuple(map(_name, SMOOTH))
"""The families that have no ties, and are cheap at any size."""


@cache
def families(kind: type[Input]) -> dict[str, Style]:
    found: dict[str, Style] = {_name(family): partial(of_points, family) for family in SMOOTH}
    if kind.sparse:
        found["graph"] = _of_graph
    elif kind.holds != "points":
        found |= {_name(family): partial(_of_matrix, family) for family in MATRICES}
    return found | styles(kind)


def with_neighbours_in(rows: Sequence[int], x: Input, rng: Rng) -> Input:
    """A pair of rows matters most when it holds an object and its nearest neighbour."""
    order = np.arange(x.n)
    for row, chosen in zip(rows, x.lengths_from(int(rng.integers(x.n))).argsort()[:2], strict=True):
        now = int(np.flatnonzero(order == chosen)[0])
        order[[row, now]] = order[[now, row]]
    return x.take(order)


@dataclass(frozen=True)
class Recipe:
    family: str
    seed: int
    n: int
    features: int
    scale: float = 1.0
    offset: float = 0.0
    outlier: float = 0.0
    """How far one object has moved."""
    blend: float = 0.0
    """How far all have."""
    nudges: tuple[int, ...] = ()
    """The seeds of small steps, each of which came nearer to some goal."""
    neighbours: tuple[int, int] | None = None
    """Two rows that are to hold neighbours."""

    def reseeded(self, rng: Rng) -> Self:
        return replace(self, seed=int(rng.integers(2**32)), nudges=())

    def build(self, kind: type[Input], k: int | None) -> Input:
        rng, everyone = np.random.default_rng(self.seed), np.arange(self.n)
        x = families(kind)[self.family](kind, self.n, min(self.n, k or 2 + self.seed % 2), self.features, rng)
        if self.outlier:
            one = (everyone == self.seed % self.n).astype(np.intp)
            x = x.distorted(one, self.outlier, np.random.default_rng([self.seed, 1]))
        if self.blend:
            x = x.distorted(everyone, self.blend, np.random.default_rng([self.seed, 2]))
        for seed in self.nudges:
            step = np.random.default_rng(seed)
            moving = np.where(step.random(self.n) < step.random(), everyone, 0)
            x = x.distorted(moving, tuning.NUDGE * step.random(), step)
        if self.neighbours:
            x = with_neighbours_in(self.neighbours, x, rng)
        x = x.scaled(self.scale)
        return x.with_values(x.values + self.offset) if self.offset else x


def fresh(family: str, survey: Survey, kind: type[Input], rng: Rng) -> Recipe:
    """A small one, at the subject's own scale."""
    n = min(survey.most, survey.fewest_clustered + between(rng, 1, tuning.EXPLORED_SPARE))
    features = width_for(family, pick(rng, (1, 2, 2, 2, 3, 5)), rng)
    scale = 1 / survey.scale if kind.holds == "similarity" else survey.scale
    return Recipe(family, 0, n, survey.features(features), scale).reseeded(rng)


def of_any_family(recipes: Sequence[Recipe], rng: Rng) -> Recipe:
    """Each family is as likely as another, however few of the recipes it has."""
    family = pick(rng, list(dict.fromkeys(each.family for each in recipes)))
    return pick(rng, [each for each in recipes if each.family == family])

"""The stream of first inputs for a search: varied, suited to the subject, and often near a boundary."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import zip_longest
from typing import TypeVar

import numpy as np

from clusteraudit.core.chance import Rng, between, decades, groups, pick
from clusteraudit.core.inputs import Graph, Input
from clusteraudit.engine import tuning
from clusteraudit.engine.families import MANY_POINTS, MATRICES, POINTS, blobs, with_outsiders
from clusteraudit.engine.graph_families import random_graph
from clusteraudit.engine.judge import Judge
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.reading.hints import Hints
from clusteraudit.engine.reading.recipes import Recipe
from clusteraudit.engine.realistic import styles, width_for
from clusteraudit.engine.survey import beyond_three, rescaled
from clusteraudit.laws.connected import EdgeLaw
from clusteraudit.laws.law import ChangeLaw, RepeatLaw, RunLaw

T = TypeVar("T")

_GOLDEN = 0.6180339887498949


def _up_to(table: Mapping[int, T], n: int, beyond: T) -> T:
    return next((value for most, value in table.items() if n <= most), beyond)


class Generator:
    def __init__(self, judge: Judge, plan: Plan, rng: Rng, part: int = 0, parts: int = 1) -> None:
        """Several `parts` together draw what one generator would."""
        self.judge, self.plan, self.rng, self.survey = judge, plan, rng, plan.survey
        self._answer = partial(judge.answer, k=plan.k)
        self._is_measure = judge.caller.subject.spec.is_measure
        self._extra = beyond_three(plan.k)
        affordable = judge.law.most_objects(plan.kind)
        self._most = min(self.survey.most, affordable + self._extra) if affordable else self.survey.most
        self._most = max(self._most, self.survey.fewest_clustered)
        self._drawn, self._share, self._was_trivial = tuning.SMALL_FIRST if part else 0, rng.random(), False
        self._vain_rescalings = tuning.VAIN_RESCALINGS if self.survey.ignores_scale else 0
        self.telling_features = 0
        """Those of an input that has broken the law, while a smaller one is sought."""
        self.drew_special = False
        """Whether the latest input was made to take a shortcut or a rare path, which a change may leave."""
        self._hints, self._styles = Hints(plan.leads.outline.numbers, rng), styles(plan.kind)
        own_chunks = [size for size in self._hints.whole if tuning.FEW_SPARE <= size <= self._most]
        self._chunks = tuning.CHUNKS if plan.leads.outline.unread else own_chunks
        # So that even a short search takes each rare path once.
        self._first_leads = [pool[0] for pool in plan.leads.pools[part : plan.general_trials // 8 : parts]]
        self._affordable = affordable + self._extra if affordable else None

    def _hinted(self, share: float) -> bool:
        return bool(self._hints.numbers) and self._chance(share)

    def _chance(self, share: float) -> bool:
        return self.rng.random() < share

    def _size(self) -> int:
        """Mostly the smallest sizes. Steps of the golden ratio leave no stretch of larger ones untried."""
        rng, low = self.rng, self.survey.fewest_clustered
        self._drawn += 1
        self._share = (self._share + _GOLDEN) % 1
        sizes = [low + more for more in tuning.SIZES_ABOVE_FEWEST] + [n + self._extra for n in tuning.SIZES]
        shares = [*tuning.SIZES_ABOVE_FEWEST.values(), *tuning.SIZES.values()]
        # Small inputs violate less often, so a short search soon goes on.
        small_first = self._drawn <= min(tuning.SMALL_FIRST, self.plan.general_trials // 12)
        n = int(
            np.interp(self._share / 2 if small_first else self._share, shares, np.maximum.accumulate(sizes))
        )
        if n > tuning.CHUNKED_ABOVE + self._extra and self._chance(tuning.CHUNKED_SHARE):
            chunk = pick(rng, [size for size in self._chunks if size < 3 * n] or [1])
            n = -(-n // chunk) * chunk + pick(rng, (0, 1))
        if not small_first and self._hinted(tuning.CONSTANT_SIZE_SHARE):
            n = self._hints.size(low, self._most) or n
        if (
            isinstance(self.judge.law, EdgeLaw)
            and not small_first
            and self._chance(tuning.EDGE_LAW_LARGE_SHARE)
        ):
            return between(rng, max(low, 2 * self._most // 3), self._most)
        if self._was_trivial:
            n = min(self._most, max(n, between(rng, low, 2 * low)))
        return n if n <= self._most else between(rng, max(low, self._most // 2), self._most)

    def _dimensions(self, n: int) -> int:
        if self.telling_features and self._chance(tuning.TELLING_FEATURES_SHARE):
            return self.survey.features(min(self.telling_features, n))
        span = tuning.WIDE if self._chance(tuning.WIDE_SHARE) else pick(self.rng, tuning.DIMENSIONS)
        if (
            self.plan.kind.holds == "points"
            and n > tuning.LONG_ABOVE
            and self._chance(tuning.LONG_AND_WIDE_SHARE)
        ):
            span = tuning.LONG_AND_WIDE
        hinted = self._hints.count(1, tuning.WIDE[1]) if self._hinted(tuning.CONSTANT_WIDTH_SHARE) else None
        return self.survey.features(hinted or between(self.rng, *span))

    def _for_an_edge_law(self, n: int, k: int) -> Input:
        """A graph, whether the subject takes it as one or as a matrix."""
        kind = self.plan.kind
        draw = partial(random_graph, kind if issubclass(kind, Graph) else Graph, n, k, self.rng)
        is_sparse = 2 * n > self._most and self._chance(tuning.EDGE_LAW_SPARSE_SHARE)
        graph = draw(tuning.EDGE_LAW_SHAPES, tuning.EDGE_LAW_WEIGHTINGS) if is_sparse else draw()
        return graph if kind.sparse else graph.filled

    def _of_a_family(self, n: int, k: int) -> Input:
        rng, kind, few = self.rng, self.plan.kind, n <= k + tuning.FEW_SPARE
        if isinstance(self.judge.law, EdgeLaw):
            return self._for_an_edge_law(n, k)
        if issubclass(kind, Graph) and not self._was_trivial:
            return random_graph(kind, n, k, rng)
        if self._was_trivial:  # clear clusters, of the size that this subject is known to see
            labels = groups(n, max(2, min(k, 2 * n // self.survey.fewest_clustered)), rng, 50)
            return kind.from_points(blobs(labels, self._dimensions(n), decades(rng, 0.3, 1), rng))
        if k > 4 and self._chance(tuning.OUTSIDERS_SHARE):
            outsiders = k - pick(rng, (2, 3))
            return with_outsiders(self._of_a_family(n - outsiders, k - outsiders), outsiders, rng)
        if self._chance(tuning.MATRIX_SHARES[kind.holds][0 if few else 1]):
            return kind.from_distances(pick(rng, MATRICES)(n, k, rng), n)
        return kind.from_points(pick(rng, POINTS if few else MANY_POINTS)(n, k, self._dimensions(n), rng))

    def _prepared(self, x: Input) -> Input:
        prepared = self.judge.law.prepare(x, self.rng)
        return x if self.survey.is_beyond_limits(prepared, self.plan.k) else prepared

    def _realistic(self, n: int, k: int) -> Input | None:
        """Now and then. It keeps its own scale, which is part of what it is."""
        share = (
            0
            if self._was_trivial or isinstance(self.judge.law, EdgeLaw)
            else self.plan.budget.realistic_share
        )
        if not share or not self._chance(share):
            return None
        name = pick(self.rng, list(self._styles))
        features = self.survey.features(width_for(name, self._dimensions(n), self.rng))
        return self._styles[name](self.plan.kind, n, min(n, k), features, self.rng)

    def _from_lead(self) -> Input | None:
        """Now and then, one that takes a rare path of the subject's code, or one close to it."""
        rng, leads = self.rng, self.plan.leads
        share = leads.share
        if not share or self._drawn < min(tuning.PLAIN_FIRST, self.plan.general_trials // 12):
            return None
        if self._first_leads and (recipe := self._first_leads.pop(0)).n <= self._most:
            return recipe.build(self.plan.kind, self.plan.k)
        if not self._chance(share):
            return None
        recipe = leads.recipe(rng)
        if recipe.n > self._most or not self._chance(tuning.LEAD_OBJECTS / recipe.n):
            return None
        x = pick(rng, (recipe, recipe, recipe.reseeded(rng))).build(self.plan.kind, self.plan.k)
        return pick(rng, (x, x, x.take(rng.permutation(x.n)), self._prepared(x)))

    def large_recipes(self) -> list[Recipe]:
        """Those that the law can afford, the leads taking turns."""
        each_lead = [list(lead.variants(self.rng, self.survey.features(2))) for lead in self.plan.leads.large]
        in_turns = (recipe for turn in zip_longest(*each_lead) for recipe in turn if recipe)
        return [recipe for recipe in in_turns if recipe.n <= (self._affordable or recipe.n)]

    def large_starts(self, recipe: Recipe) -> list[Input]:
        x, law = recipe.build(self.plan.kind, self.plan.k), self.judge.law
        self.drew_special = False
        if isinstance(law, RunLaw) and (law.unfit(x, self.plan.k, self._answer(x)) or recipe.seed % 2):
            x = self._prepared(x)
        if self._answer(x).trivial and (found := rescaled(self._answer, x, steps=3, decades=2)):
            return [found[0], x]
        if isinstance(law, ChangeLaw) and x.n <= max(tuning.BOUNDARY_SHARES) and recipe.seed % 2:
            return self._boundary(x)
        return [x] * (self.plan.leads.trials_on(recipe) if law.size else 1)

    def _draw(self, n: int) -> Input:
        rng, k = self.rng, self.plan.k or pick(self.rng, (2, 3))
        if (x := self._realistic(n, k)) is not None:
            return self._prepared(x) if self._chance(0.5) else x
        x = self._of_a_family(n, k)
        while x.features and x.features != self.survey.features(x.features):  # a matrix needed more
            x = self._of_a_family(n, k)
        if n > k + 1 and not x.sparse and self._chance(tuning.TWINS_SHARE):
            x = x.with_twins(rng.integers(n, size=(between(rng, 1, (n - self._extra) // 3 + 1), 2)))
        if not x.sparse and self._hinted(tuning.CONSTANT_CLUSTER_SHARE):
            x = self._hints.with_cluster_of_a_size(x, k)
        x = self._prepared(x)
        if self._hinted(
            tuning.CONSTANT_ROW_SHARE if n > tuning.CHUNKED_ABOVE else tuning.CONSTANT_VALUE_SHARE
        ):
            return self._hints.applied(x.spread(self.survey.scale))
        self.drew_special = False
        # Without k, a subject has a scale of its own, away from which its answers are trivial.
        at_any_scale = (self.plan.k or self._is_measure) and not self._was_trivial
        if at_any_scale and self._chance(tuning.EXTREME_SCALE_SHARE):
            return x.spread(self.survey.scale * decades(rng, *tuning.EXTREME_DECADES))
        return x.spread(self.survey.scale * pick(rng, (1, decades(rng, *tuning.USUAL_DECADES))))

    def _distorted(self, x: Input, strength: float) -> Input:
        together = x.twins
        if x.n > tuning.GROUPED_ABOVE + self._extra and self._chance(tuning.GROUPED_SHARE):
            anchors = self.rng.integers(x.n, size=(self.plan.k or 2) + 2).tolist()
            together = np.argmin([x.lengths_from(anchor) for anchor in anchors], axis=0)[x.twins]
        return x.distorted(together, strength, self.rng)

    def _boundary(self, x: Input, most_steps: int | None = None) -> list[Input]:
        """Inputs on either side of a change of answer, by bisection between x and a distortion of it."""
        answer = self._answer(x)
        distortions = (self._distorted(x, strength) for strength in tuning.DISTORTIONS)
        near, far = x, next((each for each in distortions if self._answer(each) != answer), None)
        if far is None:
            return [x]
        for _ in range(pick(self.rng, tuning.BISECTIONS))[:most_steps]:
            middle = x.with_values((near.values + far.values) / 2)
            near, far = (middle, far) if self._answer(middle) == answer else (near, middle)
        return [near, far] * tuning.TRIALS_AT_A_BOUNDARY

    def _rescaled(self, x: Input) -> tuple[Input, float] | None:
        if self._vain_rescalings >= tuning.VAIN_RESCALINGS and not self._chance(tuning.LATE_RESCALING_SHARE):
            return None
        found = rescaled(self._answer, x, steps=5, decades=2)
        self._vain_rescalings = 0 if found else self._vain_rescalings + 1
        return found

    def starts(self, n: int | None = None) -> Iterator[Input]:
        """The first inputs of the next few trials."""
        self.drew_special = True  # unless it is drawn in the plain way
        x = self._draw(n) if n else self._from_lead() or self._draw(self._size())
        self._was_trivial = self._answer(x).trivial
        if self._was_trivial:
            yield x  # it cannot show that a law holds, but it can break one
            if (found := self._rescaled(x)) is None:
                return
            x, self._was_trivial = found[0], False
        size = x.n - self._extra
        is_early = n is None and self._drawn <= tuning.PLAIN_FIRST
        plain = isinstance(self.judge.law, RepeatLaw) or self._is_measure or is_early
        if isinstance(self.judge.law, EdgeLaw) and size > tuning.FEW_SPARE:
            yield x  # another graph shows more than another order of this one
        elif not plain and self._chance(
            _up_to(tuning.BOUNDARY_SHARES, size, 0) * self.plan.budget.boundary_factor
        ):
            yield from self._boundary(x, self.plan.budget.smaller_bisections if n else None)
        else:
            yield from [x] * _up_to(tuning.TRIALS_PER_INPUT, size, tuning.TRIALS_PER_LARGE_INPUT)

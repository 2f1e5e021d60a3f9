"""The search for outer and inner richness: given some distances, find the others."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.chance import decades, groups, pick
from clusteraudit.core.inputs import Input
from clusteraudit.core.partition import Partition
from clusteraudit.engine.complexity import SMALL
from clusteraudit.engine.families import MATRICES, POINTS
from clusteraudit.engine.richness import RichnessSearch
from clusteraudit.laws.partial_richness import PartialRichness
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.results.witness import Unreached

_SMALL_SIZES, _LARGER = 5, (9, 26, 66)
"""How many of the least sizes share the problems, and sizes above the least that get a few more."""
_PLAIN_DECADES = (1, 2, 3.5, 5, 7)
"""The gaps between given and free distances that are tried first."""
_EVENNESS = (0.05, 0.3, 1, 20)


class PartialRichnessSearch(RichnessSearch):
    """A problem is an input, of which only the given pairs count, and a partition."""

    law: PartialRichness
    _problem: Input

    def _drawn(self, target: Partition) -> Input:
        """Mostly whole numbers, of very different sizes, so that a miss needs no rounding to be read."""
        rng, kind, n, survey = self.rng, self.plan.kind, target.n, self.plan.survey
        if kind.holds == "points":
            points = pick(rng, POINTS)(n, target.count, survey.features(pick(rng, (1, 2, 2, 3))), rng)
            whole = (points * (pick(rng, (20, 1000)) / (np.ptp(points) or 1))).round()
            return kind.from_points(whole if rng.random() < 0.5 else points).spread(survey.scale)
        values: Floats = rng.permutation(len(target.together)).astype(float) + 1
        if rng.random() < 0.7:
            values *= np.where(rng.random(len(values)) < pick(rng, (0.1, 0.3, 0.7)), 1000, 1)
        elif rng.random() < 0.5:
            values = pick(rng, MATRICES)(n, target.count, rng)
        return kind.from_distances(values, n).with_values(values).spread(survey.scale)

    def _with_free(self, target: Partition, distances: Floats, gap: float) -> Input:
        """With free pairs in the proportions of those distances, that much beyond the given ones."""
        x, given = self._problem, self.law.given(target)
        known = x.distances[given & (x.distances > 0)] if x.distances[given].any() else np.ones(1)
        free = distances[~given]
        if self.law.given_inside:
            distances = distances * (known.max() * gap / free.min())
        else:
            distances = distances * (known.min() / gap / free.max())
        return x.with_values(np.where(given, x.values, x.from_distances(distances, x.n).values))

    def _carried(self, target: Partition, gap: float) -> Input:
        """Points keep their distances inside a cluster if it moves as one."""
        x, rng = self._problem, self.rng
        places = rng.standard_normal((target.count, x.features)) * 10 ** rng.uniform(0, 1, (target.count, 1))
        places[:, 0] = rng.permutation(target.count) * np.abs(places).max()
        width = x.pairs[target.together].max() or self.plan.survey.scale
        return x.with_values(x.values - x.values[target.leaders] + places[target.index] * width * gap)

    def _attempts(self, target: Partition) -> Iterator[Input]:
        rng, pairs, has_points = self.rng, len(target.together), self._problem.features > 0
        for attempt in range(self.plan.budget.richness_inputs):
            is_plain = attempt < len(_PLAIN_DECADES)
            self._planting_works &= is_plain
            gap = 10.0 ** _PLAIN_DECADES[attempt] if is_plain else decades(rng, *pick(rng, ((-4, 1), (0, 6))))
            if has_points:
                yield self._carried(target, min(gap, 1e5))
            elif is_plain:
                yield self._with_free(target, 1 + 0.1 * rng.random(pairs), gap)
            elif attempt > 60 and attempt % 3 == 0 and self._closest:
                nudged = self._nudged(self._closest[1], target, self._closest[2])
                yield nudged.with_values(
                    np.where(self.law.given(target), self._problem.values, nudged.values)
                )
            elif (distances := self._fresh(target).distances).all():
                yield self._with_free(target, distances ** pick(rng, (1, 1, 2)), gap)

    def _candidates(self, target: Partition) -> Iterator[Input]:
        return (x for x in self._attempts(target) if self.law.premise(self._problem, x, target))

    def input_for(self, target: Partition, *first: Input) -> Input | None:
        """The one input that is given first is the problem."""
        (self._problem,) = first
        self.reached.clear()
        return super().input_for(target, *first)

    def _problems(self) -> Iterator[tuple[Partition, Input]]:
        """The smallest first, so that the first miss is a small one."""
        survey, k, rng = self.plan.survey, self.plan.k, self.rng
        low = max(survey.fewest, (k or 2) + 1)
        each = -(-self.plan.general_trials // _SMALL_SIZES)
        small = [min(n, survey.most) for n in range(low, low + _SMALL_SIZES) for _ in range(each)]
        larger = [low + more for more in _LARGER if low + more <= survey.most for _ in range(3)]
        for n in (*islice(small, self.plan.general_trials), *larger):
            # Missing a partition of many objects means something only if planting is known to work.
            if n < low + _SMALL_SIZES or self._planting_works:
                count = k or int(rng.integers(2, min(n, 5)))
                target = Partition(np.sort(groups(n, count, rng, pick(rng, _EVENNESS))))
                if rng.random() < 0.5:
                    target = target.take(rng.permutation(n))
                yield target, self._drawn(target)

    def _evidence(self, x: Input, closest: Partition, target: Partition) -> Unreached:
        free, given = ("between", "inside") if self.law.given_inside else ("inside", "between")
        reason = (
            f"with these values {given} its clusters, none that were tried {free} them gave it, "
            "which is evidence and not proof"
        )
        return replace(super()._evidence(x, closest, target), change=reason, given=given)

    def _simpler(self, target: Partition, problem: Input) -> Iterator[tuple[Partition, Input]]:
        """With an object less, or with small whole numbers in the same order."""
        for row in range(target.n if self.plan.survey.fewest < target.n <= SMALL else 0):
            rows = np.delete(np.arange(target.n), row)
            if (fewer := target.take(rows)).count == target.count < fewer.n:
                yield fewer, problem.take(rows)
        given, values = self.law.given(target), problem.values.copy()
        if not problem.features and (values[given] % 1).any():
            ranks = values[given].argsort().argsort()
            whole = (values[given] * (1000 / values[given].max())).round()
            for simple in (ranks + 1, whole + ranks + 1):
                values[given] = simple
                yield target, problem.with_values(values.copy())

    def _smallest_miss(self, target: Partition, problem: Input) -> Result:
        """Each simpler problem gets a whole search of its own."""
        result = self.missed(target)
        for simpler in self._simpler(target, problem) if result.verdict == Verdict.NOT_REACHED else ():
            if self.input_for(*simpler) is None and self._closest and not self.tally.errors:
                return self._smallest_miss(*simpler)
        return replace(result, calls=self.caller.calls)

    def run(self) -> Result:
        for target, problem in self._problems():
            if self.input_for(target, problem) is None:
                return self._smallest_miss(target, problem)
            self.tally.effective += 1
        result = self.tally.result(self.law.name, self.caller)
        return replace(result, reason=result.reason or f"reached in {result.trials} cases")

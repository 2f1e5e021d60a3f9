"""The search for threshold richness: for each partition, a gap so wide that no input with it fails.

An input that fails at one gap fails at every narrower one. So the widest is searched first, and the narrower
ones show that a failure there is no matter of rounding.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clusteraudit.core.answers import Answer
from clusteraudit.core.arrays import Floats
from clusteraudit.core.chance import Rng, groups, pick
from clusteraudit.core.inputs import Input
from clusteraudit.core.partition import Partition
from clusteraudit.core.wording import listed, number
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.complexity import SMALL
from clusteraudit.engine.families import blobs
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.richness import RichnessSearch
from clusteraudit.engine.ties import Ties
from clusteraudit.laws.threshold_richness import ThresholdRichness
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Excuse, Verdict
from clusteraudit.results.witness import Unreached, object_names
from clusteraudit.subjects.subject import SubjectFailure

RATIOS = (1e2, 1e4, 1e6)
"""Of b to a."""
_SMALL_SIZES, _LARGER = 5, (9, 26, 66)
_SHARE_PER_TARGET = 0.06
"""Of the trials of a law, the inputs that a partition gets at the widest gap."""


def _two_digits(values: Floats) -> Floats:
    """So that a witness needs no rounding to be read."""
    return np.array([float(f"{value:.2g}") for value in values.tolist()])


class ThresholdSearch(RichnessSearch):
    law: ThresholdRichness

    def __init__(self, caller: Caller, plan: Plan, law: ThresholdRichness, rng: Rng) -> None:
        super().__init__(caller, plan, law, rng)
        self._ties, self._failures = Ties(caller), list[tuple[Input, Answer]]()
        self._inputs = max(8, round(_SHARE_PER_TARGET * plan.general_trials))

    def _thresholds(self, ratio: float) -> tuple[float, float]:
        scale = 10.0 ** round(np.log10(self.plan.survey.scale))
        return scale / ratio**0.5, scale * ratio**0.5

    def _shaped(self, target: Partition, ratio: float, shape: int) -> Input:
        """One shape at any ratio. Some pairs may be as much closer again, or as much farther."""
        rng, (low, high) = np.random.default_rng(shape), self._thresholds(ratio)
        lumps = Partition(
            target.index * target.n + groups(target.n, min(target.n, pick(rng, (2, 3))), rng, 1)
        )
        tighter, wider = pick(rng, (1, 10, 10 * ratio, 10 * ratio)), pick(rng, (1, 1, 10, ratio))
        if self.plan.kind.holds == "points":
            width = self.plan.survey.features(pick(rng, (1, 2, 3)))
            spots = rng.uniform(-1, 1, (2, target.n, width)) * (low / 4 / width**0.5)
            centres = blobs(np.arange(target.count), width, 1e3, rng) * (high * pick(rng, (1.1e-3, 1e-2)))
            centres[0, 0] = centres[:, 0].max() + high * 1.1 * min(wider, 1e3)
            return self.plan.kind.from_points(
                centres[target.index] + spots[0][lumps.index] + spots[1] / tighter
            )
        pairs, unevenness = len(target.together), pick(rng, (0.0, 0.1, 1.0, 10.0))
        sides = rng.integers(2, size=target.count)[target.index]
        near = pick(rng, (lumps.together, lumps.together, rng.random(pairs) < 0.3))
        far = pick(rng, (~Partition(sides).together, rng.random(pairs) < 0.5))
        factors = np.where(target.together, np.where(near, tighter, 1), np.where(far, wider, 1))
        factors = factors * (1 + unevenness * rng.random(pairs))
        distances = np.where(target.together, low / factors, high * factors)
        x = self.plan.kind.from_distances(distances, target.n)
        return x.with_values(_two_digits(x.values)) if target.n <= SMALL else x

    def _failure(self, x: Input, target: Partition, ratio: float) -> tuple[Input, Answer] | None:
        """The input with its answer, if that is another partition, and the only right one."""
        low, high = self._thresholds(ratio)
        if not self.law.premise(x, target, low * (1 + 1e-12), high * (1 - 1e-12)):
            return None
        try:
            if (answer := self.caller.answer(x, self.plan.k)) == target:
                self.tally.outcomes["kept"] += 1
                self.tally.effective += 1
                return None
            firmness = self._ties.firmness(x, self.plan.k)
        except SubjectFailure as failure:
            self.tally.add_failure(failure)
            return None
        if firmness != "firm":
            self.tally.outcomes[Excuse.TIE if firmness == "tie" else Excuse.NOISE] += 1
            return None
        return x, Answer(answer.labels)

    def _fails_at(self, target: Partition, ratio: float, shapes: list[int]) -> tuple[Input, Answer] | None:
        """A shape that fails goes to the front, to be tried first at the next ratio."""
        for place, shape in enumerate(shapes):
            if self.tally.errors:
                break
            if failure := self._failure(self._shaped(target, ratio, shape), target, ratio):
                shapes.insert(0, shapes.pop(place))
                return failure
        return None

    def is_forced(self, target: Partition, known: list[Input]) -> bool:
        """Whether some gap had no failure. `known` are inputs that failed before, one for each ratio."""
        shapes: list[int] = self.rng.integers(2**62, size=8 * self._inputs).tolist()
        self._failures = []
        for place, ratio in reversed(list(enumerate(RATIOS))):
            failure = next(filter(None, (self._failure(x, target, ratio) for x in known[place:][:1])), None)
            tried = shapes if self._failures or known else shapes[: self._inputs]
            if not (failure := failure or self._fails_at(target, ratio, tried)):
                if self._failures:  # only extreme values make it fail
                    self.tally.outcomes[Excuse.ROUNDING] += 1
                return True
            shapes = [*tried, *shapes[len(tried) :]]
            self._failures.insert(0, failure)
        return False

    def targets(self) -> Iterator[Partition]:
        """The smallest first, and of each size a few shapes."""
        survey, k, rng = self.plan.survey, self.plan.k, self.rng
        low = max(survey.fewest, (k or 2) + 1)
        for n in (*range(low, low + _SMALL_SIZES), *(low + more for more in _LARGER)):
            shapes: dict[bytes, Partition] = {}
            for turn in range(0 if n > max(low, survey.most) else 30 if n < low + _SMALL_SIZES else 1):
                labels = groups(n, k or int(rng.integers(2, min(n, 5))), rng, (0.1, 1, 20)[turn % 3])
                shapes.setdefault(np.sort(np.bincount(labels)).tobytes(), Partition(labels))
            yield from list(shapes.values())[:6]

    def missed(self, target: Partition) -> Result:
        result, (*milder, (x, answer)) = self.tally.result(self.law.name, self.caller), self._failures
        reason = (
            "some input gives another partition at each b/a that was tried, "
            f"{listed([*map(number, RATIOS)])}, which is evidence and not proof"
        )
        parts = Trial(x, self.plan.k), (answer,), reason, object_names(x, None)
        witness = Unreached(
            self.law.name, self.caller.subject.spec, *parts, target=target, milder=tuple(milder)
        )
        return replace(
            result, verdict=Verdict.NOT_REACHED, reason=reason, witness=witness, trials=result.calls
        )

    def retried(self, witness: Unreached) -> Result | None:
        known = [*(x for x, _ in witness.milder), witness.trial.before]
        return None if self.is_forced(witness.target, known) else self.missed(witness.target)

    def run(self) -> Result:
        self.tally.wanted = self._inputs
        for target in self.targets():
            if not self.is_forced(target, []):
                return self.missed(target)
        return self.tally.result(self.law.name, self.caller)

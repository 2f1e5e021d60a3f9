"""The search for a change that a measure's score should survive, and does not."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from clusteraudit.arrays import Ints
from clusteraudit.chance import Rng, pick
from clusteraudit.engine.families import groups
from clusteraudit.engine.generate import Source
from clusteraudit.engine.judge import Judge, Ruling
from clusteraudit.engine.passes import SMALL, complexity, is_tidy
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.shrink import shrink
from clusteraudit.engine.tally import Tally
from clusteraudit.geometry import as_points
from clusteraudit.inputs import Input
from clusteraudit.laws.law import TrialLaw
from clusteraudit.laws.trial import Trial
from clusteraudit.laws.words import changed
from clusteraudit.measures.judge import ScoreJudge, is_degenerate
from clusteraudit.measures.subject import Measure, labelled, partition_of
from clusteraudit.partition import Partition
from clusteraudit.results import Result, Scope
from clusteraudit.subjects.subject import Answer, Subject, SubjectFailure
from clusteraudit.witness import Scores, Witness, object_names

_COUNTS = (2, 2, 2, 3, 3, 4, 7)
"""The numbers of clusters to draw from, if the user names none."""


@dataclass(frozen=True)
class Sample:
    """The user's data, or a part of it, with its labels."""

    x: Input
    rows: Ints
    names: tuple[str, ...]


class _Natural(Subject):
    """Tells the engine's generator what the clusters of an input are, at no call of the measure."""

    def call(self, x: Input, k: int | None, *, watch: bool = False) -> Answer:
        return Answer(partition_of(x, k).index)


def _some_partition(natural: Partition, rng: Rng) -> Partition:
    """A measure must treat poor clusterings fairly too, and most of its faults show on those."""
    way, labels = rng.random(), natural.index.copy()
    if way < 0.45:
        labels = groups(natural.n, natural.count, rng, pick(rng, (0.3, 1, 20)))
    elif way < 0.65:
        labels[rng.integers(natural.n)] = rng.integers(natural.count)
    return Partition(labels)


def _whole_distances(trial: Trial) -> Iterator[Trial]:
    """Rounding the coordinates would spoil an inner change, so round the distances and embed them anew."""
    before, after = trial.before, trial.after
    if before.kind != "points" or after is None or before.n > SMALL or is_tidy(trial) or trial.map:
        return
    for top in (10, 20, 30, 50, 70, 100, 300, 1000):
        unit = before.pairs.max() / top
        old, steps = (before.pairs / unit).round(), np.zeros(len(before.pairs))
        moves = (after.pairs - before.pairs)[changed(trial)] / unit
        steps[changed(trial)] = np.sign(moves) * np.ceil(np.abs(moves))
        first, second = (as_points(np.maximum(each, 1), before) for each in (old, old + steps))
        if first and second:
            yield Trial.free(first, trial.k, second)


def failure_result(
    law: str, scope: Scope, measure: Measure, failure: SubjectFailure, calls: int = 0
) -> Result:
    witness = Witness.of_failure(law, measure.spec, failure, None)
    if witness and measure.spec.better:
        x = witness.trial.before
        trial, scores = replace(witness.trial, before=x.anonymous()), Scores(measure.spec.better)
        names = object_names(trial.before, None)
        witness = replace(witness, trial=trial, first=partition_of(x), names=names, scores=scores)
    return Result(law, scope, "error", 0, calls, failure.cause, witness)


class Search:
    def __init__(self, measure: Measure, plan: Plan, law: TrialLaw, rng: Rng) -> None:
        self.plan, self.law, self.rng = plan, law, rng
        self.judge = ScoreJudge(measure, law)

    def _generated(self, sizes: range | None = None) -> Iterator[Input]:
        habitat, rng, natural = self.plan.habitat, self.rng, Judge(_Natural(), self.law)
        counts = (
            [self.plan.k]
            if self.plan.k
            else [k for k in _COUNTS if k < (sizes[0] if sizes else habitat.most)]
        )
        sources = {
            k: Source(natural, replace(habitat, lively=max(habitat.fewest, k + 1)), self.plan.kind, k, rng)
            for k in counts
        }
        while True:
            k = pick(rng, counts)
            for x in sources[k].starts(pick(rng, sizes) if sizes else None):
                yield labelled(x, _some_partition(natural.answer(x, k), rng))

    def _violations(self, inputs: Iterator[Input], tally: Tally) -> Iterator[Ruling]:
        while not tally.done:
            x = next(inputs)
            try:
                trial = self.law.move(x, None, partition_of(x), self.rng)
                tally.add(ruling := trial and self.judge.rule(trial))
                if ruling and ruling.outcome == "violated":
                    yield ruling
            except SubjectFailure as failure:
                tally.add(None)
                if failure.fatal or not self._excuses(failure, x):
                    tally.failures.append(failure)

    def _excuses(self, failure: SubjectFailure, start: Input) -> bool:
        habitat = self.plan.habitat
        undefined = failure.x is not None and is_degenerate(failure.x)
        return undefined or not habitat.is_ordinary(start) or habitat.excuses(failure, None)

    def _unbroken(self, scope: Scope, tally: Tally) -> Result:
        if tally.failures:
            return failure_result(
                self.law.name, scope, self.judge.measure, tally.failures[-1], self.judge.calls
            )
        verdict, reason = tally.verdict()
        reason = reason and reason.replace("the partition changed", "the score changed")
        return Result(self.law.name, scope, verdict, tally.effective, self.judge.calls, reason)

    def _smallest(self, found: Ruling) -> Ruling:
        """Shrinks the find and a few more among the smallest inputs, as one alone may be stuck."""
        judge, calls, fewest = self.judge, self.plan.shrinking_calls, self.plan.habitat.fewest
        best, last_call = shrink(judge, found, fewest, calls), judge.calls + calls
        low = max(fewest, (self.plan.k or 2) + 1)
        n = best.trial.before.n
        if n > low + 1 or not is_tidy(best.trial):
            inputs = self._generated(
                range(min(low, n), min(n, low + 3) + 1) if n > low else range(low, low + 1)
            )
            for other in self._violations(inputs, Tally(self.plan.general_trials // 2, ties_count=False)):
                best = min(
                    best, shrink(judge, other, fewest, calls // 3), key=lambda each: complexity(each.trial)
                )
                if judge.calls >= last_call or (best.trial.before.n <= low + 1 and is_tidy(best.trial)):
                    break
        with suppress(SubjectFailure):
            rulings = map(judge.rule, _whole_distances(best.trial))
            best = next((ruling for ruling in rulings if ruling.outcome == "violated"), best)
        return best

    def violated(self, found: Ruling, trials: int) -> Result:
        best = self._smallest(found)
        witness = self.judge.witness(best, object_names(best.trial.before.anonymous(), None))
        return Result(self.law.name, "general", "violated", trials, self.judge.calls, witness=witness)

    def in_general(self, trials: int) -> Result:
        tally = Tally(trials, ties_count=False)
        found = next(self._violations(self._generated(), tally), None)
        return self.violated(found, tally.effective) if found else self._unbroken("general", tally)

    def on_data(self, samples: Sequence[Sample]) -> tuple[Result, Ruling | None]:
        """With the violation that it found, which is one in general too."""
        tally, n = Tally(self.plan.data_trials(samples[0].x), ties_count=True), samples[0].x.n
        found = next(self._violations(cycle(sample.x for sample in samples), tally), None)
        if found is None:
            return replace(self._unbroken("data", tally), rows=n), None
        sample = next(each for each in samples if np.array_equal(each.x.values, found.trial.before.values))
        witness = self.judge.witness(found, sample.names)
        witness.trial.before.ids = sample.rows
        return Result(
            self.law.name, "data", "violated", tally.effective, self.judge.calls, None, witness, rows=n
        ), found

"""The search on the user's data: does its clustering survive, and if not, how much moves?"""

import math
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import cycle

from clusteraudit.core.answers import Score
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input
from clusteraudit.core.partition import adjusted_rand
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.judge import Judge, Ruling
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.sampling import samples_of
from clusteraudit.engine.shrink import plainest_change
from clusteraudit.engine.tally import Tally
from clusteraudit.engine.tuning import REFINING_TRIALS, SWEPT_PER_TRIAL, VALUES_PER_CALL, WIDER_SAMPLES_SHARE
from clusteraudit.engine.violations import FINALISTS, Violations, moved_by
from clusteraudit.laws.law import ChangeLaw, RepeatLaw, TrialLaw
from clusteraudit.laws.room import NoRoom, Rooms
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Impact, Result
from clusteraudit.results.verdict import Excuse, Verdict
from clusteraudit.results.witness import object_name, object_names
from clusteraudit.subjects.subject import SubjectFailure

UNTIED = "the data has ties, and the partition still changes once a tiny jitter has broken them"
_RULED = 2
"""So many violations that needed no excuse show that the data's answer rests on no tie."""
_DOUBTS = (Excuse.TIE, Excuse.ROUNDING, Excuse.NOISE)


def _was_adjusted(x: Input, trial: Trial) -> bool:
    """Whether the law had to round the data, or give it room, to make its change."""
    return trial.before is not x and not (trial.after and trial.after.manner)


def sweeps_rows(plan: Plan, law: TrialLaw) -> bool:
    """Whether a law that holds on the data gets one more trial for each row."""
    affordable = len(plan.data) == 1 and plan.data[0].n <= SWEPT_PER_TRIAL * plan.trials_of(law, "data")
    return law.for_row is not None and affordable and not plan.trials


class DataSearch:
    def __init__(self, caller: Caller, plan: Plan, law: TrialLaw, rng: Rng) -> None:
        self.caller, self.plan, self.law, self.rng = caller, plan, law, rng
        self.judge = Judge(caller, law, expects_ties=plan.data_has_ties)
        self.found = Violations(law)
        self._rooms: dict[Input, Rooms] = {}

    def _samples(self, law: TrialLaw) -> list[Input]:
        size = self.plan.sample_size(law)
        return samples_of(self.plan.data[0], size, self.rng) if size else list(self.plan.data)

    def _next_ruling(self, samples: list[Input], tally: Tally) -> Ruling | None:
        """Each sample serves for a block of trials. A law of one run first gets it as it is."""
        judge, k = self.judge, self.plan.k
        block, turn = divmod(tally.tried, -(-tally.wanted // len(samples)))
        first = judge.answer(x := samples[block % len(samples)], k)
        rooms = self._rooms.setdefault(x, Rooms(x, lambda roomy: judge.answer(roomy, k) == first))
        try:
            with rooms.offered():
                trial = self.law.move(x, k, first, self.rng)
            if trial and trial.after and _was_adjusted(x, trial) and judge.answer(trial.before, k) != first:
                raise NoRoom
        except NoRoom:
            is_steady = tally.outcomes[Excuse.ROOM] >= _RULED or self.caller.repeats(x, k, 2)
            return Ruling(Excuse.ROOM if is_steady else Excuse.NOISE, Trial(x, k), first, first)
        if trial and trial.after is None and turn == 0:
            trial = Trial(x, k)
        if trial and trial.map:  # of which there may be few, such as the clusters to remove
            self.caller.recognise(trial.after)
        # More violations only refine how much moves, and those that are reported get their ruling later.
        violations, excused = tally.outcomes["violated"], sum(tally.outcomes[each] for each in _DOUBTS)
        is_plain = violations >= _RULED + 2 * excused
        return trial and (judge.observe(trial) if is_plain else judge.rule(trial, quick=True))

    def _confirmed(self, candidates: list[Ruling], *, quick: bool = False) -> Ruling:
        """The first that withstands the judge, else the ruling on the last."""
        judge = self.judge
        for candidate in candidates:
            is_quick = (
                quick and not (judge.wary and self.plan.data_has_ties) and not isinstance(self.law, RepeatLaw)
            )
            ruling = judge.rule(candidate.trial, quick=True) if is_quick else judge.confirm(candidate)
            if ruling.outcome == "violated":
                break
        return ruling

    def _has_seen_enough(self, tally: Tally) -> bool:
        """Of a law that is violated, to say how much can move."""
        violations, budget = tally.outcomes["violated"], self.plan.budget
        common = max(FINALISTS, int(tally.wanted * budget.data_violations))
        if not self.found.largest[0][0] or violations >= common:
            return True
        if not budget.shares_calls:
            return False
        if self.plan.data[0].values.size > VALUES_PER_CALL and min(2 * violations, tally.effective) >= common:
            return True
        # A sample, or points that were given room, can only tell it roughly.
        is_rough = self.found.largest[0][1].trial.before.values.shape != self.plan.data[0].values.shape
        enough = common if is_rough else max(REFINING_TRIALS, tally.wanted // 2)
        return violations >= FINALISTS and tally.effective >= enough

    def _worst(self, samples: list[Input], tally: Tally) -> Ruling | None:
        """The confirmed violation that moves the most objects."""
        while not tally.done or self.found.largest:
            try:
                if self.found.largest and (tally.done or self._has_seen_enough(tally)):
                    candidates, self.found.largest = [ruling for _, ruling in self.found.largest], []
                    candidates += [each for each in [self.found.first] if each and each not in candidates]
                    if (ruling := self._confirmed(candidates)).outcome == "violated":
                        return ruling
                    tally.retract(ruling.outcome)
                    self.found = Violations(self.law)
                    continue
                tally.add(latest := self._next_ruling(samples, tally))
            except SubjectFailure as failure:
                tally.add_failure(failure)
                if not self.found.largest:
                    tally.retract(Excuse.REFUSAL if failure.how == "refused" else Excuse.CRASH)
                continue
            if latest:
                self.found.add(latest)
        return None

    def _mildest(self, worst: Ruling) -> Ruling:
        """The mildest violation seen, made milder by bisection."""
        candidates = [ruling for _, ruling in self.found.mildest]
        start, low, high = candidates[0], 0.0, 1.0
        try:
            for _ in range(self.plan.budget.bisections if start.trial.before.values.size <= 250_000 else 2):
                milder = start.trial.milder((low + high) / 2)
                if milder.after and start.trial.after and milder.after.equals(start.trial.after):
                    break  # such a change has no milder form
                ruling = (
                    self.judge.rule(milder, quick=True)
                    if self.plan.data_has_ties and self.judge.wary
                    else self.judge.observe(milder)
                )
                if ruling.outcome == "violated" and ruling.first == start.first:
                    high = (low + high) / 2
                    candidates.insert(0, ruling)
                else:
                    low = (low + high) / 2
            ruling = self._confirmed(candidates[:4], quick=True)
        except SubjectFailure:
            return worst
        return ruling if ruling.outcome == "violated" else worst

    def _impact(self, worst: Ruling, violations: int) -> Impact | None:
        law, trial, names = self.law, worst.trial, self.plan.names
        if worst.second is None or isinstance(worst.second, Score) or worst.loss:
            return None
        mild, curve = None, self.found.curve
        if law.size:
            mild = self._mildest(worst)
            curve.append((float(law.size(mild.trial)), len(moved_by(mild))))
        return Impact(
            objects=trial.before.n,
            moved=len(moved_by(worst)),
            ari=adjusted_rand(
                worst.first if trial.rows is None else worst.first.take(trial.rows), worst.second
            ),
            violations=violations,
            mildest=mild and law.tell(mild.trial, mild.first, object_names(mild.trial.before, names)),
            mildest_moved=mild and len(moved_by(mild)),
            unstable=tuple(
                (row, object_name(row, names), times) for row, times in self.found.moves.most_common(10)
            ),
            curve=tuple(curve),
            unit=law.unit,
        )

    def violated(self, worst: Ruling, so_far: Result, violations: int = 1) -> Result:
        if not self.found.mildest:
            self.found.add(worst)
        if (impact := self._impact(worst, violations)) is None:
            worst = plainest_change(self.judge, worst)
        witness = self.judge.witness(worst, object_names(worst.trial.before, self.plan.names))
        found = replace(so_far, verdict=Verdict.VIOLATED, reason=None, witness=witness, impact=impact)
        return replace(found, calls=self.caller.calls, audited=worst.trial.before.n)

    def run(self) -> Result:
        result = self._by_moves()
        plan, x, for_row = self.plan, self.plan.data[0], self.law.for_row
        if result.verdict != Verdict.HELD or for_row is None or not sweeps_rows(plan, self.law):
            return result
        rows = cycle(range(x.n))
        law = replace(self.law, move=lambda x, k, *_: for_row(x, k, next(rows)))
        swept = DataSearch(self.caller, replace(plan, trials=x.n), law, self.rng)._by_moves()
        excused = Counter(result.excused) + Counter(swept.excused)
        return replace(swept, trials=result.trials + swept.trials, excused=dict(excused))

    def _by_moves(self) -> Result:
        law, k, samples = self.law, self.plan.k, self._samples(self.law)
        tally, n = Tally(self.plan, "data", self.plan.data_trials(samples[0], law)), samples[0].n
        try:
            reasons = [law.unfit(x, k, self.judge.answer(x, k)) for x in samples]
        except SubjectFailure as failure:
            tally.add_failure(failure)
            return tally.result(law.name, self.caller)
        if all(reasons):
            return Result(
                law.name, "data", Verdict.NOT_APPLICABLE, 0, self.caller.calls, reasons[0], audited=n
            )
        samples = [x for x, reason in zip(samples, reasons, strict=True) if not reason]
        same_changes = deepcopy(self.rng)
        result = self._search(samples, tally)
        if result.verdict == Verdict.TIE_DEPENDENT and isinstance(law, ChangeLaw):
            return self._without_ties(samples, result, same_changes) or replace(
                result, calls=self.caller.calls
            )
        return result

    def _search(self, samples: list[Input], tally: Tally) -> Result:
        worst = self._worst(samples, tally)
        result = replace(tally.result(self.law.name, self.caller), audited=samples[0].n)
        return self.violated(worst, result, tally.outcomes["violated"]) if worst else result

    def _without_ties(self, samples: list[Input], tied: Result, same_changes: Rng) -> Result | None:
        """A tie excuses a change only if it causes it. So break the ties, and make the changes again."""
        untied: list[Input] = []
        with suppress(SubjectFailure):  # the caller has it on record
            untied += filter(None, (self.judge.ties.untied(x, self.plan.k) for x in samples))
        if not untied:
            return None
        self.rng = same_changes
        again = self._search(untied, Tally(self.plan, "data", self.plan.data_trials(samples[0], self.law)))
        return (
            replace(again, reason=UNTIED, excused=tied.excused) if again.verdict == Verdict.VIOLATED else None
        )

    def on_samples_of(self, other: TrialLaw) -> Result | None:
        """The violation, if a brief search finds one on the samples that the other law gets."""
        samples = self._samples(other)
        trials = math.ceil(self.plan.data_trials(samples[0], other) * WIDER_SAMPLES_SHARE)
        plan = replace(self.plan, data=tuple(samples), trials=trials)
        found = DataSearch(self.caller, plan, self.law, self.rng)._by_moves()
        return found if found.verdict == Verdict.VIOLATED else None

    def adopt(self, trial: Trial) -> Result | None:
        """The result, if a change of the data that was made for another law violates this one."""
        if (ruling := self.judge.rule(trial)).outcome != "violated":
            return None
        return self.violated(ruling, Result(self.law.name, "data", Verdict.VIOLATED, 1))

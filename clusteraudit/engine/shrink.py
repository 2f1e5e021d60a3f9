"""From a violation to a small one. Every step is judged anew, as dropping an object regroups others."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from clusteraudit.engine import simplify
from clusteraudit.engine.complexity import SMALL, complexity, is_simpler, is_tidy
from clusteraudit.engine.judge import Judge, Ruling
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.survey import beyond_three
from clusteraudit.engine.tally import Tally
from clusteraudit.laws.trial import Trial
from clusteraudit.subjects.subject import SubjectFailure

Step = Callable[[Trial], Iterator[Trial]]
"""It proposes trials that may be simpler."""
Search = Callable[[Tally, range], Iterator[Ruling]]
"""The violations among inputs of those sizes, until the tally is done."""

_ROUNDS = 6


class _Shrinker:
    def __init__(self, judge: Judge, found: Ruling, calls: int, strict: bool = True) -> None:
        self.judge, self.last_call, self.strict = judge, judge.caller.effort + calls, strict
        self.trail = [found]
        self._spent: dict[Step, Trial] = {}
        """For each step, the latest trial on which all its proposals have failed."""

    def _violates(self, trial: Trial) -> Ruling | None:
        self.judge.caller.recognise(trial.before, trial.after)
        try:
            ruling = self.judge.rule(trial, quick=True, strict=self.strict, repeats=8)
        except SubjectFailure as failure:  # the caller has it on record
            if failure.fatal:
                self.last_call = 0.0
            return None
        # An answer of one cluster, or of none, would make a poor example of a better witness's fault.
        duller = ruling.first.trivial and not self.trail[-1].first.trivial and trial.after is not None
        return ruling if ruling.outcome == "violated" and not duller else None

    def run(self, step: Step) -> bool:
        """Takes the step's proposals while any works. On a large input it goes on from the same place."""
        started_with, skip = len(self.trail), 0
        while True:
            current = self.trail[-1].trial
            if self._spent.get(step) is current:
                return False
            for number, trial in enumerate(step(current)):
                if self.judge.caller.effort >= self.last_call:
                    return False
                unranked = step in simplify.UNRANKED or step is self.judge.law.simpler
                if number < skip or not (unranked or is_simpler(trial, current)):
                    continue
                if ruling := self._violates(trial):
                    self.trail.append(ruling)
                    skip = number if current.before.n > SMALL or step is simplify.close_gaps else 0
                    break
            else:
                if not skip:
                    self._spent[step] = current
                return len(self.trail) > started_with

    def run_all(self, *steps: Step) -> None:
        for _ in range(_ROUNDS):
            if not sum(map(self.run, steps)):
                break

    def confirmed(self) -> Ruling:
        """The simplest step that withstands the full judge, or else the first one, however sure that is."""
        back = 1
        while back < len(self.trail):
            with suppress(SubjectFailure):
                if (
                    ruling := self.judge.confirm(self.trail[-back], strict=self.strict)
                ).outcome == "violated":
                    return ruling
            back += 1 + back // 3
        return self.trail[0]


def plainest_change(judge: Judge, found: Ruling) -> Ruling:
    """On the same first input."""
    shrinker = _Shrinker(judge, found, 10**6, strict=False)
    shrinker.run(simplify.simpler_maps)
    return shrinker.confirmed()


def shrunk(judge: Judge, found: Ruling, fewest: int, calls: int, *, polish: bool) -> Ruling:
    """A simpler violation, within about that many calls. Without `polish`, it only gets fewer objects.

    It is as sure as the one found, unless more shrinking is to come and the judge has never been misled.
    """
    shrinker, drop = _Shrinker(judge, found, calls), partial(simplify.drop_objects, fewest=fewest)
    if polish:
        shrinker.run_all(drop, judge.law.simpler, *simplify.POLISH)
        shrinker.last_call = max(shrinker.last_call, judge.caller.effort + calls / 5)
        shrinker.run(simplify.whole_distances)
    else:
        shrinker.run_all(drop, partial(simplify.merge_objects, fewest=fewest + 1))
    return shrinker.confirmed() if polish or judge.misled else shrinker.trail[-1]


def _tally(judge: Judge, plan: Plan, wanted: int, last_call: float) -> Tally:
    return Tally(plan, "general", wanted, spent=lambda: judge.caller.effort >= last_call)


def _with_fewest_objects(found: Ruling, search: Search, judge: Judge, plan: Plan) -> Ruling:
    """Shrinking alone gets stuck, so this also searches among small inputs."""
    survey, calls = plan.survey, plan.budget.shrinking_calls
    best = shrunk(judge, found, survey.fewest, calls // 2, polish=False)
    low, tried, start = survey.fewest_clustered + 1, 0, judge.caller.effort
    while (n := best.trial.objects) > low and tried < 3 * plan.general_trials:
        excess = (n - low - plan.budget.spare_objects) / (low - beyond_three(plan.k))
        last_call = start + min(excess * plan.budget.smaller_calls, max(2 * calls, 500))
        if judge.caller.effort >= last_call:
            break
        end = min(n, low + 3 if n < low + 10 or tried < 100 else low + n // 2)
        portion = _tally(judge, plan, min(50, plan.general_trials), last_call)
        if other := next(search(portion, range(low, end)), None):
            other = shrunk(judge, other, survey.fewest, calls // 2, polish=False)
            best = other if other.trial.objects < n else best
        elif portion.errors:
            break
        tried += portion.tried
    return best


def _simplest(found: Ruling, search: Search, judge: Judge, plan: Plan) -> Ruling:
    survey, calls = plan.survey, plan.budget.shrinking_calls
    best = shrunk(judge, _with_fewest_objects(found, search, judge, plan), survey.fewest, calls, polish=True)
    x = best.trial.before
    if x.n > min(survey.fewest_clustered + 3, SMALL) or x.features or is_tidy(best.trial):
        return best
    # A witness with narrow margins resists rounding. Another of the same size may not.
    tally = _tally(judge, plan, plan.general_trials, judge.caller.effort + calls)
    for other in islice(search(tally, range(x.n, x.n + 1)), 15):
        other = shrunk(judge, other, survey.fewest, calls // 4, polish=True)
        best = min(best, other, key=lambda ruling: complexity(ruling.trial))
        if is_tidy(best.trial):
            break
    return best


def smallest(found: Ruling, search: Search, judge: Judge, plan: Plan) -> Ruling:
    """A violation that has withstood the full judge. If the one found does not, the ruling on that."""
    with suppress(SubjectFailure):  # the caller has it on record
        if (best := judge.confirm(_simplest(found, search, judge, plan), strict=True)).outcome == "violated":
            return best
    judge.wary = judge.misled = True
    found = judge.confirm(found, strict=True)
    return _simplest(found, search, judge, plan) if found.outcome == "violated" else found

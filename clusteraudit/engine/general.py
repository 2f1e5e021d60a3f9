"""The search over generated inputs: does the subject have this property at all?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.generate import Generator
from clusteraudit.engine.judge import Judge, Ruling
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.shrink import smallest
from clusteraudit.engine.starts import Starts
from clusteraudit.engine.tally import Tally
from clusteraudit.engine.tuning import BRIEF_SHARE, ONWARD_SHARE
from clusteraudit.laws.law import RepeatLaw, TrialLaw
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.results.witness import object_names
from clusteraudit.subjects.subject import SubjectFailure

_WORTH_REPEATING = range(4, 37)
"""Objects above the fewest at which repeats pay. With fewer, all code tends to give the same answer."""
_REPEATS_TO_ADOPT = 200


class GeneralSearch:
    def __init__(self, caller: Caller, plan: Plan, law: TrialLaw, rng: Rng) -> None:
        self.plan, self.law, self.rng = plan, law, rng
        self.judge = Judge(caller, law)
        self.generator = Generator(self.judge, plan, rng)

    def _onward(self, trial: Trial) -> Input | None:
        if not trial.is_free or trial.after is None or self.rng.random() > ONWARD_SHARE:
            return None
        if trial.after.n > self.plan.survey.most:
            return None
        sizes = np.abs(trial.after.pairs)
        if not sizes.size:  # a graph that has lost its last edge
            return None
        return trial.after if sizes.max() < 1e5 * sizes.min() and trial.after.features < 100 else None

    def _is_stale(self, trial: Trial | None) -> bool:
        """Whether its change has been tried. A law may have few, such as the clusters to remove."""
        if not (trial and trial.map and trial.after) or isinstance(self.law, RepeatLaw):
            return False
        self.judge.caller.recognise(trial.after)
        return self.judge.caller.knows(trial.after, trial.k_after)

    def violations(self, tally: Tally, sizes: range | None = None, *, sure: bool = False) -> Iterator[Ruling]:
        """Among inputs of those sizes, or of any, until the tally is done.

        Unless they must be `sure`, the full ruling is left to the end of shrinking where no tie is in sight.
        """
        judge, plan = self.judge, self.plan
        starts = Starts(
            self.generator, [] if sizes else self.generator.large_recipes()[: tally.wanted // 4], sizes
        )
        while not tally.done:
            trial = None
            try:
                first = judge.answer(x := starts.next(tally), plan.k)
                trial = judge.suspects.pop() if judge.suspects else self.law.move(x, plan.k, first, self.rng)
                is_stale = self._is_stale(trial)
                repeats = plan.budget.repeats if x.n - plan.survey.fewest_clustered in _WORTH_REPEATING else 1
                is_quick = not (sure or judge.misled or (judge.wary and x.tied))
                ruling = trial and judge.rule(trial, quick=is_quick, strict=True, repeats=repeats)
            except SubjectFailure as failure:
                tally.add_failure(failure, trial)
                starts.heed(failure)
                continue
            tally.add(None if is_stale and ruling and ruling.outcome == "kept" else ruling)
            if ruling is None:
                continue
            judge.suspects = [each for each in judge.suspects if each.before is not ruling.trial.before]
            if ruling.outcome == "violated":
                yield ruling
            elif ruling.outcome == "kept" and (onward := self._onward(ruling.trial)):
                starts.put_first(onward)

    def _smallest(self, found: Ruling) -> Ruling:
        self.generator.telling_features = found.trial.before.features
        try:
            return smallest(found, self.violations, self.judge, self.plan)
        finally:
            self.generator.telling_features = 0

    def _violated(self, best: Ruling, so_far: Result) -> Result:
        witness = self.judge.witness(best, object_names(best.trial.before, None))
        return replace(
            so_far, verdict=Verdict.VIOLATED, reason=None, witness=witness, calls=self.judge.caller.calls
        )

    def run(self, *, brief: bool = False) -> Result:
        plan, law = self.plan, self.law
        tally = Tally(plan, "general", plan.trials_of(law))
        if brief:
            tally.spent = lambda: tally.effective >= BRIEF_SHARE * tally.wanted
        for found in self.violations(tally):
            try:
                best = self._smallest(found)
            except SubjectFailure as failure:
                tally.withdraw()
                tally.add_failure(failure, found.trial)
                continue
            if best.outcome == "violated":
                return self._violated(best, tally.result(law.name, self.judge.caller))
            tally.withdraw()
            tally.add(best)
        result = tally.result(law.name, self.judge.caller)
        if result.verdict == Verdict.HELD and not plan.has_room:
            reason = f"with at most {plan.survey.most} objects, there is no room for a counterexample"
            return replace(result, verdict=Verdict.INCONCLUSIVE, reason=reason)
        return result

    def adopt(self, trial: Trial) -> Result | None:
        """The result, if a trial that was found elsewhere violates this law."""
        anonymous = replace(
            trial, before=trial.before.anonymous(), after=trial.after and trial.after.anonymous()
        )
        ruling = self.judge.rule(anonymous, repeats=_REPEATS_TO_ADOPT)
        if ruling.outcome != "violated":
            return None
        best = self._smallest(ruling)
        return self._violated(best, Result(self.law.name, "general", Verdict.VIOLATED, 1))

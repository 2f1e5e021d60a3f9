"""The account of a search: what each trial came to, and the verdict that follows from that."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from clusteraudit.core.answers import Score
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.judge import Outcome, Ruling
from clusteraudit.engine.plan import Plan
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Limits, Result
from clusteraudit.results.verdict import Excuse, Scope, Verdict
from clusteraudit.results.witness import Crash
from clusteraudit.subjects.paired import ReferenceFailure
from clusteraudit.subjects.subject import SubjectFailure

_MOST_ERRORS = 5


@dataclass
class Tally:
    plan: Plan
    scope: Scope
    wanted: int
    spent: Callable[[], bool] = lambda: False
    """Whether a budget of calls has run out."""
    effective: int = 0
    tried: int = 0
    trivial: int = 0
    tied: int = 0
    """Trials on the data whose answer changed only through a tie. There that is a finding, and no waste."""
    unexplained: int = 0
    """Generated trials that were put down to a tie, though no two values were equal."""
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    errors: list[SubjectFailure] = field(default_factory=list)
    """The crashes that leave this law without a verdict."""
    reference_failures: list[str] = field(default_factory=list)
    """The causes, where --same-as had nothing to compare with."""
    erratic: bool = False
    """A law of one run failed on some runs and not on others."""
    noun: str = "partition"

    def add(self, ruling: Ruling | None) -> None:
        self.tried += 1
        if ruling is None:
            return
        outcome, first, self.noun = ruling.outcome, ruling.first, ruling.first.noun
        if outcome in (Excuse.TIE, Excuse.NOISE) and self.scope == "general":
            if ruling.trial.before.tied and (outcome == Excuse.TIE or ruling.second):
                outcome = Excuse.TIE  # it may break ties at random; other inputs will show any more than that
            else:
                self.unexplained += outcome == Excuse.TIE
        self.erratic |= outcome == Excuse.NOISE and ruling.second is None
        # A score that moves by rounding alone has stayed.
        is_tie = outcome == Excuse.TIE or (outcome == Excuse.ROUNDING and not isinstance(first, Score))
        self.tied += (is_tie := is_tie and self.scope == "data")
        self.outcomes[outcome] += 1
        self.trivial += first.trivial
        self.effective += outcome == "violated" or is_tie or (outcome == "kept" and not first.trivial)

    def add_failure(self, failure: SubjectFailure, trial: Trial | None = None) -> None:
        """Every crash counts against `no-crash`. It is this law's error too, unless it was bound to come."""
        self.tried += 1
        self.outcomes[Excuse.REFUSAL if failure.how == "refused" else Excuse.CRASH] += 1
        if failure.how == "refused":
            if isinstance(failure, ReferenceFailure):
                self.reference_failures.append(failure.cause)
            return
        survey, start = self.plan.survey, trial.before if trial else failure.x
        is_exotic = self.scope == "general" and start is not None and not start.is_ordinary(survey.scale)
        is_beyond = failure.x is not None and survey.is_beyond_limits(failure.x, failure.k)
        in_manner = failure.x is not None and failure.x.manner is not None
        if failure.fatal or in_manner or not (is_exotic or is_beyond or self.plan.crashes_known):
            self.errors.append(failure)

    def withdraw(self) -> None:
        """The last trial, a violation, is to be counted anew."""
        self.outcomes["violated"] -= 1
        self.tried -= 1
        self.effective -= 1

    def retract(self, outcome: Outcome) -> None:
        """What a quick ruling took for violations, the full judge found to be this."""
        hasty = self.outcomes.pop("violated", 0)
        self.outcomes[outcome] += hasty
        if outcome in (Excuse.TIE, Excuse.ROUNDING):
            self.tied += hasty
        else:
            self.effective -= hasty

    @property
    def noisy(self) -> bool:
        noise, kept = self.outcomes[Excuse.NOISE], self.outcomes["kept"]
        return self.erratic or (noise > 0.05 * (noise + kept) and 2 * noise >= self.outcomes[Excuse.TIE])

    @property
    def done(self) -> bool:
        if any(failure.fatal for failure in self.errors) or len(self.errors) >= _MOST_ERRORS or self.spent():
            return True
        hopeless = self.tried >= 60 + self.wanted // 3 and self.effective < 0.02 * self.tried
        drowned = self.outcomes[Excuse.NOISE] >= 20 and self.noisy
        return self.effective >= self.wanted or self.tried >= 6 * self.wanted + 60 or hopeless or drowned

    def _why_few(self) -> str:
        outcomes = self.outcomes
        causes = {
            "its answers were trivial: one cluster, all alone or all noise": self.trivial,
            "ties, rounding or making room for the change decided most answers": (
                outcomes[Excuse.TIE] + outcomes[Excuse.ROUNDING] + outcomes[Excuse.ROOM]
            ),
            "it refused the inputs that the changes led to": outcomes[Excuse.REFUSAL],
            "it crashed on most inputs": outcomes[Excuse.CRASH],
        }
        major = (why for why, trials in causes.items() if 2 * trials > self.tried - self.effective)
        return next(major, "few tries changed the input and met the law's premise")

    def _verdict(self) -> tuple[Verdict, str | None]:
        if self.errors:
            return Verdict.ERROR, self.errors[-1].cause
        if self.noisy:
            return Verdict.INCONCLUSIVE, "its own randomness hides the answer"
        if len(failed := self.reference_failures) > 0.05 * self.tried:
            return Verdict.INCONCLUSIVE, f"in {len(failed)} of {self.tried} trials {failed[-1]}"
        if self.unexplained > 10 + 0.2 * self.effective:
            return Verdict.INCONCLUSIVE, (
                f"the {self.noun} changed in {self.unexplained} trials that had no equal values, "
                "in a way that jitter undoes"
            )
        if 2 * self.effective < self.wanted:
            few = f"only {self.effective} of {self.tried} trials were effective"
            return Verdict.INCONCLUSIVE, f"{few}, as {self._why_few()}"
        if self.tied:
            how = "ties or rounding" if self.outcomes[Excuse.ROUNDING] else "ties"
            return Verdict.TIE_DEPENDENT, f"the {self.noun} changed in {self.tied} trials, only through {how}"
        return Verdict.HELD, None

    def result(self, law: str, caller: Caller) -> Result:
        """As if there was no violation."""
        verdict, reason = self._verdict()
        names = self.plan.names if self.scope == "data" else None
        witness = Crash.of(law, caller.subject.spec, self.errors[-1], names) if self.errors else None
        excused = {excuse: self.outcomes[excuse] for excuse in Excuse if self.outcomes[excuse]}
        limited = self.scope == "general" or Excuse.REFUSAL in excused
        limits = self.plan.survey.limits if limited else Limits()
        trials = self.effective, caller.calls
        return Result(law, self.scope, verdict, *trials, reason, witness, excused=excused, limits=limits)

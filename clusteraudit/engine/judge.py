"""The one judge of search, shrinking and replay.

It says "violated" only if the premise is true of the inputs that the subject got, the conclusion is
false, and neither a tie, nor float64 rounding, nor run-to-run randomness explains that.
"""

from dataclasses import dataclass, replace
from typing import Literal, final

import numpy as np

from clusteraudit.core.answers import Answer, Ranking, Score, Tree
from clusteraudit.core.inputs import Input
from clusteraudit.core.partition import Partition
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.scores import ranking_excuse, score_excuse
from clusteraudit.engine.ties import FINE, ON_CONTINUOUS_DATA, QUICK, THOROUGH, Ties, is_continuous_data
from clusteraudit.engine.tree_ties import firm_loss
from clusteraudit.laws.law import ChangeLaw, Names, RepeatLaw, RunLaw, TrialLaw
from clusteraudit.laws.measures import tell_scores
from clusteraudit.laws.rankings import tell_rankings
from clusteraudit.laws.trees.law import Loss, TreeLaw
from clusteraudit.laws.trial import Trial
from clusteraudit.results.verdict import Excuse
from clusteraudit.results.witness import Counterexample, TwoTrees

Outcome = Literal["void", "kept", "violated"] | Excuse
"""`void` if the premise is false."""

_GLANCE = 100
"""Objects among which the premise of a large trial is checked first."""


@final
@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    trial: Trial
    first: Answer
    second: Answer | None = None
    loss: Loss = ()
    """Under a law about trees, what the second fails to keep."""
    sure: bool = False
    """Whether the full judge made it. No other violation is ever reported."""


class Judge:
    def __init__(self, caller: Caller, law: TrialLaw, *, expects_ties: bool = False) -> None:
        """It `expects_ties` if the data has equal values, which a change of it may hide."""
        self.caller, self.law, self._expects_ties = caller, law, expects_ties
        self.ties = Ties(caller)
        self.suspects: list[Trial] = []
        """For a law of one run, the inputs that broke it while they were run for another purpose."""
        self.wary = False
        """Whether it has had to excuse a trial. Until then, a search can leave the full ruling to the end."""
        self.misled = False
        """Whether a violation has been shrunk, only to fail the full ruling."""

    def answer(self, x: Input, k: int | None) -> Answer:
        if not isinstance(self.law, RunLaw) or self.caller.knows(x, k):
            return self.caller.answer(x, k)
        answer = self.caller.answer(x, k, watch=True)
        if not self.law.conclusion(Trial(x, k), answer, answer):
            self.suspects = [*self.suspects[-3:], Trial(x, k)]
        return answer

    def admits(self, trial: Trial, first: Partition) -> bool:
        """Whether the trial counts. If a large one then breaks the law, its premise is checked in full."""
        after = trial.after
        if after and not (after.is_possible and trial.before.keeps_the_rest(after, trial.rows)):
            return False
        return self._glance(trial, first) or self.law.premise(trial, first)

    def observe(self, trial: Trial, repeats: int = 1) -> Ruling:
        """What the answers alone say. Its "violated" may still be a tie, rounding, chance or void."""
        law, first = self.law, self.answer(trial.before, trial.k)
        if not self.admits(trial, first):
            return Ruling("void", trial, first)
        second = self._second(trial, first, repeats)
        return Ruling(
            "kept" if law.conclusion(trial, first, second or first) else "violated", trial, first, second
        )

    def rule(self, trial: Trial, *, quick: bool = False, strict: bool = False, repeats: int = 1) -> Ruling:
        """A `quick` ruling is not sure enough to report. A `strict` one wants a first input free of ties.

        `repeats` is how often a law about repeats may run the input again.
        """
        if (seen := self.observe(trial, repeats)).outcome != "violated":
            return seen
        if self._is_large(trial) and not self.law.premise(trial, seen.first):
            return replace(seen, outcome="void")
        jitter_runs = QUICK if quick else THOROUGH
        if not (quick or self.wary or self._expects_ties) and is_continuous_data(trial.before):
            jitter_runs = ON_CONTINUOUS_DATA
        if isinstance(self.law, TreeLaw):
            found = firm_loss(self.caller, self.law, trial, jitter_runs, strict)
        else:
            found = self._excuse(trial, seen.first, jitter_runs, strict) or ()
        if isinstance(found, Excuse):
            self.wary = True
            return replace(seen, outcome=found)
        return replace(seen, loss=found, sure=not quick)

    def confirm(self, found: Ruling, *, strict: bool = False) -> Ruling:
        """The full ruling on the same trial. Two answers to one input need no more proof."""
        is_repeat = isinstance(self.law, RepeatLaw)
        return found if found.sure or is_repeat else self.rule(found.trial, strict=strict)

    def _second(self, trial: Trial, first: Answer, repeats: int) -> Answer | None:
        if isinstance(self.law, RepeatLaw):
            again = (self.caller.run(trial.before, trial.k) for _ in range(repeats))
            return next((answer for answer in again if answer != first), first)
        return self.answer(trial.after, trial.k_after) if trial.after else None

    def _is_large(self, trial: Trial) -> bool:
        n, features = trial.before.n, trial.after.features if trial.after else 0
        is_costly = n >= 6 * _GLANCE or min(n, features) >= 1.5 * _GLANCE
        return is_costly and isinstance(self.law, ChangeLaw) and self.law.pair_by_pair

    def _glance(self, trial: Trial, first: Partition) -> bool:
        """Whether a large trial meets the premise among some of its objects."""
        if not self._is_large(trial):
            return False
        n = trial.before.n
        rows = np.arange(self.caller.calls % 5, n, max(2, n // _GLANCE))
        part = trial.keeping(rows)
        return part is not None and self.law.premise(part, first.take(rows))

    def _excuse(self, trial: Trial, first: Answer, jitter_runs: int, strict: bool) -> Excuse | None:
        if isinstance(first, Ranking):
            return ranking_excuse(self.caller, trial, jitter_runs)
        if isinstance(first, Score):
            return score_excuse(self.caller, trial, jitter_runs)
        if isinstance(self.law, ChangeLaw):
            return self.ties.excuse(self.law, trial, jitter_runs, strict)
        if isinstance(self.law, RunLaw):
            return self._excuse_of_one_run(self.law, trial, jitter_runs)
        return None

    def _excuse_of_one_run(self, law: RunLaw, trial: Trial, jitter_runs: int) -> Excuse | None:
        def is_broken(x: Input) -> bool:
            answer = self.caller.run(x, trial.k, watch=True)
            return not law.conclusion(trial, answer, answer)

        x = trial.before
        if not all(is_broken(x) for _ in range(jitter_runs)):
            return Excuse.NOISE
        if law.ties_excuse and not self.caller.repeats(x, trial.k, jitter_runs // 2):
            return Excuse.NOISE
        nearby = x.jittered(jitter_runs, max(FINE, x.resolution), zeros_too=False)
        return Excuse.TIE if law.ties_excuse and not all(map(is_broken, nearby)) else None

    def witness(self, ruling: Ruling, names: Names) -> Counterexample:
        first, second = ruling.first, ruling.second
        change = self.law.tell(ruling.trial, first, names)
        answers, spec = (first, second) if second else (first,), self.caller.subject.spec
        if isinstance(self.law, TreeLaw) and isinstance(first, Tree) and isinstance(second, Tree):
            change += f", and {self.law.tell_loss(ruling.trial, first, second, ruling.loss, names)}"
            return TwoTrees(
                self.law.name, spec, ruling.trial, answers, change, tuple(names), loss=ruling.loss
            )
        if isinstance(first, Ranking) and isinstance(second, Ranking):
            change += f", and {tell_rankings(ruling.trial, first, second, names)}"
        elif isinstance(first, Score) and isinstance(second, Score):
            change += f", and {tell_scores(first, second)}"
        return Counterexample(self.law.name, spec, ruling.trial, answers, change, tuple(names))

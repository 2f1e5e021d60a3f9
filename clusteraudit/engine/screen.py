"""One search for all the laws that most subjects have, at little more than the cost of one.

They share their first inputs. Their changes are made one after another, and only the last input is run: if it
gets the first answer, every law has been kept. If not, the chain is taken apart, and each link judged alone.
Laws of one run are checked on every call. A law in any doubt leaves, for a search of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, cycle

import numpy as np

from clusteraudit.core.answers import Answer
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input
from clusteraudit.core.partition import Partition
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.generate import Generator
from clusteraudit.engine.judge import Judge, Ruling
from clusteraudit.engine.on_data import sweeps_rows
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.starts import Starts
from clusteraudit.engine.steps import is_whole
from clusteraudit.engine.tally import Tally
from clusteraudit.engine.tuning import ROUNDS_PER_ROUND_APART
from clusteraudit.laws import CHAINED
from clusteraudit.laws.law import RepeatLaw, RunLaw, TrialLaw
from clusteraudit.laws.repeat import PERMUTATION
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Excuse, Scope, Verdict
from clusteraudit.subjects.subject import SubjectFailure


@dataclass(frozen=True)
class Lead:
    """A trial that seems to break a law, and the scope in which that would count."""

    law: str
    scope: Scope
    trial: Trial


@dataclass(frozen=True)
class _Link:
    law: str
    source: Input
    """What the move was given. It may have rounded that, to make the trial's first input."""
    trial: Trial
    expected: Partition
    """The answer to the source, if every earlier link keeps its law."""


def can_screen(law: TrialLaw, scope: Scope, plan: Plan) -> bool:
    if scope == "data":
        return not sweeps_rows(plan, law)
    return plan.has_room and not (isinstance(law, RepeatLaw) and plan.budget.repeats > 1)


def _is_reordering(one: Input, other: Input) -> bool:
    return one.n == other.n and np.array_equal(np.sort(one.values, None), np.sort(other.values, None))


class Screen:
    """One of several `parts`, each with its share of every law's trials."""

    def __init__(
        self,
        caller: Caller,
        plan: Plan,
        laws: Sequence[TrialLaw],
        scope: Scope,
        rng: Rng,
        part: int,
        parts: int,
    ) -> None:
        self.caller, self.plan, self.scope, self.rng = caller, plan, scope, rng
        self._part, self._parts = part, parts
        self._judges = {law.name: Judge(caller, law) for law in laws}
        self._tallies = {
            law.name: Tally(plan, scope, len(range(part, plan.trials_of(law, scope), parts))) for law in laws
        }
        self._doubted: set[str] = set()
        self._suspects: list[tuple[str, Trial]] = []
        self.leads: list[Lead] = []

    def _open(self) -> list[TrialLaw]:
        return [
            judge.law
            for name, judge in self._judges.items()
            if name not in self._doubted and not self._tallies[name].done
        ]

    def _observe(self, x: Input, k: int | None, answer: Answer) -> None:
        for name, judge in self._judges.items() if x.manner is None else ():
            if isinstance(judge.law, RunLaw) and name not in self._doubted:
                trial = Trial(x, k)
                if not judge.law.conclusion(trial, answer, answer) and judge.admits(trial, answer):
                    self._suspects.append((name, trial))

    def _answer(self, x: Input) -> Answer | None:
        """None if the subject fails, which the caller then has on record."""
        try:
            return None if self.caller.lost_process else self.caller.answer(x, self.plan.k)
        except SubjectFailure:
            return None

    def _rule(self, law: str, trial: Trial | None, *, is_of_data: bool = True) -> None:
        """A trial that is not `of the data` starts from a change of it."""
        tally, on_data = self._tallies[law], self.scope == "data"
        if law in self._doubted or self.caller.lost_process:
            return
        try:
            ruling = trial and self._judges[law].rule(trial, quick=True, strict=not on_data)
        except SubjectFailure as failure:
            if is_of_data or not on_data:
                tally.add_failure(failure, trial)
            if on_data or tally.errors:
                self._doubted.add(law)
            return
        tally.add(ruling)
        if ruling and ruling.outcome == "violated":
            self.leads.append(Lead(law, self.scope if is_of_data else "general", ruling.trial))
            self._doubted.add(law)
        elif ruling and on_data and isinstance(ruling.outcome, Excuse):
            self._doubted.add(law)

    def _chain(self, x: Input, first: Answer, laws: Sequence[TrialLaw]) -> tuple[list[_Link], Partition]:
        """With the answer that its last input should get."""
        links, expected = list[_Link](), Partition(first.labels)
        for law in laws:
            trial = law.move(x, self.plan.k, expected, self.rng)
            if trial and trial.after and self._judges[law.name].admits(trial, expected):
                links.append(_Link(law.name, x, trial, expected))
                x, expected = trial.after, expected if trial.rows is None else expected.take(trial.rows)
            else:
                self._tallies[law.name].add(None)
        return links, expected

    def _take_apart(self, links: list[_Link], start: Input) -> None:
        """From its end, until what is left of the chain has kept the first answer."""
        while links:
            link = links.pop()
            before, tally = link.trial.before, self._tallies[link.law]
            answer = self._answer(before)
            if answer == link.expected or (answer and self.scope == "general"):
                self._rule(link.law, link.trial, is_of_data=before is start)
            elif answer and before is not link.source and self._answer(link.source) == link.expected:
                tally.add(Ruling(Excuse.ROOM, link.trial, answer, answer))
            else:
                tally.add(None)
            if answer == link.expected:
                return

    def _try_changes(self, x: Input, first: Answer, laws: Sequence[TrialLaw]) -> Input | None:
        """The end of their chain, if that has kept the answer."""
        links, expected = self._chain(x, first, laws)
        end = links[-1].trial.after if links else None
        if end and self._answer(end) != expected:
            self._take_apart(links, x)
            end = None
        for link in links:
            self._tallies[link.law].add(Ruling("kept", link.trial, first))
        return end

    def _one_run(self, law: RunLaw, x: Input, first: Answer, stand_in: Input | None) -> Trial | None:
        """Only an input that the law makes for itself is worth a call of its own."""
        k = self.plan.k
        if self.scope == "data" and stand_in:
            return Trial(stand_in, k)
        prepared = law.prepare(x, self.rng)
        trial = law.move(
            x if self.plan.survey.is_beyond_limits(prepared, k) else prepared, k, first, self.rng
        )
        return Trial(stand_in, k) if trial and stand_in and _is_reordering(trial.before, x) else trial

    def _try_all(self, x: Input, first: Answer, laws: Sequence[TrialLaw], apart: bool) -> None:
        """One change may take a special input off the path where the next would fail, so those go `apart`."""
        k, named, on_data = self.plan.k, {law.name: law for law in laws}, self.scope == "data"
        # On the data, a law of few changes starts from another row order, which no chain leads to.
        chained = [
            named.pop(law.name)
            for law in CHAINED
            if law.name in named and not (on_data and law.has_few_changes)
        ]
        # Another row order alone serves the laws of one run too, and shows what the data's ties decide.
        shuffles_alone = on_data and (self.plan.data_has_ties or any(isinstance(law, RunLaw) for law in laws))
        alone = [law for law in chained if apart or (shuffles_alone and law.name == PERMUTATION.name)]
        ends = {law.name: self._try_changes(x, first, [law]) for law in alone}
        end = self._try_changes(x, first, [law for law in chained if law.name not in ends])
        end = end or next(filter(None, ends.values()), None)
        stand_in = x if end and end.manner else end
        if on_data and any(isinstance(law, RunLaw) for law in laws):
            stand_in = ends.get(PERMUTATION.name) or x.take(self.rng.permutation(x.n))
        for law in named.values():
            if isinstance(law, RunLaw):
                self._rule(law.name, self._one_run(law, x, first, stand_in))
            elif isinstance(law, RepeatLaw) and end:  # two runs on one problem have agreed
                self._tallies[law.name].add(Ruling("kept", Trial(x, k), first))
            else:
                self._rule(law.name, law.move(x, k, first, self.rng))

    def _search(self) -> None:
        part, parts, samples, rounds = self._part, self._parts, cycle(self.plan.data), count()
        generator = Generator(Judge(self.caller, PERMUTATION), self.plan, self.rng, part, parts)
        starts = Starts(generator, generator.large_recipes()[part : self.plan.general_trials // 4 : parts])
        while (laws := self._open()) and not self.caller.lost_process:
            try:
                x = next(samples) if self.scope == "data" else starts.next(self._tallies[laws[0].name])
                first = self.caller.answer(x, self.plan.k)
            except SubjectFailure as failure:
                starts.heed(failure)
                for law in laws:
                    self._tallies[law.name].add_failure(failure)
                continue
            if self.scope == "data":
                self._doubted |= {law.name for law in laws if law.unfit(x, self.plan.k, first)}
                apart = next(rounds) % ROUNDS_PER_ROUND_APART == 0
            else:
                apart = generator.drew_special or is_whole(x)
            self._try_all(x, first, self._open(), apart)
            for name, trial in self._suspects[:]:
                self._rule(name, trial, is_of_data=trial.before is x)
            self._suspects.clear()

    def run(self) -> list[Result]:
        """A law has `held`, or else needs a search of its own. Each has an equal share of the calls."""
        self.caller.observer = self._observe
        self._search()
        self.caller.observer = None
        results = []
        for place, (name, tally) in enumerate(self._tallies.items()):
            result = tally.result(name, self.caller)
            if result.verdict == Verdict.HELD and (name in self._doubted or not tally.done):
                result = replace(result, verdict=Verdict.INCONCLUSIVE)
            calls = len(range(place, self.caller.calls, len(self._tallies)))
            results.append(
                replace(result, calls=calls, audited=self.plan.data[0].n if self.scope == "data" else None)
            )
        return results

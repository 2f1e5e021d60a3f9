"""The units of work of an audit. Each has its own random stream, so it finds the same wherever it runs."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from clusteraudit.audit.incidents import (
    crash_result,
    determinism_result,
    under_other_conditions,
    with_own_crash,
)
from clusteraudit.core.chance import Rng, stream
from clusteraudit.engine.caller import Caller, Incident
from clusteraudit.engine.contest import Contest
from clusteraudit.engine.general import GeneralSearch
from clusteraudit.engine.graph_richness import GraphRichness
from clusteraudit.engine.on_data import DataSearch
from clusteraudit.engine.partial_richness import PartialRichnessSearch
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.richness import RichnessSearch
from clusteraudit.engine.screen import Lead, Screen
from clusteraudit.engine.theory import THEOREMS
from clusteraudit.engine.threshold_richness import ThresholdSearch
from clusteraudit.laws.law import Law, RichnessLaw, TrialLaw
from clusteraudit.laws.manners import AGREEMENT
from clusteraudit.laws.no_crash import NO_CRASH
from clusteraudit.laws.partial_richness import PartialRichness
from clusteraudit.laws.repeat import DETERMINISM
from clusteraudit.laws.threshold_richness import ThresholdRichness
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Result, Via
from clusteraudit.results.verdict import Scope
from clusteraudit.runtime.deadline import OutOfTime, until
from clusteraudit.subjects.paired import Paired
from clusteraudit.subjects.subject import Reached, Subject, SubjectFailure


@dataclass(frozen=True)
class Task:
    law: str
    scope: Scope
    leads: tuple[tuple[Trial, Via], ...] = ()
    """Trials to judge in place of a search, each with where it was found."""
    incidents: tuple[Incident, ...] = ()
    """For `no-crash` and `determinism`, what other searches met."""
    doubts: tuple[tuple[Trial, Via], ...] = ()
    """Leads from the screen, which may shorten its search."""
    wider: Via | None = None
    """A failed law that includes this one, then any by way of which it failed. Their samples are searched."""


@dataclass(frozen=True)
class ScreenTask:
    """One part of a search for several laws at once."""

    laws: tuple[str, ...]
    scope: Scope
    part: int
    parts: int


@dataclass(frozen=True)
class ConditionsTask:
    """What is left of a screened `determinism`: other calls in between, and new processes.

    Code that is not the user's own gets one of those, as each may cost as much as a thousand calls.
    """

    scopes: tuple[Scope, ...]


@dataclass(frozen=True)
class ProofTask:
    theorem: int
    laws: tuple[str, ...]


AnyTask = Task | ScreenTask | ConditionsTask | ProofTask
Cell = tuple[str, Scope]
"""A law and a scope."""


def cells_of(task: AnyTask) -> list[Cell]:
    """Those that have no verdict while the task is unfinished."""
    match task:
        case Task():
            return [(task.law, task.scope)]
        case ScreenTask():
            return [(law, task.scope) for law in task.laws]
        case ConditionsTask():
            return [(DETERMINISM.name, scope) for scope in task.scopes]
        case ProofTask():
            return [(law, "general") for law in task.laws]


@dataclass(frozen=True)
class Done:
    result: Result | None = None
    note: str | None = None
    shares: tuple[Result, ...] = ()
    """What one part of a shared search found of each law."""
    leads: tuple[tuple[Lead, Via], ...] = ()
    crash: Incident | None = None
    disagreement: Incident | None = None
    reached: Reached = field(default_factory=dict)


def richness_search(caller: Caller, plan: Plan, law: RichnessLaw, rng: Rng) -> RichnessSearch:
    if caller.subject.spec.is_measure:
        return Contest(caller, plan, law, rng)
    if isinstance(law, PartialRichness):
        return PartialRichnessSearch(caller, plan, law, rng)
    if isinstance(law, ThresholdRichness):
        return ThresholdSearch(caller, plan, law, rng)
    return (GraphRichness if plan.kind.sparse else RichnessSearch)(caller, plan, law, rng)


@dataclass(frozen=True)
class Runner:
    subject: Subject
    plan: Plan
    laws: dict[str, Law]

    def __call__(self, task: AnyTask) -> Done:
        leads = self.plan.leads
        self.subject.follow(leads.reached if leads.unreached else None)
        caller = Caller(
            self.subject, self.plan.is_refusal, leads.calls_for, recognises=self.plan.budget.shares_calls
        )
        try:
            with until(self.plan.deadline):
                done = self._do(task, caller)
        except OutOfTime:  # what it had met by then still counts
            raise OutOfTime(Done(crash=caller.crash, disagreement=caller.disagreement)) from None
        reached = self.subject.newly_reached()
        return replace(done, crash=caller.crash, disagreement=caller.disagreement, reached=reached)

    def _do(self, task: AnyTask, caller: Caller) -> Done:
        match task:
            case Task(wider=Via() as wider):
                return Done(self._on_samples_of(wider, task, caller))
            case Task(doubts=()):
                return Done(self._search(task, caller))
            case Task():
                return Done(self._after_doubts(task, caller))
            case ScreenTask():
                return self._screen(task, caller)
            case ConditionsTask():
                rng = self._stream(DETERMINISM.name, "conditions")
                restarts = self.plan.budget.restarts if self.plan.leads.outline.unread is None else 1
                return Done(shares=under_other_conditions(caller, self.plan, task.scopes, rng, restarts))
            case ProofTask():
                return self._prove(task, caller)

    def _screen(self, task: ScreenTask, caller: Caller) -> Done:
        laws = [law for name in task.laws if isinstance(law := self.laws[name], TrialLaw)]
        rng, via = self._stream("screen", task.scope, str(task.part)), Via(task.laws, task.scope)
        screen = Screen(caller, self.plan, laws, task.scope, rng, task.part, task.parts)
        shares = [with_own_crash(each, caller, self.plan) for each in screen.run()]
        return Done(
            shares=tuple(replace(each, via=via) for each in shares),
            leads=tuple((lead, via) for lead in screen.leads),
        )

    def _stream(self, *purpose: str) -> Rng:
        rng = stream(self.plan.seed, *purpose)
        self.subject.reseed(int(rng.integers(2**31)))
        return rng

    def _after_doubts(self, task: Task, caller: Caller) -> Result | None:
        """The start of the law's own search comes first: what that finds, `--law` alone finds again."""
        law = self.laws[task.law]
        assert isinstance(law, TrialLaw)
        early = GeneralSearch(caller, self.plan, law, self._stream(task.law, task.scope)).run(brief=True)
        if early.verdict.is_against:
            return early
        return self._search(replace(task, leads=task.doubts), caller) or self._search(task, caller)

    def _on_samples_of(self, via: Via, task: Task, caller: Caller) -> Result | None:
        named = (self.laws[name] for name in dict.fromkeys((task.law, *via.laws)))
        law, wider, *others = (each for each in named if isinstance(each, TrialLaw))
        size = self.plan.sample_size
        for source in (*(each for each in others if size(each) == size(wider)), wider):
            search = DataSearch(caller, self.plan, law, self._stream(source.name, "data"))
            if found := search.on_samples_of(source):
                return replace(found, via=via)
        return None

    def _search(self, task: Task, caller: Caller) -> Result | None:
        law = self.laws[task.law]
        purpose = (task.law, task.scope, "leads") if task.leads else (task.law, task.scope)
        rng = self._stream(*purpose)
        if law.name == NO_CRASH.name and task.incidents:
            return crash_result(caller, self.plan, task.scope, task.incidents[0])
        if law.name == DETERMINISM.name:
            return determinism_result(caller, self.plan, task.scope, rng, task.incidents)
        if isinstance(law, RichnessLaw):
            return richness_search(caller, self.plan, law, rng).run()
        assert isinstance(law, TrialLaw)
        plan = self.plan
        if law.name == AGREEMENT.name and isinstance(self.subject, Paired):
            most = self.subject.reference.largest(self.plan.k)
            law = replace(law, most_objects=lambda kind: most)
            if most and most < (plan.survey.limits.max_objects or most + 1):
                limits = replace(plan.survey.limits, max_objects=most)
                plan = replace(plan, survey=replace(plan.survey, limits=limits))
        search = (DataSearch if task.scope == "data" else GeneralSearch)(caller, plan, law, rng)
        for trial, via in task.leads:
            with suppress(SubjectFailure):  # the caller has it on record
                if found := search.adopt(trial):
                    return replace(found, via=via)
        return None if task.leads else with_own_crash(search.run(), caller, self.plan)

    def _prove(self, task: ProofTask, caller: Caller) -> Done:
        theorem = THEOREMS[task.theorem]
        try:
            proof = theorem.follow(caller, self.plan, task.laws, self._stream(theorem.name))
        except SubjectFailure:  # the caller has it on record
            return Done()
        return Done(proof.broken and replace(proof.broken, via=Via(task.laws, "general")), proof.note)

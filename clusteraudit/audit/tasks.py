"""The units of work of an audit. Each has its own random stream, so it finds the same wherever it runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from clusteraudit.chance import stream
from clusteraudit.engine.general import adopt_general, search_general
from clusteraudit.engine.on_data import adopt_on_data, search_data
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.reach import search_reach
from clusteraudit.laws.law import Law, ReachLaw, TrialLaw
from clusteraudit.laws.trial import Trial
from clusteraudit.results import Result, Scope
from clusteraudit.subjects.subject import Subject, SubjectFailure

_MOST_LEADS = 3


@dataclass(frozen=True)
class Task:
    law: str
    scope: Scope
    leads: tuple[tuple[Trial, str, Scope], ...] = ()
    """Trials to judge in place of a search, with the law and scope that each was found under."""


@dataclass(frozen=True)
class Runner:
    subject: Subject
    plan: Plan
    laws: dict[str, Law]

    def __call__(self, task: Task) -> Result | None:
        subject, plan, law = self.subject, self.plan, self.laws[task.law]
        rng = stream(plan.seed, task.law, task.scope, *("leads",) * bool(task.leads))
        subject.reseed(int(rng.integers(2**31)))
        if isinstance(law, ReachLaw):
            return search_reach(subject, plan, law, rng)
        assert isinstance(law, TrialLaw)
        if not task.leads:
            return (search_data if task.scope == "data" else search_general)(subject, plan, law, rng)
        for trial, source, scope in task.leads:
            try:
                found = (adopt_on_data if task.scope == "data" else adopt_general)(
                    subject, plan, law, trial, rng
                )
            except SubjectFailure:
                continue
            if found:
                return replace(found, via=(source, scope))
        return None


def _leads(law: TrialLaw, scope: Scope, results: Sequence[Result]) -> Iterator[tuple[Trial, str, Scope]]:
    for other in sorted(results, key=lambda other: (other.law != law.name, other.scope != scope)):
        witness = other.witness
        if (
            other.verdict != "violated"
            or not witness
            or not witness.first
            or (scope, other.scope) == ("data", "general")
        ):
            continue
        trial = witness.trial
        affordable = trial.before.n <= (law.rows(trial.before.kind) or trial.before.n)
        if other.law == law.name or (trial.after and affordable and law.premise(trial, witness.first)):
            yield trial, other.law, other.scope


def follow_ups(results: Sequence[Result], laws: dict[str, Law]) -> list[Task]:
    """A witness against one law may meet another's premise, and one on the data is one in general too.

    Following them up keeps the table from saying that inner-consistency fails while consistency holds.
    """
    tasks = []
    for result in results:
        law = laws[result.law]
        if not isinstance(law, TrialLaw) or result.verdict in ("violated", "not-applicable"):
            continue
        if leads := tuple(islice(_leads(law, result.scope, results), _MOST_LEADS)):
            tasks.append(Task(result.law, result.scope, leads))
    return tasks

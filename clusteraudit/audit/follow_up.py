"""What one law's result means for the others: witnesses that break them too, theorems, crashes and noise."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from clusteraudit.audit.afresh import tried_afresh
from clusteraudit.audit.tasks import Done, ProofTask, Runner, Task
from clusteraudit.engine.caller import Caller, Incident
from clusteraudit.engine.theory import THEOREMS
from clusteraudit.laws.law import ChangeLaw, Law, RepeatLaw, TrialLaw
from clusteraudit.laws.no_crash import NO_CRASH
from clusteraudit.laws.repeat import DETERMINISM
from clusteraudit.results.result import Result, Via
from clusteraudit.results.verdict import SCOPES, Scope, Verdict
from clusteraudit.runtime.workers import Workers
from clusteraudit.subjects.subject import Reached

_MOST_LEADS = 3


def _proofs(results: Sequence[Result], k: int | None) -> list[ProofTask]:
    verdicts = {result.law: result.verdict for result in results if result.scope == "general"}
    called_for = ((place, theorem.rests_on(k, verdicts)) for place, theorem in enumerate(THEOREMS))
    return [ProofTask(place, laws) for place, laws in called_for if laws]


def _fits(law: TrialLaw, other: Result) -> bool:
    """Whether it is a violation whose witness meets this law's premise."""
    if other.verdict != Verdict.VIOLATED or not other.witness or not other.witness.first:
        return False
    trial = other.witness.trial
    affordable = trial.before.n <= (law.most_objects(type(trial.before)) or trial.before.n)
    return other.law == law.name or bool(
        trial.after and affordable and law.premise(trial, other.witness.first)
    )


def _adoptions(results: Sequence[Result], laws: Mapping[str, Law]) -> Iterator[Task]:
    """A witness against one law may meet another's premise, and one on the data is one in general too.

    Following them up keeps the table from saying that inner-consistency fails while consistency holds.
    """
    for own in results:
        law = laws[own.law]
        if not isinstance(law, TrialLaw) or isinstance(law, RepeatLaw):
            continue
        if own.verdict in (Verdict.VIOLATED, Verdict.NOT_APPLICABLE):
            continue
        others = sorted(results, key=lambda other: (other.law != own.law, other.scope != own.scope))
        leads = (
            (other.witness.trial, Via((other.law,), other.scope))
            for other in others
            if other.witness and (own.scope, other.scope) != ("data", "general") and _fits(law, other)
        )
        if first := tuple(islice(leads, _MOST_LEADS)):
            yield Task(own.law, own.scope, first)


def _at_its_worst(own: Result, results: Sequence[Result], laws: Mapping[str, Law]) -> Result:
    """With another law's change of the data, if that is one of this law's too and moves more objects.

    The judge's ruling carries over, but not from a symmetry, under which it asks less of the second input.
    """
    law, impact = laws[own.law], own.impact
    if not impact or not isinstance(law, TrialLaw) or not law.size:
        return own
    for other in sorted(results, key=lambda other: -other.impact.moved if other.impact else 0):
        source, witness = laws[other.law], other.witness
        if not other.impact or other.impact.moved <= impact.moved:
            break
        assert isinstance(source, TrialLaw) and witness and witness.first  # noqa: PT018
        alike = source.conclusion is law.conclusion and type(source) is ChangeLaw
        if alike and other.impact.objects == impact.objects and _fits(law, other):
            moved, trial = other.impact.moved, witness.trial
            return replace(
                own,
                trials=own.trials + 1,
                witness=replace(witness, law=law.name, change=law.tell(trial, witness.first, witness.names)),
                impact=replace(
                    impact,
                    moved=moved,
                    ari=other.impact.ari,
                    violations=impact.violations + 1,
                    curve=(*impact.curve, (float(law.size(trial)), moved)),
                ),
                via=other.via or Via((other.law,), "data"),
            )
    return own


class FollowUp:
    """The table of an audit's results while they come in, with all that the searches met on the way."""

    def __init__(
        self, runner: Runner, workers: Workers[Task | ProofTask, Done], scopes: Sequence[Scope]
    ) -> None:
        self.runner, self.workers, self.scopes = runner, workers, scopes
        self.table: dict[tuple[str, Scope], Result] = {}
        self.notes: list[str] = []
        survey = runner.plan.survey
        failures = (each for each in survey.failures if each.how != "refused" and not survey.is_refusal(each))
        self.crashes = [Incident(each.x, each.k, (), each) for each in failures if each.x]
        self.disagreements: list[Incident] = []
        self.reached: list[Reached] = []

    @property
    def results(self) -> list[Result]:
        return list(self.table.values())

    def run(
        self, tasks: Sequence[Task | ProofTask], progress: Callable[[int], None] = lambda done: None
    ) -> bool:
        """Whether any gave a result. They are taken in the order of the tasks, however they finish."""
        finished = {}
        for place, done in self.workers.map(tasks):
            finished[place] = done
            progress(len(finished))
        for _, done in sorted(finished.items()):
            self._take(done)
        return any(done.result for done in finished.values())

    def _take(self, done: Done) -> None:
        self.notes += filter(None, [done.note])
        self.reached.append(done.reached)
        self.crashes += filter(None, [done.crash])
        self.disagreements += filter(None, [done.disagreement])
        if (new := done.result) is None or new.law not in self.runner.laws:
            return
        if own := self.table.get((new.law, new.scope)):
            calls, excused = own.calls + new.calls, own.excused
            new = replace(new, trials=own.trials + 1, calls=calls, excused=excused, limits=own.limits)
        self.table[new.law, new.scope] = new

    def _gather(self, law: Law, incidents: Sequence[Incident]) -> None:
        """What was met on the data counts there, and in general too. The law need not have been named."""
        smallest = sorted(incidents, key=lambda each: each.rank)
        on_data = [each for each in smallest if each.x.ids is not None]
        in_general = smallest if "general" in self.scopes or len(on_data) < len(smallest) else []
        tasks = [
            Task(law.name, scope, incidents=tuple(met[:_MOST_LEADS]))
            for scope, met in zip(SCOPES, (on_data, in_general), strict=True)
            if met and not ((known := self.table.get((law.name, scope))) and known.verdict.is_against)
        ]
        self.run(tasks)

    def finish(self) -> None:
        laws, subject, plan = self.runner.laws, self.runner.subject, self.runner.plan
        self.run(list(_adoptions(self.results, laws)))
        if self.run(_proofs(self.results, plan.k)):
            self.run(list(_adoptions(self.results, laws)))
        self.table = {cell: _at_its_worst(result, self.results, laws) for cell, result in self.table.items()}
        if plan.budget.restarts:
            caller = Caller(subject, plan.survey.is_refusal)
            loads_agree = any(
                (each.law, each.verdict) == (DETERMINISM.name, Verdict.HELD) for each in self.results
            )
            fallen, changed = tried_afresh(caller, self.results, laws, bool(self.disagreements), loads_agree)
            self.table |= {(result.law, result.scope): result for result in fallen}
            self._take(Done(crash=caller.crash))
            self.disagreements += [each for each in changed if each.x.manner is None]
        self._gather(DETERMINISM, self.disagreements)
        self._gather(NO_CRASH, self.crashes)

"""What one law's result means for the others: witnesses that break them too, and theorems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from clusteraudit.audit.tasks import ProofTask, Runner, Task
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.screen import Lead
from clusteraudit.engine.theory import THEOREMS
from clusteraudit.laws.law import ChangeLaw, Law, RepeatLaw, TrialLaw
from clusteraudit.results.result import Result, Via
from clusteraudit.results.verdict import Verdict

MOST_LEADS = 3
HELD_ON_MORE = "it held on more of the data, and fails on a sample, which may have other clusters"


def proofs(results: Sequence[Result], runner: Runner) -> list[ProofTask]:
    if runner.subject.spec.is_measure:  # the theorems are about algorithms
        return []
    k = runner.plan.k
    verdicts = {result.law: result.verdict for result in results if result.scope == "general"}
    called_for = ((place, theorem.rests_on(k, verdicts)) for place, theorem in enumerate(THEOREMS))
    return [ProofTask(place, laws) for place, laws in called_for if laws]


def _fits(law: TrialLaw, other: Result) -> bool:
    """Whether it is a violation whose witness meets this law's premise."""
    if other.verdict != Verdict.VIOLATED or not other.witness or not other.witness.first:
        return False
    trial = other.witness.trial
    return other.law == law.name or bool(
        trial.after and law.affords(trial) and law.premise(trial, other.witness.first)
    )


def _through(other: Result) -> Via:
    """For what was found on the data by way of that result."""
    return Via((other.law, *(other.via.laws if other.via else ())), "data")


def on_wider_samples(results: Sequence[Result], laws: Mapping[str, Law], plan: Plan) -> Iterator[Task]:
    """What fails depends on the sample. So where a law that takes samples has failed, its parts get those."""
    on_data = {result.law: result for result in results if result.scope == "data"}
    for name, wider in on_data.items():
        law = laws[name]
        if wider.verdict == Verdict.VIOLATED and isinstance(law, ChangeLaw) and plan.sample_size(law):
            parts = (on_data[part] for part in law.includes if part in on_data)
            held = (part.law for part in parts if part.verdict == Verdict.HELD)
            yield from (Task(part, "data", wider=_through(wider)) for part in held)


def adoptions(
    results: Sequence[Result], laws: Mapping[str, Law], screened: Sequence[tuple[Lead, Via]] = ()
) -> Iterator[Task]:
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
        met = ((lead.trial, via) for lead, via in screened if (lead.law, lead.scope) == (own.law, own.scope))
        if first := (*islice(leads, MOST_LEADS), *met):
            yield Task(own.law, own.scope, first)


def after_own_search(found: Result, own: Result) -> Result:
    """What was found later, with the account of the law's own search."""
    if own.verdict == Verdict.HELD and found.audited and found.audited < (own.audited or 0):
        found = replace(found, reason=found.reason or HELD_ON_MORE)
    trials, calls = own.trials + max(1, found.trials), own.calls + found.calls
    return replace(found, trials=trials, calls=calls, excused=own.excused, limits=own.limits)


def at_its_worst(own: Result, results: Sequence[Result], laws: Mapping[str, Law]) -> Result:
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
                via=_through(other),
            )
    return own

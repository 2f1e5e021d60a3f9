"""An audit in general up to its first violation. It makes the same calls, and spares the shrinking."""

from clusteraudit.audit.coverage import followed, with_leads
from clusteraudit.core.chance import stream
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.general import GeneralSearch
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.survey import survey
from clusteraudit.engine.tally import Tally
from clusteraudit.laws import find_law
from clusteraudit.subjects.subject import SubjectFailure


def _broken(subject, plan, law):
    rng = stream(plan.seed, law.name, "general")
    subject.reseed(int(rng.integers(2**31)))
    caller = Caller(subject, plan.is_refusal)
    tally = Tally(plan, "general", plan.general_trials * law.trials_factor, lambda: caller.crash is not None)
    if next(GeneralSearch(caller, plan, law, rng).violations(tally, sure=True), None):
        return law.name
    return "no-crash" if caller.crash else None


def first_find(subject, laws, k, seed, trials=None):
    """The first of the laws that the full judge finds violated, or `no-crash`, or None."""
    kind, outline = subject.kind_taken(None), followed(subject)
    try:
        surveyed = survey(subject, kind, k, None, stream(seed, "survey"), thorough=True)
    except SubjectFailure:
        return "no-crash"
    plan = with_leads(Plan(kind, k, seed, surveyed, trials), subject, outline, exploring=True)
    if any(each.how != "refused" and not plan.is_refusal(each) for each in plan.survey.failures):
        return "no-crash"
    subject.follow(None)
    return next(filter(None, (_broken(subject, plan, find_law(law)) for law in laws)), None)

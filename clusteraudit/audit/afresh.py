"""Tries the witnesses of a search in a new process, so that no law is blamed for what earlier calls did."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from clusteraudit.core.inputs import Input
from clusteraudit.engine.caller import Caller, Incident
from clusteraudit.engine.history import start_with
from clusteraudit.engine.judge import Judge
from clusteraudit.engine.tuning import VALUES_PER_CALL
from clusteraudit.laws.law import Law, RepeatLaw, TrialLaw
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.results.witness import Counterexample, Witness
from clusteraudit.subjects.subject import SubjectFailure


def _runs(witness: Witness) -> list[tuple[Input, int | None]]:
    trial = witness.trial
    return [(trial.before, trial.k), *([(trial.after, trial.k_after)] if trial.after else [])]


def _changed_answers(caller: Caller, witnesses: Iterable[Witness], anew: bool) -> list[Incident]:
    """All inputs in one new process, and the small ones backwards in another: two other histories."""
    calls = [
        (x, k, answer, witness)
        for witness in {id(witness.trial): witness for witness in witnesses}.values()
        for (x, k), answer in zip(_runs(witness), witness.answers, strict=True)
    ]
    changed: list[Incident] = []
    for order in (calls, [each for each in calls[::-1] if each[0].values.size <= VALUES_PER_CALL]):
        start_with(caller, (), anew=anew and order is calls)
        for x, k, answer, witness in order:
            if caller.run(x, k) != answer:
                changed.append(Incident(x, k, (*_runs(witness)[::-1], *caller.subject.history)))
        if changed:
            break
    return changed


def _stands_alone(caller: Caller, witness: Witness, law: TrialLaw) -> bool:
    """Whether each input, as the first call of a process, does its part, and a replay would agree."""
    trial, answers = witness.trial, []
    for x, k in _runs(witness):
        start_with(caller, ())
        answers.append(caller.run(x, k, watch=True))
    if not law.premise(trial, answers[0]) or law.conclusion(trial, answers[0], answers[-1]):
        return False
    start_with(caller, ())
    return Judge(Caller(caller.subject), law).rule(trial).outcome == "violated"


def tried_afresh(
    caller: Caller, results: Iterable[Result], laws: Mapping[str, Law], unsteady: bool, loads_agree: bool
) -> tuple[list[Result], list[Incident]]:
    """The results whose witnesses do not stand, as they now are, and the inputs that got a second answer.

    A subject that is known to be `unsteady`, or proves so, gets a new process for every call.
    If `loads_agree`, as a search for a second answer has found, the first look is taken in forks.
    """
    found = [
        (result, result.witness, law)
        for result in results
        if isinstance(result.witness, Counterexample)
        and isinstance(law := laws[result.law], TrialLaw)
        and not isinstance(law, RepeatLaw)
    ]
    witnesses, anew = [witness for _, witness, _ in found], unsteady or not loads_agree
    try:
        changed = _changed_answers(caller, witnesses, anew) if witnesses else []
    except SubjectFailure:  # the caller has it on record
        changed, unsteady = [], True
    fallen = []
    for result, witness, law in found if changed or unsteady else ():
        try:
            stands = _stands_alone(caller, witness, law)
        except SubjectFailure:
            stands = False
        if not stands:
            reason = "it broke the law during the search, but not on the same inputs in a new process"
            fallen.append(
                replace(result, verdict=Verdict.INCONCLUSIVE, reason=reason, witness=None, impact=None)
            )
    return fallen, changed

"""The verdicts on `no-crash` and `determinism`, which take in what every other search has met."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input
from clusteraudit.core.manners import REFERENCE
from clusteraudit.engine.caller import Caller, Incident
from clusteraudit.engine.crashes import small_crash
from clusteraudit.engine.determinism import reproduce_disagreement, try_other_conditions
from clusteraudit.engine.general import GeneralSearch
from clusteraudit.engine.generate import Generator
from clusteraudit.engine.judge import Judge, Ruling
from clusteraudit.engine.on_data import DataSearch
from clusteraudit.engine.plan import Plan
from clusteraudit.laws.manners import in_words
from clusteraudit.laws.no_crash import NO_CRASH
from clusteraudit.laws.repeat import DETERMINISM
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Scope, Verdict
from clusteraudit.results.witness import Crash
from clusteraudit.subjects.subject import SubjectFailure


def _in_scope(incident: Incident, scope: Scope) -> Incident:
    return incident if scope == "data" else replace(incident, x=incident.x.anonymous())


def crash_result(caller: Caller, plan: Plan, scope: Scope, incident: Incident) -> Result:
    assert incident.failure
    if witness := small_crash(caller, _in_scope(incident, scope), plan):
        return Result(NO_CRASH.name, scope, Verdict.VIOLATED, 1, caller.calls, witness.change, witness)
    witness = Crash.of(NO_CRASH.name, caller.subject.spec, incident.failure, plan.names)
    reason = f"{incident.failure.cause}; it could not be made to do so again"
    return Result(NO_CRASH.name, scope, Verdict.ERROR, 1, caller.calls, reason, witness)


def with_own_crash(result: Result, caller: Caller, plan: Plan) -> Result:
    """A subject that answers as usual, and fails in another manner, violates the law of that manner."""
    crash = result.witness
    if not isinstance(crash, Crash) or crash.trial.before.manner in (None, REFERENCE):
        return result
    if (small := small_crash(caller, Incident(crash.trial.before, crash.trial.k, ()), plan)) is None:
        return result
    witness = replace(
        small, law=result.law, change=f"{in_words(small.trial.before.manner)}, and {small.change}"
    )
    return replace(result, verdict=Verdict.VIOLATED, reason=small.change, witness=witness, calls=caller.calls)


def _some_inputs(caller: Caller, plan: Plan, rng: Rng) -> Iterator[Input]:
    generator = Generator(Judge(caller, DETERMINISM), plan, rng, part=1)  # the first part starts small
    for _ in range(max(3, min(20, plan.general_trials // 20))):
        with suppress(SubjectFailure):  # the caller has it on record
            yield list(generator.starts())[-1]
        if caller.lost_process:
            return


def under_other_conditions(
    caller: Caller, plan: Plan, scopes: Sequence[Scope], rng: Rng, restarts: int
) -> tuple[Result, ...]:
    """A share of the verdict on `determinism` in each scope. The scopes use the same new processes."""
    inputs = list(plan.data) if "data" in scopes else []
    if "general" in scopes:
        inputs += _some_inputs(caller, plan, rng)
    try_other_conditions(caller, plan, inputs, rng, restarts)
    verdict = Verdict.INCONCLUSIVE if caller.disagreement or caller.lost_process else Verdict.HELD
    return tuple(
        Result(DETERMINISM.name, scope, verdict, calls=caller.calls if scope == scopes[-1] else 0)
        for scope in scopes
    )


def _search_for_noise(caller: Caller, plan: Plan, scope: Scope, rng: Rng) -> Result:
    search = (DataSearch if scope == "data" else GeneralSearch)(caller, plan, DETERMINISM, rng)
    result = search.run()
    if caller.disagreement is None and not caller.lost_process:
        under_other_conditions(caller, plan, [scope], rng, plan.budget.restarts)
    return result


def determinism_result(
    caller: Caller, plan: Plan, scope: Scope, rng: Rng, seen: Sequence[Incident]
) -> Result:
    """From second answers that other searches have `seen` or, failing that, from a search of its own."""
    result = Result(DETERMINISM.name, scope, Verdict.INCONCLUSIVE, 1)

    def reproduced(incident: Incident) -> Result | None:
        with suppress(SubjectFailure):  # the caller has it on record
            if witness := reproduce_disagreement(caller, _in_scope(incident, scope), plan.budget, plan.names):
                return replace(result, verdict=Verdict.VIOLATED, reason=None, witness=witness)
        return None

    found = next(filter(None, map(reproduced, seen)), None)
    if found and found.witness and scope == "general" and not found.witness.earlier:
        with suppress(SubjectFailure):
            small = GeneralSearch(caller, plan, DETERMINISM, rng).adopt(found.witness.trial)
            if small and small.witness:
                found = reproduced(Incident(small.witness.trial.before, small.witness.trial.k, ())) or found
    if found is None:
        result = _search_for_noise(caller, plan, scope, rng)
        own = (
            [Incident(result.witness.trial.before, plan.k, ())]
            if result.verdict.is_against and result.witness
            else []
        )
        found = next(filter(None, map(reproduced, filter(None, (*own, caller.disagreement)))), None)
    if found is None and (seen or caller.disagreement):
        reason = "it once gave two answers to one input, and could not be made to do so again"
        return replace(result, verdict=Verdict.INCONCLUSIVE, reason=reason, witness=None, impact=None)
    if found and (witness := found.witness) and witness.second and scope == "data" and not found.impact:
        ruling = Ruling("violated", witness.trial, witness.answers[0], witness.second)
        found = replace(DataSearch(caller, plan, DETERMINISM, rng).violated(ruling, found), witness=witness)
    return replace(found or result, calls=caller.calls)

"""Second answers to one input: in another call, after other calls, in a new process or with threads."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from clusteraudit.core.answers import Answer
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input
from clusteraudit.core.wording import count
from clusteraudit.engine.caller import Caller, Incident
from clusteraudit.engine.history import shortest_history, start_with
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.tuning import Budget
from clusteraudit.laws.repeat import DETERMINISM
from clusteraudit.laws.trial import Same, Trial
from clusteraudit.results.witness import Counterexample, object_names
from clusteraudit.subjects.subject import History, SubjectFailure

_CONTROLS, _VARIANTS = 3, 8
"""New processes in which a second answer may show: with the same hash seed, and with others."""
_RUNS_WITH_THREADS = 100


def _with_siblings(x: Input, rng: Rng) -> Iterator[Input]:
    """State is mostly kept by the input's shape, or by some of its values."""
    reordered = x.take(rng.permutation(x.n))
    yield from (x, reordered, x, reordered.spread(3.0), x)
    if x.values.size < 100_000:
        yield from (x.distorted(rng.permutation(x.n), 1.0, rng), x)


def try_other_conditions(
    caller: Caller, plan: Plan, inputs: Sequence[Input], rng: Rng, restarts: int
) -> None:
    """Runs inputs between others, and again in new processes. The caller notes any second answer."""
    calls = [each for x in inputs for each in _with_siblings(x, rng)]
    try:
        for variant in range(1 + restarts):
            if variant:
                caller.subject.restart(variant, threads=variant % 2 == 1)
                calls = list(dict.fromkeys(reversed(calls)))
            for x in calls:
                with suppress(SubjectFailure):  # the caller has it on record
                    caller.run(x, plan.k)
                if caller.lost_process:
                    return
            if caller.disagreement:
                return
    finally:
        caller.subject.restart()


def _other_answer(caller: Caller, x: Input, k: int | None, first: Answer, runs: int) -> Answer | None:
    return next((answer for _ in range(runs) if (answer := caller.run(x, k)) != first), None)


def _up_to_a_second_answer(caller: Caller, incident: Incident, first: Answer) -> History:
    """The incident's history, cut where its input first gets another answer."""
    start_with(caller, (), anew=False)
    for place, (x, k) in enumerate(incident.history):
        with suppress(SubjectFailure):
            answer = caller.run(x, k)
            if k == incident.k and x.equals(incident.x) and answer != first:
                return incident.history[:place]
    return incident.history


def _second_answer(
    caller: Caller, incident: Incident, first: Answer, budget: Budget
) -> tuple[Answer, str, History] | None:
    """With the condition that brings it about, which is named only if it alone does."""
    x, k, subject = incident.x, incident.k, caller.subject
    runs = budget.repeats_on(x)
    if other := _other_answer(caller, x, k, first, runs):
        return other, "", ()
    if not budget.restarts:
        return None

    def differs() -> bool:
        return caller.run(x, k) != first

    def in_a_new_process(variants: Iterable[int]) -> tuple[Answer, str, History] | None:
        for variant in variants:
            subject.restart(variant, anew=True)
            if other := _other_answer(caller, x, k, first, 1):
                return other, ", in a new process", ()
        return None

    # Trying earlier calls takes new processes too, so first see what those alone do.
    if found := in_a_new_process([0] * _CONTROLS):
        return found
    history = _up_to_a_second_answer(caller, incident, first)
    if history and (earlier := shortest_history(caller, history, differs)):
        start_with(caller, earlier, anew=False)
        if other := _other_answer(caller, x, k, first, 1):
            return other, f", after {count(len(earlier), 'other call')}", earlier
    if found := in_a_new_process(range(1, _VARIANTS)):
        return found
    subject.restart(threads=True)
    if other := _other_answer(caller, x, k, first, min(runs, _RUNS_WITH_THREADS)):
        return other, ", with the threads that this machine gives it", ()
    return None


def reproduce_disagreement(
    caller: Caller, incident: Incident, budget: Budget, names: Sequence[str] | None
) -> Counterexample | None:
    """A witness that holds all that a new process needs to give two answers again."""
    x, k = incident.x, incident.k
    start_with(caller, (), anew=False)
    try:
        first = caller.run(x, k)
        found = _second_answer(caller, incident, first, budget)
    finally:
        caller.subject.restart()
    if found is None:
        return None
    second, condition, earlier = found
    trial, change = Trial.mapped(x, k, Same()), f"run it again on the same input{condition}"
    spec = caller.subject.spec
    return Counterexample(
        DETERMINISM.name, spec, trial, (first, second), change, object_names(x, names), earlier
    )

"""Notes that help a user act on the findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from clusteraudit.audit.follow_up import HELD_ON_MORE
from clusteraudit.core.answers import Score
from clusteraudit.core.chance import stream
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Input, Points
from clusteraudit.core.partition import Partition
from clusteraudit.core.wording import listed
from clusteraudit.engine.on_data import UNTIED
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.survey import plain_input
from clusteraudit.laws import ALGORITHM_LAWS
from clusteraudit.laws.no_crash import NO_CRASH
from clusteraudit.laws.repeat import DETERMINISM, PERMUTATION
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Audit, Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.results.witness import Counterexample, Witness
from clusteraudit.subjects.subject import Subject, SubjectFailure

_OF_THEORY = [law.name for law in ALGORITHM_LAWS if law.group != "implementation"]
_OTHER_SEEDS = range(1, 13)
_REPEATS = 30


def _varies(subject: Subject, x: Input, k: int | None, seeds: Iterable[int]) -> bool | None:
    """Whether those seeds give two answers. None if one fails: that is not the subject audited."""
    params, answers = subject.spec.params, set[Partition]()
    try:
        for seed in seeds:
            subject.set_params({**params, str(subject.traits.seed_param): seed})
            answers.add(subject.call(x, k))
            if len(answers) > 1:
                return True
    except (SubjectFailure, UsageError):
        return None
    finally:
        subject.set_params(params)
    return False


def _about_noise(subject: Subject, witness: Witness) -> str:
    name, trial = subject.traits.seed_param, witness.trial
    if not witness.change.endswith("same input"):
        return "One input gets different answers, though never in two calls in a row."
    start = "The subject is random: one input gets different answers."
    if name is None:
        return f"{start} If it draws random numbers, seed them inside it on every call, and audit again."
    if subject.spec.params.get(name) is not None:
        return f"{start} That is so although its {name} is set."
    if _varies(subject, trial.before, trial.k, [0] * _REPEATS) is False:
        return f"{start} With --param {name}=0 it gave one answer in {_REPEATS} runs, so audit it with that."
    return f"{start} It still does with --param {name}=0."


def _seed_matters(subject: Subject, trial: Trial) -> bool:
    runs = ((trial.before, trial.k), (trial.after, trial.k_after))
    return any(_varies(subject, x, k, _OTHER_SEEDS) for x, k in runs if x)


def _about_seeds(results: Sequence[Result], subject: Subject) -> Iterator[str]:
    """A cause is named only where a test has shown it."""
    witnesses = [each.witness for each in results if isinstance(each.witness, Counterexample)]
    witnesses.sort(key=lambda witness: witness.trial.before.n)
    if noisy := next((each for each in witnesses if each.law == DETERMINISM.name), None):
        yield _about_noise(subject, noisy)
    if noisy or (name := subject.traits.seed_param) is None:
        return
    smallest = {witness.law: witness.trial for witness in reversed(witnesses)}
    seed_matters = cache(partial(_seed_matters, subject))  # several laws may have one witness
    if PERMUTATION.name in smallest and seed_matters(smallest[PERMUTATION.name]):
        yield (
            f"Another {name} changes its answer on the counterexample to {PERMUTATION.name} too. "
            "A random start picks rows by number, so another row order acts like another seed; "
            "more restarts make that rarer."
        )
    if by_luck := [law for law in _OF_THEORY if law in smallest and seed_matters(smallest[law])]:
        yield (
            f"On the counterexample to {listed(by_luck, most=20)}, another {name} gives another answer: "
            "it may be a local optimum, and none for the objective. "
            "The exact built-ins, such as exact-k-means, audit objectives."
        )


def _fails_for_size(subject: Subject, plan: Plan, crash: Witness) -> bool:
    """Whether plain inputs of that size fail too, and small ones do not."""
    x, k, rng = crash.trial.before, crash.trial.k, stream(plan.seed, "size")

    def fails(n: int) -> bool:
        try:
            subject.call(plain_input(plan.kind, n, x.features or 2, k, rng).spread(plan.survey.scale), k)
        except SubjectFailure:
            return True
        return False

    is_large = x.n > plan.survey.fewest_clustered + 5
    return is_large and all(fails(x.n) for _ in range(2)) and not fails(plan.survey.fewest_clustered + 2)


def with_shape(audit: Audit, answer: Partition) -> Audit:
    """An answer with nearly all objects in one cluster survives most changes, and is seldom of use."""
    if isinstance(answer, Score):
        return replace(audit, score=answer.value)
    largest, notes = float(np.bincount(answer.index).max() / answer.n), audit.notes
    if answer.trivial:
        shape = "one cluster" if answer.count == 1 else "all noise" if answer.noise.all() else "all alone"
        notes += (f"Its answer on this data is {shape}. Check its parameters against the data's units.",)
    elif largest > 0.9:
        notes += ("It puts over 90% of this data in one cluster, which leaves little to move.",)
    return replace(audit, largest=largest, notes=notes)


def remarks(results: Sequence[Result], plan: Plan, subject: Subject) -> Iterator[str]:
    sampled = defaultdict(list)
    for result in results:
        if result.audited and result.audited < plan.data[0].n and result.verdict != Verdict.NOT_APPLICABLE:
            sampled[result.audited].append(result.law)
    for rows, laws in sampled.items():
        yield f"For {listed(laws, most=20)}, trials on the data used seeded samples of {rows:,} objects."

    for law in (result.law for result in results if result.reason == HELD_ON_MORE):
        yield f"As for {law}, {HELD_ON_MORE}."

    if raised := [
        result.law
        for result in results
        if result.impact and result.witness and result.witness.trial.before.features > plan.data[0].features
    ]:
        yield (
            f"For {listed(raised)}, the change starts from your points with a constant added to all "
            f"{'squared ' if plan.kind is Points else ''}"
            "distances. That gave the same partition, and leaves real points room to move inside a cluster."
        )

    if plan.is_short and any(
        (result.scope, result.verdict) == ("general", Verdict.HELD) for result in results
    ):
        yield "With so few --trials, a ✓ is weak evidence: some violations take hundreds."

    if untied := [result.law for result in results if result.reason == UNTIED]:
        yield f"For {listed(untied, most=20)}, {UNTIED}. The witness holds the jittered data."

    yield from _about_seeds(results, subject)

    crashes = (each.witness for each in results if each.law == NO_CRASH.name and each.scope == "general")
    if (crash := next(filter(None, crashes), None)) and _fails_for_size(subject, plan, crash):
        yield (
            f"It also fails on plain clusters of {crash.trial.before.n:,} objects, and not on a few. "
            "If it is not meant for so many, give its limit with --max-objects."
        )

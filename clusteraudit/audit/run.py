"""Runs an audit. It reports progress through a callback, and never prints."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from clusteraudit.audit.prepare import check_k, inputs_from
from clusteraudit.audit.remarks import remarks
from clusteraudit.audit.request import MOST_CLUSTERS, Request
from clusteraudit.audit.tasks import Done, ProofTask, Runner, Task, follow_ups, proofs
from clusteraudit.chance import stream
from clusteraudit.data.dataset import Dataset
from clusteraudit.data.load import load
from clusteraudit.engine.habitat import Habitat, survey
from clusteraudit.engine.judge import Caller
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.workers import Workers, one_thread
from clusteraudit.errors import UsageError
from clusteraudit.laws.law import Law, ReachLaw, Setting
from clusteraudit.results import ABOUT_ALL_INPUTS, Audit, DataSummary, Result, Scope
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.subject import Subject, SubjectFailure
from clusteraudit.witness import Witness

Progress = Callable[[int, int], None]
"""Called with how many pieces of work are done, and how many there are."""


def run_audit(request: Request, jobs: int | None = None, progress: Progress | None = None) -> Audit:
    """The same request gives the same audit for any number of jobs."""
    request = replace(request, subject=request.subject.checked())
    dataset = None if request.data is None else load(request.data, request.reading)
    summary = (
        DataSummary(dataset.kind, dataset.n, dataset.features, dataset.n, dataset.source) if dataset else None
    )
    audit = Audit(request.subject, None, request.k, request.seed, summary, (), arguments=request.arguments())
    try:
        subject = open_subject(request.subject)
    except SubjectFailure as failure:
        return _failed(audit, request, failure, "while it was being loaded", None)
    with subject, one_thread():
        return _audit(audit, request, subject, dataset, jobs, progress or (lambda done, total: None))


def _failed(
    audit: Audit, request: Request, failure: SubjectFailure, where: str, names: tuple[str, ...] | None
) -> Audit:
    results: list[Result] = []
    for law in request.chosen_laws(audit.k):
        for scope in request.scopes:
            # A large input is kept once, not once for each law.
            keep = not results or (failure.x is not None and failure.x.values.size <= 1000)
            witness = Witness.of_failure(law.name, audit.subject, failure, names) if keep else None
            results.append(Result(law.name, scope, "error", reason=failure.cause, witness=witness))
    return replace(audit, results=tuple(results), failure=f"It fails {where}: {failure.cause}")


def settle_k(request: Request, subject: Subject) -> int | None:
    k = subject.k_taken(request.k)
    if k is not None and not 2 <= k <= MOST_CLUSTERS:
        raise UsageError(f"An audit needs k from 2 to {MOST_CLUSTERS}, not {k}. Choose another -k.")
    largest = subject.largest(k)
    if largest is not None and largest <= (k or 2):
        raise UsageError(f"{subject.spec.name} takes at most {largest} objects, too few to audit at this -k.")
    return k


def _audit(
    audit: Audit,
    request: Request,
    subject: Subject,
    dataset: Dataset | None,
    jobs: int | None,
    progress: Progress,
) -> Audit:
    k, notes = settle_k(request, subject), subject.notes(request.k)
    kind = subject.kind_taken(dataset.kind if dataset else request.reading.kind)
    if dataset and not subject.traits.kinds and not subject.spec.takes:
        notes.append(
            f"The subject was given {kind} input, as the data is that. If it wants another, say --takes."
        )
    caller, plan = (
        Caller(subject),
        Plan(subject.spec, kind, k, request.seed, Habitat(2, 2, 2), request.trials),
    )
    subject.reseed(request.seed % 2**31)
    if dataset and audit.data and "data" in request.scopes:
        check_k(k, dataset)
        data, data_notes = inputs_from(dataset, subject, kind, k, request.reading, request.seed)
        plan = replace(plan, data=data, names=dataset.names)
        audit, notes = replace(audit, data=replace(audit.data, audited=data[0].n)), [*data_notes, *notes]
    audit = replace(audit, takes=kind, k=k, notes=tuple(notes))
    try:
        for x in plan.data[:1]:
            caller.run(x, k)
    except SubjectFailure as failure:
        return _failed(audit, request, failure, "on the unchanged data", plan.names)

    settled: dict[tuple[str, Scope], Result] = {}
    try:
        features = plan.data[0].features if plan.data else dataset.features if dataset else None
        plan = replace(plan, habitat=survey(caller, kind, k, features, stream(request.seed, "survey")))
    except SubjectFailure as failure:
        if "general" in request.scopes:
            audit = _failed(
                audit, replace(request, scope="general"), failure, "on every generated input", None
            )
            settled = {(result.law, result.scope): result for result in audit.results}

    laws = {law.name: law for law in request.chosen_laws(k)}
    cells = [(name, scope) for name in laws for scope in request.scopes]
    for name, scope in cells:
        if reason := _excuse(laws[name], scope, Setting(kind, k, subject.traits.metric)):
            settled[name, scope] = Result(name, scope, "not-applicable", reason=reason)
    tasks = [Task(*cell) for cell in cells if cell not in settled]
    with Workers(
        Runner(subject, plan, laws), jobs, release=subject.close, crowd=subject.traits.sort == "built-in"
    ) as workers:
        progress(0, len(tasks))
        for count, (place, done) in enumerate(workers.map(tasks), 1):
            assert done.result
            settled[tasks[place].law, tasks[place].scope] = done.result
            progress(count, len(tasks))
        results, theorems = _second_thoughts(workers, {cell: settled[cell] for cell in cells}, laws, k)
    habitat_notes = plan.habitat.notes if "general" in request.scopes else ()
    return replace(
        audit,
        results=results,
        notes=(*theorems, *notes, *habitat_notes, *remarks(results, plan, subject.traits)),
    )


def _second_thoughts(
    workers: Workers[Task | ProofTask, Done],
    table: dict[tuple[str, Scope], Result],
    laws: dict[str, Law],
    k: int | None,
) -> tuple[tuple[Result, ...], list[str]]:
    """The results once witnesses and theorems have been followed up, and what the theorems say."""
    notes: list[str] = []

    def follow(tasks: Sequence[Task | ProofTask]) -> bool:
        changed = False
        for _, done in sorted(workers.map(tasks), key=lambda each: each[0]):
            notes.extend(filter(None, [done.note]))
            if (found := done.result) and (own := table.get((found.law, found.scope))):
                table[own.law, own.scope] = replace(
                    found, trials=own.trials + 1, calls=own.calls + found.calls
                )
                changed = True
        return changed

    follow(follow_ups(list(table.values()), laws))
    if follow(proofs(list(table.values()), k)):
        follow(follow_ups(list(table.values()), laws))
    return tuple(table.values()), notes


def _excuse(law: Law, scope: Scope, setting: Setting) -> str | None:
    about_all = isinstance(law, ReachLaw) and scope == "data"
    return law.excuse(setting) or (ABOUT_ALL_INPUTS if about_all else None)

"""Runs an audit. It reports through callbacks, and never prints."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from clusteraudit.audit.coverage import coverage_of, followed, with_leads
from clusteraudit.audit.given_labels import labelling
from clusteraudit.audit.prepare import planned
from clusteraudit.audit.remarks import remarks, with_shape
from clusteraudit.audit.request import Request
from clusteraudit.audit.table import Table
from clusteraudit.audit.tasks import Runner
from clusteraudit.core.chance import stream
from clusteraudit.core.errors import Interrupted, UsageError
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.survey import Survey, survey
from clusteraudit.laws.law import Law, RichnessLaw, Setting
from clusteraudit.laws.no_crash import NO_CRASH
from clusteraudit.laws.repeat import DETERMINISM
from clusteraudit.laws.trees.law import TreeLaw
from clusteraudit.results.coverage import Coverage
from clusteraudit.results.result import ABOUT_ALL_INPUTS, Audit, DataSummary, Result
from clusteraudit.results.verdict import Scope, Verdict
from clusteraudit.results.witness import Crash
from clusteraudit.runtime.deadline import OutOfTime, seconds_left, until
from clusteraudit.runtime.workers import Workers, one_thread
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.subject import Subject, SubjectFailure, UncutTree

Progress = Callable[[int, int], None]
"""Called with how many pieces of work are done, and how many there are."""
OnResult = Callable[[Result], None]
"""Called with each verdict as it comes. What the other searches find may still change it."""
_STOPS = (OutOfTime, KeyboardInterrupt)
_GRACE = 5.0
"""Seconds in which an audit that has been stopped may still try its witnesses in a new process."""
_CUT = 3
"""The k of a subject that gives a tree, if the user names none."""


@dataclass(frozen=True)
class Watch:
    progress: Progress = lambda done, total: None
    result: OnResult = lambda result: None


UNWATCHED = Watch()


def run_audit(request: Request, jobs: int | None = None, watch: Watch = UNWATCHED) -> Audit:
    """The same request gives the same audit for any number of jobs. Ctrl-C raises Interrupted."""
    request = replace(request.started(), subject=request.subject.checked()).with_data_read()
    try:
        with until(request.deadline):
            seconds_left()
            return _opened(_empty(request), request, jobs, watch)
    except Interrupted:
        raise
    except _STOPS as stop:
        return _stopped(unstarted(request, stop), stop)


def _empty(request: Request) -> Audit:
    data = request.dataset and DataSummary.of(request.dataset)
    return Audit(request.subject, None, request.k, request.seed, data, (), arguments=request.arguments())


def unstarted(request: Request, stop: BaseException) -> Audit:
    """An audit that was stopped before any search had begun."""
    cells, why = product(request.chosen_laws(request.k), request.scopes), why_stopped(stop)
    results = tuple(Result(law.name, scope, Verdict.INCONCLUSIVE, reason=why) for law, scope in cells)
    return replace(_empty(request), results=results, coverage=Coverage(reason=why), unfinished=why)


def _opened(audit: Audit, request: Request, jobs: int | None, watch: Watch) -> Audit:
    try:
        names = [law.name for law in request.chosen_laws(request.k)]
        subject = open_subject(request.subject, with_spare=DETERMINISM.name in names and len(names) > 1)
    except SubjectFailure as failure:
        return _failed(audit, request, failure, "while it was being loaded")
    laws = (*request.laws, *request.also)
    if subject.gives_trees and request.laws and all(isinstance(law, TreeLaw) for law in laws):
        request = replace(request, k=request.k or _CUT)  # no verdict depends on it
    with subject, one_thread():
        try:
            return _audited(audit, request, subject, jobs, watch)
        except UncutTree:
            audit = _audited(audit, replace(request, k=request.k or _CUT), subject, jobs, watch)
    unasked = [] if request.k else [f"It gives a tree, which was cut at k = {_CUT}. -k chooses another."]
    return replace(audit, notes=(*audit.notes, *unasked))


def _audited(audit: Audit, request: Request, subject: Subject, jobs: int | None, watch: Watch) -> Audit:
    plan, notes = planned(request, subject)
    data = audit.data and replace(audit.data, audited=plan.data[0].n if plan.data else audit.data.n)
    audit = replace(audit, takes=plan.kind.kind, k=plan.k, data=data, notes=notes)
    if request.subject.is_measure and plan.data:
        audit, plan = _with_clustering(audit, plan, request)
    outline = followed(subject)
    subject.reseed(request.seed % 2**31)
    try:
        for x in plan.data[:1]:
            audit = with_shape(audit, subject.call(x, plan.k))
    except SubjectFailure as failure:
        return _failed(audit, request, failure, "on the unchanged data", plan.names)
    audit, plan = _surveyed(audit, request, subject, plan)
    plan = with_leads(plan, subject, outline, exploring="general" in request.scopes and not audit.failure)
    return _searched(audit, request, subject, plan, jobs, watch)


def _with_clustering(audit: Audit, plan: Plan, request: Request) -> tuple[Audit, Plan]:
    """A measure gets the data with a clustering of it."""
    assert request.dataset
    given = labelling(request.dataset, request.labels, request.k, request.reading)
    samples = [replace(x, clustering=given.partition.take(x.ids)) for x in plan.data if x.ids is not None]
    if not (samples := [x for x in samples if x.clustering and not x.clustering.trivial]):
        raise UsageError("No sample of the data has two clusters and a shared pair. Raise --max-objects.")
    if given.partition.noise.any():
        audit = replace(audit, notes=(*audit.notes, "Each noise point was given a cluster of its own."))
    return replace(audit, labels_from=given.origin), replace(plan, data=tuple(samples))


def _failed(
    audit: Audit, request: Request, failure: SubjectFailure, where: str, names: tuple[str, ...] | None = None
) -> Audit:
    results: list[Result] = []
    for law in request.chosen_laws(audit.k):
        for scope in request.scopes:
            # A large input is kept once, not once for each law.
            keep = not results or (failure.x is not None and failure.x.values.size <= 1000)
            witness = Crash.of(law.name, audit.subject, failure, names) if keep else None
            results.append(Result(law.name, scope, Verdict.ERROR, reason=failure.cause, witness=witness))
    return replace(audit, results=tuple(results), failure=f"It fails {where}: {failure.cause}")


def _surveyed(audit: Audit, request: Request, subject: Subject, plan: Plan) -> tuple[Audit, Plan]:
    """A subject that fails on every generated input is still audited on the data."""
    features = plan.data[0].features if plan.data else audit.data.features if audit.data else None
    try:
        rng = stream(plan.seed, "survey")
        found = survey(subject, plan.kind, plan.k, features, rng, thorough="general" in request.scopes)
    except SubjectFailure as failure:
        if "general" in request.scopes:
            audit = _failed(audit, replace(request, scope="general"), failure, "on every generated input")
        elif failure.how != "objected":  # which may only mean that it wants data like the user's
            plan = replace(plan, survey=Survey(failures=(failure,)))
        return audit, plan
    notes = found.notes if "general" in request.scopes else ()
    return replace(audit, notes=(*audit.notes, *notes)), replace(plan, survey=found)


def _inapplicable(law: Law, scope: Scope, setting: Setting) -> str | None:
    about_all = isinstance(law, RichnessLaw) and scope == "data"
    return law.inapplicable(setting) or (ABOUT_ALL_INPUTS if about_all else None)


def _searched(
    audit: Audit, request: Request, subject: Subject, plan: Plan, jobs: int | None, watch: Watch
) -> Audit:
    """With a result for each law and scope that has none yet."""
    traits, chosen = subject.traits, request.chosen_laws(plan.k)
    setting = Setting(
        plan.kind, plan.k, traits.metric, traits.manners, plan.survey.refused_manners, subject.gives_trees
    )
    laws = {law.name: law for law in (*chosen, DETERMINISM, NO_CRASH)}
    settled, cells, told = {}, [], set()
    for law, scope in product(chosen, request.scopes):
        if reason := _inapplicable(law, scope, setting):
            settled[law.name, scope] = Result(law.name, scope, Verdict.NOT_APPLICABLE, reason=reason)
        elif known := audit.result(law.name, scope):
            settled[law.name, scope] = known
        else:
            cells.append((law.name, scope))

    def tell(result: Result) -> None:
        told.add((result.law, result.scope))
        watch.result(result)
        watch.progress(len(told.intersection(cells)), len(cells))

    runner = Runner(subject, plan, laws)
    workers = Workers(runner, jobs, release=subject.close, crowd=traits.cost == "in-process")
    table = Table(runner, workers, request.scopes, tell)
    table.cells |= settled
    try:
        with workers:
            watch.progress(0, len(cells))
            table.search(cells)
            table.follow_up()
        return _concluded(audit, request, table)
    except _STOPS as stop:
        subject.close()  # it may be in the middle of a call
        with suppress(*_STOPS), until(time.time() + _GRACE):
            table.try_afresh()
        table.cut_short(cells, why_stopped(stop))
        coverage = coverage_of(subject, plan, (), None)
        return _stopped(replace(audit, results=tuple(table.results), coverage=coverage), stop)


def _concluded(audit: Audit, request: Request, table: Table) -> Audit:
    runner, results = table.runner, tuple(table.results)
    held = [
        runner.laws[each.law] for each in results if (each.scope, each.verdict) == ("general", Verdict.HELD)
    ]
    generated = "general" in request.scopes and not audit.failure
    coverage = coverage_of(runner.subject, runner.plan, table.reached, held if generated else None)
    notes = (*table.notes, *audit.notes, *remarks(results, runner.plan, runner.subject))
    return replace(audit, results=results, notes=notes, coverage=coverage)


def why_stopped(stop: BaseException) -> str:
    return "the time limit came first" if isinstance(stop, OutOfTime) else "the run was interrupted"


def _stopped(audit: Audit, stop: BaseException) -> Audit:
    audit = replace(audit, unfinished=why_stopped(stop))
    if isinstance(stop, KeyboardInterrupt):
        raise Interrupted(audit)
    return audit

"""Runs the audits of a taxonomy. If one subject fails or is misnamed, the others get their rows."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from clusteraudit.audit.lineup import check_reading, refuse_without_data
from clusteraudit.audit.prepare import check_k, check_k_range
from clusteraudit.audit.request import Request
from clusteraudit.audit.run import Progress, Watch, run_audit, unstarted
from clusteraudit.core.errors import Interrupted, UsageError, even_if_interrupted
from clusteraudit.laws import LAWS, find_laws
from clusteraudit.laws.law import Law
from clusteraudit.laws.repeat import PERMUTATION
from clusteraudit.results.gate import Exit
from clusteraudit.results.result import Audit, Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.runtime.workers import Workers
from clusteraudit.studies.taxonomy.presets import Preset
from clusteraudit.studies.taxonomy.results import Row, Taxonomy
from clusteraudit.subjects.spec import SubjectSpec

THEORY = (*(law for law in LAWS if law.group != "implementation"), PERMUTATION)
"""The columns by default. Richness runs only where there is no k."""


@dataclass(frozen=True)
class _TheoryRequest(Request):
    def chosen_laws(self, k: int | None) -> tuple[Law, ...]:
        return tuple(law for law in super().chosen_laws(k) if self.laws or law in (*THEORY, *self.also))


def _attempt(request: Request, optional: bool, jobs: int | None = 1, progress: Progress | None = None) -> Row:
    searching = False

    def advance(done: int, total: int) -> None:
        nonlocal searching
        searching = True
        if progress:
            progress(done, total)

    try:
        audit = run_audit(request, jobs, Watch(advance))
    except UsageError as error:
        # Once the search has begun, the subject has taken the data and the k: the mistake is elsewhere.
        return _refused(request, str(error), optional and not searching)
    return _row(request, audit)


def _row(request: Request, audit: Audit) -> Row:
    audit = replace(audit, arguments=request.repeating(audit).arguments())
    return Row(audit.subject.title, audit, Exit.UNAUDITABLE if audit.failure else Exit.PASSED)


def _refused(request: Request, why: str, excused: bool) -> Row:
    results = tuple(
        Result(law.name, scope, Verdict.NOT_APPLICABLE if excused else Verdict.ERROR, reason=why)
        for law in request.chosen_laws(request.k)
        for scope in request.scopes
    )
    audit = Audit(request.subject, None, request.k, request.seed, None, results, failure=why)
    return Row(audit.subject.title, audit, Exit.PASSED if excused else Exit.USAGE)


def rows_of(
    requests: Sequence[Request], optional: Collection[str], jobs: int | None, progress: Progress
) -> list[Row]:
    """An `optional` subject that does not take this data or this k is left out, and that is no mistake.

    Ctrl-C raises Interrupted, with a row for each.
    """
    attempts = [partial(_attempt, request, request.subject.name in optional) for request in requests]
    # The costly built-ins are listed last, and the user's own after them: they must start first.
    places, rows = range(len(attempts))[::-1], dict[int, Row]()
    try:
        if len(attempts) == 1:  # it spreads its laws over the cores
            return [attempts[0](jobs, progress)]
        progress(0, len(attempts))
        with Workers[int, Row](lambda place: attempts[place](), jobs) as workers:
            for number, row in workers.map(places):
                rows[places[number]] = row
                progress(len(rows), len(attempts))
    except KeyboardInterrupt as stop:
        if isinstance(stop, Interrupted):  # the audit that ran in this process
            running = next(place for place in places if place not in rows)
            rows[running] = _row(requests[running], stop.found)
        known = [rows.get(place) or _row(each, unstarted(each, stop)) for place, each in enumerate(requests)]
        raise Interrupted(known) from None
    return [rows[place] for place in range(len(attempts))]


def shared_by_all(shared: Request) -> Request:
    """With its data read. A bad file or a bad k is one mistake, not one for each subject."""
    check_k_range(shared.k)
    shared = shared.with_data_read()
    if shared.dataset:
        check_k(shared.k, shared.dataset)
    return shared


def check_some_ran(rows: Sequence[Row]) -> None:
    if all(row.audit.failure and row.code != Exit.UNAUDITABLE for row in rows):
        raise UsageError(rows[0].audit.failure)


def taxonomy(
    specs: Sequence[SubjectSpec],
    shared: Request,
    preset: Preset | None = None,
    optional: Collection[str] = (),
    jobs: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Taxonomy:
    """`shared` is what the audits share: everything but its subject."""
    shared = shared_by_all(shared)
    check_reading(specs, shared.dataset, shared.reading)
    if shared.dataset is None:
        refuse_without_data(shared.reading)
    laws = shared.laws or find_laws(preset.laws if preset else ())
    shared = _TheoryRequest(**{**vars(shared), "laws": laws})
    requests = [replace(shared, subject=spec) for spec in specs]
    return table_of(partial(rows_of, requests, optional, jobs, progress), shared, preset)


def table_of(run: Callable[[], Sequence[Row]], shared: Request, preset: Preset | None) -> Taxonomy:
    """Ctrl-C raises Interrupted, with the table as far as it is known."""
    return even_if_interrupted(run, lambda rows: _table(rows, shared, preset))


def _table(rows: Sequence[Row], shared: Request, preset: Preset | None) -> Taxonomy:
    check_some_ran(rows)
    if preset:
        # With other parameters it is no longer the algorithm that the claim is about.
        rows = [replace(row, claims=preset.claims(row.name)) for row in rows]
    ran = {law for row in rows for law in row.audit.laws}
    columns = tuple(law.name for law in (*(shared.laws or THEORY), *shared.also) if law.name in ran)
    return Taxonomy(tuple(rows), columns, shared.k, shared.seed, preset)

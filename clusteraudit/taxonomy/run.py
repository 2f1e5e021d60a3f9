"""Runs the audits of a taxonomy. Whatever happens to one subject, the others get their rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from clusteraudit.audit.many import run_audits
from clusteraudit.audit.prepare import check_k
from clusteraudit.audit.request import MOST_CLUSTERS, Request
from clusteraudit.audit.run import Progress, run_audit
from clusteraudit.data.load import load
from clusteraudit.errors import UsageError
from clusteraudit.gate import Exit
from clusteraudit.laws import LAWS, find_laws
from clusteraudit.laws.law import Law
from clusteraudit.laws.repeat import PERMUTATION
from clusteraudit.report.phrases import subject_title
from clusteraudit.results import Audit, Result
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.taxonomy.presets import Preset
from clusteraudit.taxonomy.results import Row, Taxonomy

THEORY = (*(law for law in LAWS if law.group != "implementation"), PERMUTATION)
"""The columns by default. Richness runs only where there is no k."""


@dataclass(frozen=True)
class _TheoryRequest(Request):
    def chosen_laws(self, k: int | None) -> tuple[Law, ...]:
        return tuple(law for law in super().chosen_laws(k) if self.laws or law in THEORY)


def _attempt(request: Request, jobs: int | None, progress: Progress | None) -> Audit | str:
    try:
        return run_audit(request, jobs, progress)
    except UsageError as error:
        return str(error)


def _row(request: Request, found: Audit | str, optional: bool) -> Row:
    if isinstance(found, Audit):
        return Row(subject_title(found), found, Exit.UNAUDITABLE if found.failure else Exit.PASSED)
    results = tuple(
        Result(law.name, scope, "not-applicable" if optional else "error", reason=found)
        for law in request.chosen_laws(request.k)
        for scope in request.scopes
    )
    audit = Audit(request.subject, None, request.k, request.seed, None, results, failure=found)
    return Row(subject_title(audit), audit, Exit.PASSED if optional else Exit.USAGE)


def rows_of(
    requests: Sequence[Request], optional: Collection[str], jobs: int | None, progress: Progress
) -> list[Row]:
    """An `optional` subject that does not take this data or this k is left out, and that is no mistake."""
    # The costly built-ins are listed last, and the user's own after them: they must start first.
    found = run_audits(requests[::-1], jobs, progress, _attempt)[::-1]
    return [
        _row(request, each, request.subject.name in optional)
        for request, each in zip(requests, found, strict=True)
    ]


def check_shared(settings: Request) -> None:
    """A bad file or a bad k is one mistake, not one for each subject."""
    if settings.k is not None and not 2 <= settings.k <= MOST_CLUSTERS:
        raise UsageError(f"A table needs k from 2 to {MOST_CLUSTERS}, not {settings.k}. Choose another -k.")
    if settings.data is not None:
        check_k(settings.k, load(settings.data, settings.reading))


def check_some_ran(rows: Sequence[Row]) -> None:
    if all(row.audit.failure and row.code != Exit.UNAUDITABLE for row in rows):
        raise UsageError(rows[0].audit.failure)


def taxonomy(
    specs: Sequence[SubjectSpec],
    settings: Request,
    preset: Preset | None = None,
    optional: Collection[str] = (),
    jobs: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Taxonomy:
    """`settings` is what the audits share: everything but its subject."""
    check_shared(settings)
    laws = settings.laws or find_laws(preset.laws if preset else ())
    shared = _TheoryRequest(**{**vars(settings), "laws": laws})
    rows = rows_of([replace(shared, subject=spec) for spec in specs], optional, jobs, progress)
    check_some_ran(rows)
    if preset:
        # With other parameters it is no longer the algorithm that the claim is about.
        rows = [replace(row, claims=preset.claims(row.name)) for row in rows]
    ran = {law for row in rows for law in row.audit.laws}
    columns = tuple(law.name for law in laws or THEORY if law.name in ran)
    return Taxonomy(tuple(rows), columns, settings.k, settings.seed, preset)

"""Runs many audits side by side."""

from collections.abc import Sequence

from clusteraudit.audit.request import Request
from clusteraudit.audit.run import Progress, run_audit
from clusteraudit.engine.workers import Workers
from clusteraudit.results import Audit


def run_audits(requests: Sequence[Request], jobs: int | None, progress: Progress) -> list[Audit]:
    """In the order given. Each worker runs whole audits, so it loads each subject once."""
    if len(requests) == 1:
        return [run_audit(requests[0], jobs, progress)]
    audits: dict[int, Audit] = {}
    progress(0, len(requests))
    with Workers(lambda place: run_audit(requests[place], 1), jobs) as workers:
        for place, audit in workers.map(range(len(requests))):
            audits[place] = audit
            progress(len(audits), len(requests))
    return [audits[place] for place in sorted(audits)]

"""Runs the jobs of a config, here or on a cluster, but for those that a journal already holds."""

import logging
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from clusteraudit.audit.job import Job, gated, run_job
from clusteraudit.audit.run import Progress, unstarted
from clusteraudit.core.errors import Interrupted, UsageError
from clusteraudit.core.wording import count
from clusteraudit.data.load import load
from clusteraudit.results.gate import Exit, Gated
from clusteraudit.results.result import Audit
from clusteraudit.results.verdict import Verdict
from clusteraudit.runtime.files import outputs_at_risk, spare
from clusteraudit.runtime.processes import shortage
from clusteraudit.runtime.workers import Workers, on_scheduler
from clusteraudit.settings import Settings
from clusteraudit.studies.batch.config import read_config
from clusteraudit.studies.batch.fingerprint import Used, watched
from clusteraudit.studies.batch.journal import Journal
from clusteraudit.studies.batch.preflight import preflight
from clusteraudit.subjects.sources import with_imports


def _contained(job: Job, jobs: int | None, watch: bool) -> tuple[Gated, Used | None]:
    """Whatever ends one audit, the others still run, and the batch fails."""
    try:
        return watched(partial(run_job, jobs=jobs), job) if watch else (run_job(job, jobs), None)
    except Exception as error:
        cause = str(error) if isinstance(error, UsageError) else shortage(error)
        code = Exit.USAGE if cause else Exit.CRASHED
        cause = cause or f"clusteraudit itself failed with {type(error).__name__}: {error}"
    request = job.request
    audit = Audit(job.shown, None, request.k, request.seed, None, (), failure=cause, arguments=job.arguments)
    return Gated(audit, job.gate, job.name, stopped=code), None


def run_config(path: str, settings: Settings, progress: Progress) -> list[Gated]:
    """In the order of the file."""
    deadline, entries = settings.deadline, read_config(path, settings.folder)
    journal = Journal(Path(settings.resume)) if settings.resume else None
    jobs, sources = [entry.job for entry in entries], preflight(entries, settings.jobs)
    jobs = [replace(job, request=replace(job.request, deadline=deadline)) for job in jobs]
    if settings.strict:
        jobs = [replace(job, gate=replace(job.gate, strict=True)) for job in jobs]
    for job, own in zip(jobs, sources, strict=True) if outputs_at_risk() else ():
        spare([path, job.request.data, *own.files, *with_imports(job.request.law_file)])
    files = [*map(journal.path, jobs, sources)] if journal else []
    saved = (journal.load(file, job) for file, job in zip(files, jobs, strict=False) if journal)
    done = {place: found for place, found in enumerate(saved) if found}
    if done:
        logging.getLogger("clusteraudit").info(
            f"Reusing {count(len(done), 'finished audit')} from {settings.resume}."
        )
    todo, loaded = [place for place in range(len(jobs)) if place not in done], lru_cache(maxsize=2)(load)

    def packed(place: int) -> Job:
        """A cluster's worker gets the data and the subject's files with the job."""
        job, request = jobs[place], jobs[place].request
        if not settings.scheduler:
            return job
        dataset = None if request.data is None else loaded(request.data, request.reading)
        return replace(
            job, request=replace(request, dataset=dataset, subject=sources[place].packed(request.subject))
        )

    # A lone audit spreads its laws over the cores. Otherwise each worker runs whole audits.
    inner = settings.jobs if len(todo) == 1 and not settings.scheduler else 1
    work = partial(_contained, jobs=inner, watch=journal is not None)
    progress(len(done), len(jobs))
    try:
        with (
            on_scheduler(settings.scheduler),
            Workers(work, None if settings.scheduler else settings.jobs) as workers,
        ):
            for number, (found, used) in workers.map(todo, packed):
                done[place := todo[number]] = found
                # A file that was edited meanwhile leaves it open which version was audited.
                unchanged = journal and journal.path(jobs[place], sources[place]) == files[place]
                if journal and unchanged and used and not _may_differ(found.audit):
                    journal.save(files[place], found, used)
                progress(len(done), len(jobs))
    except KeyboardInterrupt as stop:
        if isinstance(stop, Interrupted):  # the audit that ran in this process
            done[next(place for place in todo if place not in done)] = stop.found
        known = [
            done.get(place) or gated(job, unstarted(job.request, stop)) for place, job in enumerate(jobs)
        ]
        raise Interrupted(known) from None
    return [done[place] for place in range(len(jobs))]


def _may_differ(audit: Audit) -> bool:
    """A time limit, a timeout or a lack of memory may not come again."""
    return bool(audit.failure or audit.unfinished) or any(
        each.verdict == Verdict.ERROR for each in audit.results
    )

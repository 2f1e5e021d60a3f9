"""A job is one audit with its gate. The command line, Python and YAML all make and run theirs here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from clusteraudit.audit.lineup import lineup, specs_of
from clusteraudit.audit.request import Request
from clusteraudit.audit.run import UNWATCHED, Watch, run_audit, why_stopped
from clusteraudit.audit.saved import judged_again
from clusteraudit.core.errors import UsageError, even_if_interrupted
from clusteraudit.laws import ALGORITHM_LAWS, ALL_LAWS, MEASURE_LAWS, find_laws
from clusteraudit.laws.law import Law
from clusteraudit.laws.manners import AGREEMENT
from clusteraudit.laws.no_crash import NO_CRASH
from clusteraudit.laws.own import laws_in
from clusteraudit.results.gate import Gate, Gated
from clusteraudit.results.result import Audit, Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.results.witness import Witness
from clusteraudit.results.witness_files import read_witnesses
from clusteraudit.runtime.deadline import OutOfTime, until
from clusteraudit.settings import Settings
from clusteraudit.subjects.spec import SubjectSpec


@dataclass(frozen=True)
class Job:
    request: Request
    gate: Gate
    shown: SubjectSpec
    """The subject as reports and witnesses give it, whatever it took to get it to a worker."""
    replays: tuple[tuple[str, Witness, Law], ...] = ()
    """Each saved witness to try first, with its file and its law."""
    name: str = ""

    @property
    def arguments(self) -> tuple[str, ...]:
        return replace(self.request, subject=self.shown).arguments()

    def running(self, spec: SubjectSpec) -> "Job":
        return replace(self, request=replace(self.request, subject=spec))


def own_laws(settings: Settings) -> list[Law]:
    """Those of the law file, and those that were handed over in Python."""
    named = (*(settings.laws or ()), *settings.require, *settings.known_violations)
    for law in named:
        if not isinstance(law, str | Law):
            raise UsageError(f"{law!r:.60} is no law. Give a name from `clusteraudit list`.")
    objects = [law for law in named if isinstance(law, Law) and not any(law is each for each in ALL_LAWS)]
    return [*laws_in(settings.law_file), *objects]


def request_of(settings: Settings, subject: SubjectSpec, **changed: Any) -> Request:
    return Request(subject, **settings.given_for(Request) | changed)


def _measure_and_labels(settings: Settings) -> tuple[SubjectSpec, SubjectSpec, Path | SubjectSpec | None]:
    origins = [each for each in (settings.labels, settings.algorithm, settings.command) if each is not None]
    if len(origins) > (0 if settings.data is None else 1):
        raise UsageError("--labels, --algo and --command each say how DATA is clustered. Give DATA, and one.")
    labels: Path | SubjectSpec | None = Path(settings.labels) if settings.labels else None
    theirs = {}
    if origins and not labels:
        theirs = {name: value for name, value in settings.params.items() if ":" in name}
        shared = Settings(
            command=settings.command, params=theirs, folder=settings.folder, timeout=settings.timeout
        )
        (labels,) = lineup([] if settings.command else origins, shared)
    ours = {name: value for name, value in settings.params.items() if name not in theirs}
    return *specs_of(settings.measure, settings, command=None, params=ours, is_measure=True), labels


def make_job(settings: Settings) -> Job:
    """Finds every mistake that shows without reading the data or loading the subject."""
    if settings.measure is None:
        (subject, shown), labels = specs_of(settings.algorithm, settings), None
    else:
        subject, shown, labels = _measure_and_labels(settings)
    own = own_laws(settings)

    def laws(names: Iterable[str | Law]) -> tuple[Law, ...]:
        return find_laws(names, own, MEASURE_LAWS if subject.is_measure else ALGORITHM_LAWS)

    required, chosen = laws(settings.require), laws(settings.laws or ())
    reasons = settings.known_violations.items()
    known = {law.name: " ".join(reason.split()) for name, reason in reasons for law in laws([name])}
    if both := [law.name for law in required if law.name in known]:
        raise UsageError(f"{both[0]} is both required and a known violation. Keep it in one of the two.")
    replays = tuple((file, each, laws([each.law])[0]) for file, each in read_witnesses(settings.replay))
    also = laws([*required, *known, *(law for *_, law in replays), *(() if chosen else own)])
    if subject.same_as:
        also = laws([*also, AGREEMENT])
    if settings.laws == () and not (chosen := also):
        raise UsageError("An empty list of laws runs only those of the gate, and it has none. Name some.")
    request = request_of(
        settings, subject, laws=chosen, also=also, labels=labels, crashes_known=NO_CRASH.name in known
    )
    gate = Gate(tuple(law.name for law in required), known, settings.strict, request.crashes_known)
    if (least := settings.min_coverage) is not None:
        gate = replace(gate, min_coverage=least if least <= 1 else least / 100)
    return Job(request, gate, shown, replays)


def _with_standing(audit: Audit, replays: Iterable[tuple[str, Result]]) -> tuple[Result, ...]:
    """A witness that still stands settles its law in general, whatever the search found this time."""
    standing = {
        result.law: result
        for _, result in replays
        if result.verdict.is_against and result.witness and result.witness.trial.k == audit.k
    }
    return tuple(
        standing.get(each.law, each) if each.scope == "general" and each.verdict != Verdict.VIOLATED else each
        for each in audit.results
    )


def gated(job: Job, audit: Audit, replays: tuple[tuple[str, Result], ...] = ()) -> Gated:
    audit = replace(audit, results=tuple(each.about(job.shown) for each in audit.results), subject=job.shown)
    arguments = replace(job.request, subject=job.shown).repeating(audit).arguments()
    audit = replace(audit, results=_with_standing(audit, replays), arguments=arguments)
    return Gated(audit, job.gate, job.name, replays)


def _replayed(job: Job, file: str, witness: Witness, law: Law) -> Result:
    try:
        with until(job.request.deadline):
            return judged_again(file, replace(witness, subject=job.request.subject), law).about(job.shown)
    except OutOfTime as stop:
        return Result(law.name, "general", Verdict.INCONCLUSIVE, reason=why_stopped(stop))


def run_job(job: Job, jobs: int | None = None, watch: Watch = UNWATCHED) -> Gated:
    job = replace(job, request=job.request.started())
    replays = tuple((file, _replayed(job, file, witness, law)) for file, witness, law in job.replays)
    run = partial(run_audit, job.request, jobs, watch)
    return even_if_interrupted(run, lambda audit: gated(job, audit, replays))

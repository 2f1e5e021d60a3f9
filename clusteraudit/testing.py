"""A pytest test per law."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from clusteraudit.api.findings import Findings
from clusteraudit.audit.job import Job, make_job, run_job
from clusteraudit.audit.lineup import made_ready
from clusteraudit.core.errors import UsageError
from clusteraudit.core.wording import plain
from clusteraudit.laws import ALL_LAWS
from clusteraudit.results.codec import Place
from clusteraudit.results.witness_files import save_witnesses
from clusteraudit.runtime.workers import on_scheduler
from clusteraudit.settings import PathLike, Settings


def _only(job: Job, name: str) -> Job:
    """A law that is listed but is no known violation is required: a test that cannot fail is no test."""
    request, known = job.request, job.gate.known_violations
    laws = tuple(law for law in request.chosen_laws(request.k) if law.name == name)
    replays = tuple(each for each in job.replays if each[1].law == name)
    listed = name in (*job.gate.require, *(law.name for law in request.laws))
    required = name not in known and (listed or not replays)
    gate = replace(
        job.gate,
        require=(name,) if required else (),
        known_violations={name: known[name]} if name in known else {},
    )
    return replace(job, request=replace(request, laws=laws, also=laws), gate=gate, replays=replays)


def _how_to_replay(findings: Findings, folder: Path) -> str:
    gated, lines = findings.found.audits[0], []
    failed = gated.audit.results if gated.audit.failure else [each.result for each in gated.breaches]
    for path in save_witnesses(filter(None, failed), folder):
        named = gated.audit.subject.pickled is None and any(law.name in gated.audit.laws for law in ALL_LAWS)
        how = f"clusteraudit replay {shlex.quote(str(path))}" if named else f"replay={str(path)!r}"
        lines.append(plain(f"Saved. To try it again: {how}"))
    return "\n".join(lines)


def law_tests(
    algorithm: object = None,
    data: object = None,
    *,
    witnesses: PathLike | None = Place.arrays,
    jobs: int | None = 1,
    **given: Any,
) -> Callable[[str], None]:
    """A test function with a case per law. Assign it to a name that starts with `test_`.

    The arguments are those of `clusteraudit.check`. Laws in `require` or `laws` must hold. Those in
    `known_violations` are expected failures, and fail once they hold. A failure's witness is saved
    in the folder `witnesses`.
    """
    settings = Settings.of("check", {"algorithm": algorithm, "data": data, "jobs": jobs, **given})
    if settings.min_coverage is not None:
        raise UsageError("Each of these tests runs one law. For min_coverage, assert on clusteraudit.check.")
    request = make_job(settings).request
    names = list(dict.fromkeys(law.name for law in (*request.laws, *request.also)))
    if not names:
        raise UsageError("There is nothing to test. Name the laws that must hold: require=['consistency'].")

    @pytest.mark.parametrize("law", names)
    def test(law: str) -> None:
        # Made anew: the algorithm sees what its module defined after this call, and a time limit starts now.
        job = _only(make_job(replace(settings)), law)
        with on_scheduler(settings.scheduler):
            ready = job.running(made_ready(job.request.subject, settings))
            findings = Findings(run_job(ready, None if settings.scheduler else jobs))
        if findings.exit_code:
            saved = _how_to_replay(findings, Path(witnesses)) if witnesses else ""
            told = findings.explanation().removeprefix("Failed: ")  # pytest says that itself
            pytest.fail(f"{told}\n{saved}".rstrip(), pytrace=False)
        if law in job.gate.known_violations:
            pytest.xfail(job.gate.known_violations[law])

    return test

"""`clusteraudit check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from clusteraudit.cli import options
from clusteraudit.cli.output import Output, note, progress, save_witnesses
from clusteraudit.cli.reading import reading_options
from clusteraudit.data.options import ReadOptions
from clusteraudit.gate import Gate, Gated, exit_code
from clusteraudit.report.formats import FORMATS

if TYPE_CHECKING:
    from clusteraudit.results import Scope


@click.command()
@options.data
@options.algo()
@options.command
@options.k
@options.param
@options.takes
@options.law
@options.scope
@options.require
@click.option("--strict", is_flag=True, help="A required law that is tie-dependent fails too.")
@options.trials
@options.seed
@options.jobs
@options.timeout
@options.max_objects
@options.formats(*FORMATS)
@options.witnesses
@reading_options
def check(
    data: str | None,
    k: int | None,
    laws: tuple[str, ...],
    scope: "Scope | None",
    require: tuple[str, ...],
    strict: bool,
    trials: int | None,
    seed: int,
    jobs: int | None,
    form: str | None,
    output: Path | None,
    witnesses: Path | None,
    reading: ReadOptions,
    **subject: Any,
) -> int:
    """Audit one algorithm, in general and on DATA."""
    from clusteraudit.audit.request import Request
    from clusteraudit.audit.run import run_audit
    from clusteraudit.laws import find_laws

    out, required = Output.of(form, output), find_laws(require)
    request = Request(
        options.subject_spec(**subject), data, reading, k, find_laws(laws), required, scope, trials, seed
    )
    gate = Gate(tuple(law.name for law in required), strict=strict)
    with progress("Searching") as advance:
        audit = run_audit(request, jobs, advance)
    out.report([Gated(audit, gate)])
    if witnesses:
        save_witnesses(audit.results, witnesses)
    if audit.failure:
        note(f"The subject could not be audited. {audit.failure}")
    return exit_code([(audit, gate)])

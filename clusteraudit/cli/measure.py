"""`clusteraudit measure`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from clusteraudit.cli import options
from clusteraudit.cli.output import Output, note, progress, save_witnesses
from clusteraudit.cli.reading import reading_options
from clusteraudit.data.options import ReadOptions
from clusteraudit.errors import UsageError
from clusteraudit.gate import Gate, Gated
from clusteraudit.kinds import DIRECTIONS

if TYPE_CHECKING:
    from clusteraudit.results import Scope


@click.command()
@options.data
@click.option(
    "--measure",
    "name",
    required=True,
    metavar="NAME",
    help="A measure from `clusteraudit list`, or file.py:name or module:name of a function f(x, labels).",
)
@click.option(
    "--better",
    "--direction",
    type=click.Choice(DIRECTIONS, case_sensitive=False),
    help="Which scores of your own measure are the good ones.",
)
@click.option(
    "--labels",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The clustering of DATA to score. [default: --algo's; else k-means or average-linkage, at -k or 3]",
)
@options.algo()
@options.k
@options.param
@options.takes
@options.law
@options.scope
@options.require
@options.trials
@options.seed
@options.jobs
@options.timeout
@options.max_objects
@options.formats("html")
@options.witnesses
@reading_options
def measure(
    data: str | None,
    name: str,
    labels: Path | None,
    algo: str | None,
    k: int | None,
    laws: tuple[str, ...],
    scope: "Scope | None",
    require: tuple[str, ...],
    trials: int | None,
    seed: int,
    jobs: int | None,
    form: str | None,
    output: Path | None,
    witnesses: Path | None,
    reading: ReadOptions,
    **settings: Any,
) -> int:
    """Audit a clustering quality measure, in general and on a clustering of DATA.

    --param, --takes and --max-objects are for the measure, which is the subject here.
    """
    from clusteraudit.audit.request import Request
    from clusteraudit.measures.audit import audit_measure
    from clusteraudit.measures.laws import find_axioms
    from clusteraudit.measures.spec import MeasureSpec
    from clusteraudit.report.measure import measure_blocks, measure_json

    if (labels and algo) or ((labels or algo) and data is None):
        raise UsageError("--labels and --algo each say how DATA is clustered. Give DATA, and one of them.")
    out, required = Output.of(form, output), find_axioms(require)
    spec = MeasureSpec(name, **{key: value for key, value in settings.items() if value is not None})
    request = Request(spec, data, reading, k, find_axioms(laws), required, scope, trials, seed)
    source = options.subject_spec(algo, timeout=settings["timeout"]) if algo else labels
    with progress("Searching") as advance:
        found = audit_measure(request, source, jobs, advance)
    arguments = ["--measure" if word == "--algo" else word for word in request.arguments()]
    given = {"--better": settings["better"], "--labels": labels, "--algo": algo}
    arguments += [str(word) for option in given.items() if option[1] for word in option]
    audit = replace(found.audit, arguments=tuple(arguments), verb="measure")
    gated = Gated(audit, Gate(tuple(law.name for law in required)))
    if out.form == "json":
        out.json(measure_json(found, gated, out.place))
    elif out.form == "html":
        from clusteraudit.report.html import measure_html

        out.write(measure_html(found, gated))
    else:
        out.show(measure_blocks(found, gated, out.screen.width))
    if witnesses:
        save_witnesses(found.audit.results, witnesses)
    if found.audit.failure:
        note(f"The measure could not be audited. {found.audit.failure}")
    return gated.code

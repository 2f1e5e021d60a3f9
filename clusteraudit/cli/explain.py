"""`clusteraudit list` and `clusteraudit explain`."""

from pathlib import Path

import click

from clusteraudit.cli import options
from clusteraudit.cli.output import Output


@click.command("list")
@options.formats()
def list_(form: str | None, output: Path | None) -> None:
    """List the laws and the algorithms."""
    from clusteraudit.report.catalogue import catalogue_blocks, catalogue_json

    out = Output.of(form, output)
    if out.form == "json":
        out.json(catalogue_json())
    else:
        out.show(catalogue_blocks())


@click.command()
@click.argument("law", shell_complete=options.complete_law)
@options.formats()
def explain(law: str, form: str | None, output: Path | None) -> None:
    """Say what a LAW means and when it matters, with an example."""
    from clusteraudit.laws import find_law
    from clusteraudit.report.catalogue import law_blocks, law_json

    out, found = Output.of(form, output), find_law(law)
    if out.form == "json":
        out.json(law_json(found))
    else:
        out.show(law_blocks(found))

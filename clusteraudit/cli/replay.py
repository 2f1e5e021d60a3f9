"""`clusteraudit replay`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from clusteraudit.cli import options
from clusteraudit.cli.output import Output, note
from clusteraudit.gate import replay_code


@click.command()
@click.argument("witness", type=click.Path(path_type=Path))
@options.algo()
@options.command
@options.param
@options.law_file
@options.timeout
@options.formats()
def replay(
    witness: Path,
    algo: str | None,
    command: str | None,
    params: dict[str, Any],
    law_file: str | None,
    timeout: float | None,
    form: str | None,
    output: Path | None,
) -> int:
    """Try a saved WITNESS again: exit 1 while it still stands.

    It runs the code or the program that the witness names, unless --algo or --command names another.
    """
    from clusteraudit.audit.replay import replay as judge_again
    from clusteraudit.measures.replay import replay_measure
    from clusteraudit.own_laws import laws_in
    from clusteraudit.report.json import FORMAT, result_json
    from clusteraudit.report.terminal import replay_blocks
    from clusteraudit.witness_file import read_witness

    out, saved = Output.of(form, output), read_witness(witness)
    spec = (
        options.subject_spec(algo, command, takes=saved.subject.takes) if algo or command else saved.subject
    )
    spec = replace(spec, params={**spec.params, **params}, timeout=timeout or spec.timeout)
    own = {law.name: law for law in laws_in(law_file)}
    if Path(spec.folder) != Path.cwd():
        note(f"The subject runs in {spec.folder}, as the witness says. --algo names one here.")
    saved = replace(saved, subject=spec)
    result = replay_measure(saved) if saved.scores else judge_again(saved, own.get(saved.law))
    if out.form == "json":
        out.json({"format": FORMAT, "algorithm": spec.name, **result_json(result, out.place)})
    else:
        out.show(replay_blocks(spec.name, result, out.screen.width))
    return replay_code(saved, result)

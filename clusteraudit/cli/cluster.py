"""`clusteraudit cluster`."""

from pathlib import Path
from typing import Any

import click

from clusteraudit.cli import options
from clusteraudit.cli.output import Output, note
from clusteraudit.cli.reading import reading_options
from clusteraudit.data.options import ReadOptions


@click.command()
@click.argument("data", type=click.Path())
@options.algo()
@options.command
@options.k
@options.param
@options.takes
@options.seed
@options.timeout
@options.formats("csv")
@reading_options
def cluster(
    data: str,
    k: int | None,
    seed: int,
    form: str | None,
    output: Path | None,
    reading: ReadOptions,
    **named: Any,
) -> None:
    """Print just the labels of DATA: a line per object, after its name if it has one."""
    from clusteraudit.audit.labelling import label, objective
    from clusteraudit.data.load import load
    from clusteraudit.report.labels import labels_csv, labels_json, labels_text
    from clusteraudit.subjects import open_subject

    out, spec, dataset = Output.of(form, output), options.subject_spec(**named), load(data, reading)
    with open_subject(spec) as subject:
        subject.start_from(seed)
        partition, given = label(subject, dataset, k, reading)
        value = objective(subject, given, partition)
    labels, notes = partition.labels.tolist(), [*given.notes, *subject.notes(k)]
    for each in notes:
        note(each)
    if out.form == "json":
        out.json(labels_json(labels, dataset, notes, value))
        return
    if value is not None:
        note(f"Objective: {value:.6g}")
    out.write((labels_csv if out.form == "csv" else labels_text)(labels, dataset.titles))

"""A table of quality measures by laws."""

from dataclasses import replace
from functools import partial

from clusteraudit.audit.job import make_job
from clusteraudit.audit.lineup import made_ready
from clusteraudit.audit.request import Request
from clusteraudit.audit.run import Progress
from clusteraudit.builtin.measures import FORMULAS
from clusteraudit.core.errors import UsageError
from clusteraudit.settings import SETTINGS, Settings
from clusteraudit.studies.taxonomy.presets import Preset
from clusteraudit.studies.taxonomy.results import Taxonomy
from clusteraudit.studies.taxonomy.run import rows_of, shared_by_all, table_of


def _of_each(preset: Preset, settings: Settings) -> list[Settings]:
    """The preset's rows, and the user's own measure. That one gets --param, unless there is none."""
    labelling = {name: value for name, value in settings.params.items() if ":" in name}
    offered = labelling if settings.measure is not None else settings.params
    known = {name for row in preset.rows for name in FORMULAS[row].params} | set(labelling)
    if unknown := [name for name in offered if name not in known]:
        raise UsageError(f"No measure of {preset.name} has a parameter {unknown[0]!r}. Leave it out.")
    rows = []
    for name in preset.rows:
        params = {key: value for key, value in offered.items() if key in (*FORMULAS[name].params, *labelling)}
        rows.append(replace(settings, measure=name, params=params, better=None, takes=None))
    return rows if settings.measure is None else [*rows, settings]


def measures(preset: Preset, settings: Settings, progress: Progress) -> Taxonomy:
    for name in ("require", "known_violations", "replay", "strict"):
        if getattr(settings, name):
            raise UsageError(f"{SETTINGS[name].option} gates one measure, and a preset is a table. Drop one.")
    each = _of_each(preset, replace(settings, laws=settings.laws or preset.laws))
    by_title: dict[str, Request] = {}
    for request in (make_job(own).request for own in each):
        by_title.setdefault(request.subject.title, request)
    shared = shared_by_all(request)
    requests = [
        replace(own, subject=made_ready(own.subject, settings), dataset=shared.dataset)
        for own in by_title.values()
    ]
    return table_of(partial(rows_of, requests, (), settings.jobs, progress), shared, preset)

"""From settings to subjects: one, or several, each with the settings that are meant for it."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from clusteraudit.builtin.algorithms import ALGORITHMS
from clusteraudit.core.errors import UsageError
from clusteraudit.data.convert import refuse_unused
from clusteraudit.data.dataset import Dataset
from clusteraudit.runtime.files import outputs_at_risk, spare
from clusteraudit.settings import ReadOptions, Settings
from clusteraudit.subjects import open_subject, sources_of
from clusteraudit.subjects.objects import specs_of_object
from clusteraudit.subjects.paired import Paired
from clusteraudit.subjects.sources import Sources, runs_users_code
from clusteraudit.subjects.spec import SubjectSpec, UnknownParameter
from clusteraudit.subjects.subject import Subject, SubjectFailure


def specs_of(named: object, settings: Settings, **changed: Any) -> tuple[SubjectSpec, SubjectSpec]:
    """The spec to run, and the one that reports and witnesses give. They differ for a Python object."""
    if not os.path.isdir(folder := os.path.abspath(settings.folder or "")):
        raise UsageError(f"There is no folder {settings.folder}. Check the path.")
    spec = replace(SubjectSpec(**settings.given_for(SubjectSpec)), folder=folder, same_as=None, **changed)
    if isinstance(named, str | os.PathLike | None):
        run = shown = replace(spec, algo=None if named is None else str(named)).checked()
    else:
        run, shown = specs_of_object(named, spec)
    to_run, to_show = references_of(settings)
    return replace(run.checked(), same_as=to_run), replace(shown, same_as=to_show)


def references_of(settings: Settings) -> tuple[SubjectSpec | None, SubjectSpec | None]:
    """The same for --same-as. The reference gets what the subject takes, unless it declares its own kind."""
    if settings.same_as is not None:
        own = Settings(params=settings.same_as_params, folder=settings.folder, timeout=settings.timeout)
        return specs_of(settings.same_as, replace(own, takes=settings.same_as_takes))
    if settings.same_as_params or settings.same_as_takes:
        option = "--same-as-param" if settings.same_as_params else "--same-as-takes"
        raise UsageError(f"{option} is for a reference, and there is none. Name it with --same-as.")
    return None, None


def loaded_sources(subject: Subject) -> Sources:
    """Those of its reference too."""
    parts = (subject.subject, subject.reference) if isinstance(subject, Paired) else (subject,)
    found = [*map(sources_of, parts)]
    return Sources(sum((each.files for each in found), ()), sum((each.roots for each in found), ()))


def made_ready(spec: SubjectSpec, settings: Settings) -> SubjectSpec:
    """Checks that no report would replace its files, and puts them inside it if it goes to a cluster."""
    if not settings.scheduler and not outputs_at_risk():
        return spec
    sources = Sources.named_by(spec)
    if runs_users_code(spec):
        # Its audit will tell why it cannot be loaded.
        with suppress(SubjectFailure, UsageError), open_subject(spec, note_reads=True) as subject:
            sources = loaded_sources(subject)
    spare(sources.files)
    return sources.packed(spec) if settings.scheduler else spec


def check_reading(specs: Iterable[SubjectSpec], dataset: Dataset | None, reading: ReadOptions) -> None:
    """A --metric or --convert must bear on one of the subjects at least."""
    if dataset is None or not (reading.metric or reading.convert):
        return
    taken = []
    for spec in specs:
        with suppress(SubjectFailure, UsageError), open_subject(spec) as subject:  # as above
            taken.append(subject.kind_taken(dataset.kind).holds)
    if taken:
        refuse_unused(dataset.kind, taken, reading)


def refuse_without_data(reading: ReadOptions) -> None:
    if option := "--metric" if reading.metric else "--convert" if reading.convert else None:
        raise UsageError(
            f"{option} says how to turn DATA into what the algorithm takes, and there is no DATA. "
            "Leave it out. "
            "An algorithm's own metric is set by --param metric=NAME."
        )


def has_parameter(spec: SubjectSpec, name: str, value: Any) -> bool:
    try:
        open_subject(replace(spec, params={name: value})).close()
    except (UsageError, SubjectFailure) as error:  # any other cause is told when it is audited
        return not isinstance(error, UnknownParameter)
    return True


def _may_take(spec: SubjectSpec, takes: str | None) -> bool:
    """Built-ins and scikit-learn's estimators say for themselves what they take."""
    if spec.is_built_in:
        return takes in open_subject(spec).traits.kinds
    return runs_users_code(spec)


def _takers(specs: dict[str, SubjectSpec], takes: Callable[[SubjectSpec], bool]) -> list[str]:
    """The names of those that take a setting. If none does, all get it, so that each says why not."""
    return [name for name, spec in specs.items() if len(specs) == 1 or takes(spec)] or list(specs)


def lineup(algorithms: Sequence[object], settings: Settings) -> list[SubjectSpec]:
    """NAME=VALUE and --takes go to every subject that may take them, and ALGO:NAME=VALUE to that one."""
    bare = replace(settings, params={}, takes=None)
    specs: dict[str, SubjectSpec] = {}
    spellings: dict[str, str] = {}
    for algorithm in (*algorithms, None) if settings.command else algorithms:
        spec, shown = specs_of(algorithm, bare, command=settings.command if algorithm is None else None)
        # Its name alone would stand for another subject, in the table or in a replay.
        if spec.pickled and (shown.params or spec.name in specs):
            spec = replace(spec, algo=f"<{len(specs) + 1}. {shown.title.strip('<>')}>")
        specs[spec.name] = spec
        spellings[spec.name] = spellings[str(algorithm)] = spec.name
    if not specs:
        raise UsageError("Name one or more subjects, as in --algo k-means --algo nnc.")
    for key in sorted(settings.params, key=lambda key: ":" in key):
        (owner, _, name), value = key.rpartition(":"), settings.params[key]
        if owner and owner not in spellings:
            raise UsageError(
                f"--param {key} is for {owner!r}, and no --algo is spelled so. Correct one of them."
            )
        takers = (
            [spellings[owner]] if owner else _takers(specs, partial(has_parameter, name=name, value=value))
        )
        for taker in takers:
            specs[taker] = replace(specs[taker], params={**specs[taker].params, name: value})
    for taker in _takers(specs, partial(_may_take, takes=settings.takes)) if settings.takes else ():
        specs[taker] = replace(specs[taker], takes=settings.takes)
    return [made_ready(spec, settings) for spec in specs.values()]


def table_lineup(offered: Sequence[str], settings: Settings) -> tuple[list[SubjectSpec], frozenset[str]]:
    """The subjects of a table, and the names of those that the user neither named nor gave a parameter."""
    if settings.built_ins or not (offered or settings.algorithms or settings.command):
        offered = [*offered, *(algorithm.name for algorithm in ALGORITHMS)]
    named = {SubjectSpec(each).checked().name for each in settings.algorithms if isinstance(each, str)}
    specs = lineup([*offered, *settings.algorithms], settings)
    return specs, frozenset(offered) - named - {spec.name for spec in specs if spec.params}

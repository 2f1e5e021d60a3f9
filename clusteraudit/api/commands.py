"""A function for each command. Its keywords are the command's options, as `settings.py` names them.

Each raises UsageError for a mistake in the call. Studies are imported late, so that `check` loads none.
"""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from clusteraudit.api.findings import BatchFindings, Findings, Reported, Unauditable
from clusteraudit.audit import labelling, saved
from clusteraudit.audit.job import make_job, own_laws, request_of, run_job
from clusteraudit.audit.lineup import (
    check_reading,
    lineup,
    made_ready,
    refuse_without_data,
    specs_of,
    table_lineup,
)
from clusteraudit.audit.run import UNWATCHED, OnResult, Progress, Watch
from clusteraudit.audit.sweep import swept, with_first_values
from clusteraudit.core.errors import UsageError, even_if_interrupted
from clusteraudit.data.load import load
from clusteraudit.laws import ALL_LAWS, find_law, find_laws
from clusteraudit.report.found import Catalogue, Explained, Labelling, Replays
from clusteraudit.results.gate import Exit, replay_code
from clusteraudit.results.witness_files import read_witnesses
from clusteraudit.runtime.files import outputs_at_risk, spare
from clusteraudit.runtime.workers import Workers, on_scheduler
from clusteraudit.settings import SETTINGS, PathLike, Settings
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.sources import with_imports

if TYPE_CHECKING:
    from clusteraudit.studies.overfit.results import Intervals, Overfit
    from clusteraudit.studies.recommend.rank import Recommendation
    from clusteraudit.studies.stability.results import Stability
    from clusteraudit.studies.taxonomy.results import Taxonomy

_log = logging.getLogger("clusteraudit")


@contextmanager
def _running(name: str, /, **given: Any) -> Iterator[Settings]:
    """The checked settings of that command. Within the block, work goes to their cluster, if any."""
    settings = Settings.of(name, given)
    if outputs_at_risk():
        labels = settings.labels, (settings.labels or "").rpartition(":")[0]  # FILE, or FILE:COLUMN
        spare([settings.data, *labels, *with_imports(settings.law_file)])
    with on_scheduler(settings.scheduler):
        yield replace(settings, jobs=None) if settings.scheduler else settings


def _audited(settings: Settings, watch: Watch) -> Findings:
    job = make_job(settings)
    job = job.running(made_ready(job.request.subject, settings))
    if settings.measure is None:  # the algorithm that labels a measure's data may need the options
        job = replace(job, request=job.request.with_data_read())
        check_reading([job.request.subject], job.request.dataset, settings.reading)
        if job.request.dataset is None:
            refuse_without_data(settings.reading)
    named = tuple(law.name for law in job.request.laws)
    run = partial(run_job, job, settings.jobs, watch)
    findings = even_if_interrupted(run, lambda found: Findings(found, named))
    if findings.audit.failure:
        raise Unauditable(findings)
    return findings


def _tabled(run: "Callable[[], Taxonomy]") -> "Reported[Taxonomy]":
    return even_if_interrupted(run, lambda table: Reported(table, table.code, table.results))


def check(
    algorithm: object = None,
    data: object = None,
    *,
    progress: Progress = UNWATCHED.progress,
    on_result: OnResult = UNWATCHED.result,
    **given: Any,
) -> Findings:
    """Audit one algorithm, in general and on the data. Raises Unauditable if it gives no answers.

    `algorithm` is a function, a scikit-learn style class or instance, or a name as for `--algo`.
    `data` is an array, a data frame, a sparse matrix or a path.
    `on_result` gets each verdict as it comes. Ctrl-C raises Interrupted, which has what was `found`.
    """
    with _running("check", algorithm=algorithm, data=data, **given) as settings:
        return _audited(settings, Watch(progress, on_result))


@overload
def measure(
    measure: object = None, data: object = None, *, preset: None = None, **given: Any
) -> Findings: ...
@overload
def measure(
    measure: object = None, data: object = None, *, preset: str, **given: Any
) -> "Reported[Taxonomy]": ...
def measure(
    measure: object = None,
    data: object = None,
    *,
    progress: Progress = UNWATCHED.progress,
    on_result: OnResult = UNWATCHED.result,
    **given: Any,
) -> "Findings | Reported[Taxonomy]":
    """Audit a quality measure, which is a name or a function f(x, labels), as `check` does an algorithm.

    With a `preset`, it gives a table, as `taxonomy` does, in which that measure is one more row.
    """
    with _running("measure", measure=measure, data=data, **given) as settings:
        if settings.preset:
            from clusteraudit.studies.taxonomy.measures import measures
            from clusteraudit.studies.taxonomy.presets import find_preset

            return _tabled(partial(measures, find_preset(settings.preset, "measure"), settings, progress))
        if measure is None:
            raise UsageError("Name a measure, as in --measure silhouette, or say --preset graph-quality.")
        return _audited(settings, Watch(progress, on_result))


def run_batch(config: PathLike, *, progress: Progress = UNWATCHED.progress, **given: Any) -> BatchFindings:
    """Run the audits of a YAML file. One that fails does not stop the rest: ask the result if it `passed`."""
    from clusteraudit.studies.batch.run import run_config

    run = partial(run_config, os.fspath(config), Settings.of("batch", given), progress)
    return even_if_interrupted(run, BatchFindings)


def replay(
    witnesses: PathLike | Iterable[PathLike], algorithm: object = None, **given: Any
) -> Reported[Replays]:
    """Try saved witnesses, or folders of them, again. It has `passed` if none still stands.

    With `script`, one witness is also written to that file, as a program that needs no clusteraudit.
    """
    if not (places := SETTINGS["replay"].checked(witnesses, "witnesses")):
        raise UsageError("Name a witness to replay, or a folder of them.")
    with (
        saved.script_planned(given.get("script")),
        _running("replay", algorithm=algorithm, **given) as settings,
    ):
        trials = []
        for file, witness in read_witnesses(places):
            spec = made_ready(saved.subject_for(witness.subject, settings), settings)
            if spec.folder != os.path.abspath(settings.folder or ""):
                _log.info(f"The subject runs in {spec.folder}, as the witness says. --folder names another.")
            trials.append((file, replace(witness, subject=spec), saved.law_of(witness, settings.law_file)))
        if settings.script and len(trials) > 1:
            raise UsageError(f"--script is for one witness, and there are {len(trials)}. Name one file.")
        with Workers[Any, Any](
            lambda each: saved.judged_again(*each), None if settings.scheduler else 1
        ) as workers:
            results = workers.in_order(trials)
        for path in saved.scripted(*trials[0][1:], results[0], settings):
            _log.info(f"Wrote {path}.")
    tried = tuple((file, witness, result) for (file, witness, _), result in zip(trials, results, strict=True))
    code = max(replay_code(witness, result) for _, witness, result in tried)
    return Reported(
        Replays(tried, len(places) == 1 and not Path(places[0]).is_dir()), code, results, has_gate=True
    )


def cluster(algorithm: object = None, data: object = None, **given: Any) -> Reported[Labelling]:
    """Just the `labels` of the data."""
    if data is None:
        raise UsageError("Give the data to cluster.")
    with _running("cluster", algorithm=algorithm, data=data, **given) as settings:
        spec, dataset = made_ready(specs_of(algorithm, settings)[0], settings), load(data, settings.reading)
        k, seed, reading = settings.k, settings.seed, settings.reading
        check_reading([spec], dataset, reading)

        def label(_: None) -> Labelling:
            with open_subject(spec) as subject:
                subject.start_from(seed)
                partition, taken = labelling.label(subject, dataset, k, reading)
                value = labelling.objective(subject, taken, partition)
                return Labelling(partition.labels.tolist(), dataset, (*taken.notes, *subject.notes(k)), value)

        with Workers(label, None) as workers:
            return Reported(workers.in_order([None])[0])


def _k_of_table(settings: Settings) -> int:
    if settings.k is None:
        _log.info("No -k was given, so k = 3.")
    return settings.k or 3


def taxonomy(
    algorithms: object = (), data: object = None, *, progress: Progress = UNWATCHED.progress, **given: Any
) -> "Reported[Taxonomy]":
    """A table of algorithms by laws: of all built-ins, unless others are named.

    With a `sweep`, as in {"eps": [0.3, 1]}, an algorithm has a row for each setting.
    """
    from clusteraudit.studies.taxonomy import run
    from clusteraudit.studies.taxonomy.presets import find_preset

    with _running("taxonomy", algorithms=algorithms, data=data, **given) as settings:
        preset = find_preset(settings.preset, "taxonomy") if settings.preset else None
        specs, optional = table_lineup(list(preset.rows) if preset else [], with_first_values(settings))
        specs = swept(specs, settings.sweep)
        own = tuple(own_laws(settings))
        laws = find_laws(settings.laws or (), own)
        shared = request_of(settings, specs[0], k=_k_of_table(settings), laws=laws, also=() if laws else own)
        return _tabled(partial(run.taxonomy, specs, shared, preset, optional, settings.jobs, progress))


def _with_ks(given: dict[str, Any]) -> dict[str, Any]:
    """Where k may be a range it is a setting of its own, which callers still know as `k`."""
    if (k := given.pop("k", None)) is not None:
        given["ks"] = SETTINGS["ks"].checked(k, "k")
    return given


def stability(
    algorithms: object = (), data: object = None, *, progress: Progress = UNWATCHED.progress, **given: Any
) -> "Reported[Stability]":
    """Which clusters of the data are solid and distinct, for each of its `settings`, and which is `best`.

    `k` is a number or several, as in range(2, 13). `sweep` is as in {"resolution": [0.3, 1, 2]}.
    """
    from clusteraudit.studies.stability import run

    if data is None:
        raise UsageError("Give the data to cluster, as in: clusteraudit stability data.csv --algo k-means")
    with _running("stability", algorithms=algorithms, data=data, **_with_ks(given)) as settings:
        specs = lineup(settings.algorithms, with_first_values(settings))
        check_reading(specs, dataset := load(data, settings.reading), settings.reading)
        found = run.stability(dataset, specs, settings, progress)
    return Reported(found, found.code)


def recommend(
    algorithms: object = (), data: object = None, *, progress: Progress = UNWATCHED.progress, **given: Any
) -> "Reported[Recommendation]":
    """The algorithms that have the laws in `require`, as `picks`, ranked by their stability on the data."""
    from clusteraudit.studies.recommend import rank
    from clusteraudit.studies.stability.choice import PLAINEST_FIRST

    with _running("recommend", algorithms=algorithms, data=data, **_with_ks(given)) as settings:
        required = find_laws(settings.require, own_laws(settings))
        if data is None and not required:
            raise UsageError(
                "Give DATA, or say what the task needs, as in --require consistency. "
                "`clusteraudit list` has the laws."
            )
        if data is None and len(settings.ks or ()) > 1:
            raise UsageError("Only DATA can choose among several k. Give DATA, or one k.")
        named = settings.algorithms or settings.command
        specs, optional = table_lineup([] if required or named else PLAINEST_FIRST, settings)
        k = settings.ks[0] if settings.ks else _k_of_table(settings) if data is None else None
        advice = rank.recommend(
            specs, request_of(settings, specs[0], k=k, laws=required), settings, optional, progress
        )
    return Reported(advice, advice.table.code, advice.table.results)


def overfit(
    algorithms: object = (), data: object = None, *, progress: Progress = UNWATCHED.progress, **given: Any
) -> "Reported[Overfit] | Reported[Intervals]":
    """Find out whether the clustering of a sample holds for the rest of the data."""
    from clusteraudit.studies.overfit import audit, intervals

    with _running("overfit", algorithms=algorithms, data=data, **given) as settings:
        if settings.example:
            named = ("algorithms", "command", "params", "takes", "timeout", "max_objects", "objective", "k")
            if data is not None or any(getattr(settings, name) for name in named):
                raise UsageError("--example has its own data, subjects, objective and k. Leave those out.")
            return Reported(intervals.two_intervals(settings.sizes, settings.splits, settings.seed))
        if data is None:
            raise UsageError("Give a DATA file, or --example for the two-interval example.")
        specs = lineup(settings.algorithms, settings)
        found = audit.overfit(load(data, settings.reading), specs, settings, progress)
    return Reported(found, Exit.UNAUDITABLE if any(each.error for each in found.outcomes) else Exit.PASSED)


def explain(law: str) -> Reported[Explained]:
    """What a law means and when it matters, with an example."""
    from clusteraudit.studies.taxonomy.necessity import necessity
    from clusteraudit.studies.taxonomy.theorems import about

    found = find_law(law, among=ALL_LAWS)
    return Reported(Explained(found, necessity(found.name), tuple(about(found.name))))


def catalogue() -> Reported[Catalogue]:
    """The laws, the algorithms and the quality measures, as `clusteraudit list` gives them."""
    return Reported(Catalogue())

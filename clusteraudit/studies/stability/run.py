"""Runs every setting once, tests its clusters for distinctness, and then tries what chance does to them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from clusteraudit.audit.prepare import check_k, check_k_range
from clusteraudit.audit.run import Progress
from clusteraudit.core.arrays import Ints
from clusteraudit.core.chance import stream
from clusteraudit.core.errors import UsageError
from clusteraudit.data.dataset import Dataset
from clusteraudit.data.metrics import ALIASES, BOOLEAN, NUMERIC
from clusteraudit.runtime.workers import Workers
from clusteraudit.settings import Settings
from clusteraudit.studies.stability.candidates import Candidate, candidates
from clusteraudit.studies.stability.choice import ranking
from clusteraudit.studies.stability.results import CAUSES, FEWEST_MEMBERS, Cause, Setting, Stability
from clusteraudit.studies.stability.space import Space, has_mixed_scales
from clusteraudit.studies.stability.summary import summarised
from clusteraudit.studies.stability.trials import First, Tally, changed_runs, first_run
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import SubjectFailure

_DRAWS_PER_TASK, _SHARED_DRAWS_PER_TASK = 5, 2
_RESAMPLES_PER_REPEAT = 10
"""A mean over all objects settles sooner than a figure for each, so the other causes get fewer runs."""
_FEWEST_REPEATS = 2
_RESAMPLES_IF_OUT = 20
"""In a sweep, for a setting that no resample could save: its clusters are not distinct."""
_LARGE = 2000
"""Above this many objects, the other causes get half as many runs again."""


@dataclass(frozen=True)
class _Task:
    """Some draws, for settings that differ only in k."""

    labels: dict[int, Ints]
    """By the place of each setting, those of the unchanged data."""
    cause: Cause
    draws: range


class _Work:
    """What the workers hold."""

    def __init__(self, tried: Sequence[Candidate], dataset: Dataset) -> None:
        self.tried, self.dataset = tried, dataset
        self._spaces: dict[tuple[str | None, bool], Space] = {}

    def _spaces_of(self, candidate: Candidate) -> Iterator[Space]:
        """Points are judged in the metric that they were clustered by. Users' code may scale them first."""
        subject, metric = candidate.subject, candidate.reading.metric
        if subject.kind_taken(self.dataset.kind).holds == "points":
            metric = (
                subject.traits.metric if subject.traits.metric in (*NUMERIC, *BOOLEAN, *ALIASES) else None
            )
        may_scale = self.dataset.kind == "points" and not metric and not subject.spec.is_built_in
        for scaled in (False, True) if may_scale and has_mixed_scales(self.dataset.dense()) else (False,):
            if (metric, scaled) not in self._spaces:
                rng = stream(candidate.seed, "stability", "space")
                self._spaces[metric, scaled] = Space(self.dataset, rng, metric, scaled=scaled)
            yield self._spaces[metric, scaled]

    def __call__(self, task: _Task | int) -> Any:
        """A number is the place of a setting that is to be run on the unchanged data."""
        if isinstance(task, int):
            return first_run(self.tried[task], self._spaces_of(self.tried[task]))
        alike = [(self.tried[place], labels) for place, labels in task.labels.items()]
        return changed_runs(alike, task.cause, task.draws)

    def release(self) -> None:
        for candidate in self.tried:
            candidate.subject.close()


def _draws(candidate: Candidate, cause: Cause, resamples: int) -> int:
    traits = candidate.subject.traits
    if cause == "resampling":
        return resamples
    if cause == "seed" and traits.sort == "built-in" and not traits.seed_param:
        return 0
    per_repeat = _RESAMPLES_PER_REPEAT * (2 if candidate.source.n > _LARGE else 1)
    return max(_FEWEST_REPEATS, resamples // per_repeat)


def _tasks(candidate: Candidate, firsts: dict[int, First], resamples: dict[int, int]) -> Iterator[_Task]:
    """For the settings in those places, which differ from the candidate only in k."""
    is_built_in = candidate.subject.spec.is_built_in
    for cause in CAUSES:
        wanted = {place: _draws(candidate, cause, resamples[place]) for place in firsts}
        for start, end in pairwise(sorted({0, *wanted.values()})):
            labels = {place: first.labels for place, first in firsts.items() if wanted[place] >= end}
            # A subject that hangs loses the rest of its task, which must not depend on the other k.
            step = _SHARED_DRAWS_PER_TASK if len(labels) > 1 and is_built_in else _DRAWS_PER_TASK
            for at in range(start, end, step):
                yield _Task(labels, cause, range(at, min(end, at + step)))


def _is_out(first: First) -> bool:
    return not first.boundaries or any(each.separation == "none" for each in first.boundaries)


def _measured(
    work: _Work, settings: Settings, optional: Collection[str], progress: Progress
) -> list[Setting]:
    tried = work.tried
    tallies: list[dict[Cause, Tally]] = [defaultdict(Tally) for _ in tried]
    with Workers(work, settings.jobs, work.release) as workers:
        firsts = workers.in_order(range(len(tried)))
        alike, resamples = defaultdict[Candidate, dict[int, First]](dict), {}
        for place, (candidate, first) in enumerate(zip(tried, firsts, strict=True)):
            if isinstance(first, UsageError) and candidate.setting.algorithm not in optional:
                raise first
            if isinstance(first, First):
                most = _RESAMPLES_IF_OUT if len(tried) > 1 and _is_out(first) else settings.resamples
                resamples[place] = min(most, settings.resamples)
                alike[next(filter(candidate.differs_only_in_k, alike), candidate)][place] = first
        tasks = [task for candidate, group in alike.items() for task in _tasks(candidate, group, resamples)]
        for done, (at, found) in enumerate(workers.map(tasks), 1):
            for place, tally in zip(tasks[at].labels, found, strict=True):
                tallies[place][tasks[at].cause].add(tally)
            progress(done, len(tasks))
    return [
        summarised(candidate.setting, first, tally, seeded=bool(candidate.subject.traits.seed_param))
        if isinstance(first, First)
        else replace(candidate.setting, failure=str(first))
        for candidate, first, tally in zip(tried, firsts, tallies, strict=True)
    ]


def stability(
    dataset: Dataset,
    specs: Sequence[SubjectSpec],
    settings: Settings,
    progress: Progress = lambda done, total: None,
    optional: Collection[str] = (),
) -> Stability:
    """An `optional` subject that does not take this data only fails, where another is the user's mistake."""
    if dataset.n < FEWEST_MEMBERS:
        raise UsageError(f"{dataset.n} objects are too few to resample. It takes {FEWEST_MEMBERS} or more.")
    for k in settings.ks or ():
        check_k_range(k)
        check_k(k, dataset)
    with ExitStack() as stack:  # all are opened first, so that a mistake in the last costs no wait
        tried: list[Candidate] = []
        unopened = []
        for spec in specs:
            try:
                tried += candidates(spec, dataset, settings, stack)
            except (SubjectFailure, UsageError) as error:
                if isinstance(error, UsageError) and spec.name not in optional:
                    raise
                unopened.append(Setting(spec, None, failure=str(error)))
        found = (*_measured(_Work(tried, dataset), settings, optional, progress), *unopened)
    return Stability(dataset, found, ranking(found), settings.seed)

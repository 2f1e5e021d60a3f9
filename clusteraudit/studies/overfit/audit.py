"""The overfitting audit: each subject over a range of sample sizes, and what that shows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count

from scipy.sparse import issparse

from clusteraudit.builtin.objectives.named import OBJECTIVES, Objective, objective_named
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.data.dataset import Dataset
from clusteraudit.results.result import DataSummary
from clusteraudit.runtime.workers import Workers
from clusteraudit.settings import Settings
from clusteraudit.studies.overfit.results import Level, Outcome, Overfit
from clusteraudit.studies.overfit.scoring import Scorer
from clusteraudit.studies.overfit.splits import Trainee, measure
from clusteraudit.studies.overfit.trend import trend
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import SubjectFailure

LARGEST_DEFAULT = 2000
"""Unless sizes are given, no sample is larger."""
_HALVINGS = 3


def _sizes(trainee: Trainee, n: int, settings: Settings) -> list[int]:
    """From the largest down."""
    least, name = (trainee.k or 2) + 1, trainee.subject.spec.name
    if n < 2 * least:
        raise UsageError(f"{n} objects are too few: each half needs {least} or more. Lower k or add data.")
    if wrong := [size for size in settings.sizes if not least <= size <= n // 2]:
        raise UsageError(
            f"A sample size of {wrong[0]:,} is not possible: two disjoint samples must fit in the data, and "
            f"each must exceed k. Give sizes from {least} to {n // 2:,}."
        )
    top = max(settings.sizes, default=min(n // 2, max(LARGEST_DEFAULT, least)))
    if (largest := trainee.subject.largest(trainee.k) or top) < least:
        raise UsageError(f"{name} takes at most {largest} objects, too few for this k. Lower k.")
    if largest < top:
        trainee.notes.append(f"It takes at most {largest} objects, so its samples are no larger.")
        top = largest
    if settings.sizes:
        return sorted({min(size, top) for size in settings.sizes}, reverse=True)
    halved = (top >> step for step in range(1, _HALVINGS + 1) if not settings.no_sweep)
    return [top, *(size for size in halved if size >= max(6, 2 * (least - 1)))]


def _caveats(level: Level, k: int | None) -> Iterator[str]:
    if level.clusters != k:
        yield (
            f"It made {level.clusters:,.1f} clusters on average, each noise point counting as one. "
            "Scores at different numbers of clusters do not compare."
        )
    if level.collapsed:
        yield f"{level.collapsed:.0%} of the test samples fell into one cluster, and are scored as such."


def _outcome(
    trainee: Trainee, sizes: list[int], scorer: Scorer, settings: Settings, tick: Callable[[], None]
) -> Outcome:
    spec, notes = trainee.subject.spec, trainee.notes
    levels: list[Level] = []
    for size in sizes:
        try:
            levels.insert(0, measure(trainee, scorer, size, settings.splits, settings.seed, tick))
        except (SubjectFailure, UsageError) as failure:
            if levels:  # small samples may be below what it can work with
                notes.append(f"The sweep stops above n = {size:,}: {failure}")
                break
            if isinstance(failure, UsageError):
                raise
            return Outcome(spec, notes=tuple(notes), error=f"It fails on a sample of {size:,}: {failure}")
    return Outcome(
        spec, tuple(levels), *trend(levels, settings.splits), (*notes, *_caveats(levels[-1], trainee.k))
    )


def _aimed(spec: SubjectSpec, objective: Objective) -> SubjectSpec:
    """`nnc` optimises the objective that is scored, unless it was given another."""
    if spec.algo == "nnc" and spec.pickled is None:
        return replace(spec, params={"objective": objective.name, **spec.params})
    return spec


def overfit(
    data: Dataset,
    specs: Sequence[SubjectSpec],
    settings: Settings,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Overfit:
    if settings.objective is None:
        raise UsageError(f"Say what to score: --objective {', '.join(OBJECTIVES)}.")
    objective = objective_named(settings.objective)
    scorer = Scorer(data, objective, settings.reading)
    with ExitStack() as stack:  # all are opened first, so that a mistake in the last costs no wait
        subjects = [stack.enter_context(open_subject(_aimed(spec.checked(), objective))) for spec in specs]
        trainees = [
            Trainee(subject, data, settings.k, settings.reading, settings.seed) for subject in subjects
        ]
        sizes = [_sizes(trainee, data.n, settings) for trainee in trainees]
        done, total = count(1), settings.splits * sum(map(len, sizes))
        here = (len(trainees) == 1 or settings.jobs == 1) and not settings.scheduler
        tick = (lambda: progress(next(done), total)) if here else lambda: None  # a worker has no progress bar

        def work(place: int) -> Outcome:
            return _outcome(trainees[place], sizes[place], scorer, settings, tick)

        def release() -> None:
            for subject in subjects:
                subject.close()

        with Workers(work, settings.jobs, release) as workers:
            outcomes = workers.in_order(range(len(trainees)), None if here else progress)
    notes, top = scorer.data.notes, max(map(max, sizes))
    if any(issubclass(subject.kind_taken(data.kind), Frame) for subject in subjects):
        # A frame keeps the columns that points leave out.
        notes = tuple(f"For the score: {note}" if note in data.point_notes else note for note in notes)
        notes += ("A subject that takes a frame gets the other columns too.",) if data.point_notes else ()
    if not settings.sizes and data.n // 2 > top >= LARGEST_DEFAULT:
        notes += (f"Samples hold at most {top:,} of the {data.n:,} objects. --sizes sets others.",)
    if issparse(data.values):
        notes += (
            f"A sample of {top:,} keeps about {top / data.n:.0%} of each node's edges. "
            "A graph thinned so may fall apart, and then any cut between its parts costs nothing.",
        )
    outcomes = [
        replace(each, notes=tuple(note for note in each.notes if note not in notes)) for each in outcomes
    ]
    summary = DataSummary.of(data, 2 * top)
    return Overfit(objective, settings.k, settings.seed, settings.splits, summary, notes, tuple(outcomes))

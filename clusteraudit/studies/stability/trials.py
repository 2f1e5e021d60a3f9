"""The pieces of work that go to the workers, and what comes back from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.chance import stream
from clusteraudit.core.errors import UsageError
from clusteraudit.core.partition import Partition, adjusted_rand
from clusteraudit.studies.stability.candidates import Candidate, Runs
from clusteraudit.studies.stability.changes import resampled_rows, with_noise
from clusteraudit.studies.stability.distinct import boundaries
from clusteraudit.studies.stability.matching import recovery
from clusteraudit.studies.stability.results import Boundary, Cause
from clusteraudit.studies.stability.space import Space
from clusteraudit.subjects.subject import SubjectFailure


@dataclass(frozen=True, eq=False)
class First:
    """The clustering of the unchanged data."""

    labels: Ints
    boundaries: tuple[Boundary, ...]
    notes: tuple[str, ...]


def first_run(candidate: Candidate, spaces: Iterable[Space]) -> First | SubjectFailure | UsageError:
    runs = Runs(candidate, candidate.source)
    try:
        partition = runs.at(candidate.setting.k)
    except SubjectFailure as failure:
        return SubjectFailure(failure.how, failure.cause)  # without its input, which may be large
    except UsageError as error:
        return error
    views = [boundaries(space, partition.labels) for space in spaces]
    # A valley is as real in any units, though the line between two centres may miss it in some.
    clearest = min(views, key=lambda found: sum(each.separation == "none" for each in found))
    return First(partition.labels, clearest, runs.notes)


@dataclass(eq=False)
class Tally:
    """Of some draws of one cause. Draws are kept apart, and counts are whole, so no sum depends on order."""

    rand: dict[int, float] = field(default_factory=dict)
    jaccards: dict[int, Floats] = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)
    drawn: NDArray[np.int32] | int = 0
    stayed: NDArray[np.int32] | int = 0

    def add(self, other: "Tally") -> None:
        self.rand |= other.rand
        self.jaccards |= other.jaccards
        self.failures |= other.failures
        self.drawn += other.drawn
        self.stayed += other.stayed


def _changed(candidate: Candidate, cause: Cause, draw: int) -> tuple[Ints, Runs]:
    """The rows that are to be clustered. Every setting meets the same draws, so that they compare."""
    source, rng = candidate.source, stream(candidate.seed, "stability", cause, str(draw))
    rows = np.arange(source.n)
    if cause == "seed":
        return rows, Runs(candidate, source, int(rng.integers(2**31)))
    if cause == "noise":
        return rows, Runs(candidate, with_noise(source, rng, candidate.codes))
    rows = resampled_rows(source.n, rng) if cause == "resampling" else rng.permutation(rows)
    return rows, Runs(candidate, source.take(rows))


def _tally(labels: Ints, cause: Cause, draw: int, rows: Ints, again: Partition) -> Tally:
    tally = Tally({draw: adjusted_rand(Partition(labels[rows]), again)})
    if cause == "resampling":
        tally.jaccards[draw], stays = recovery(labels[rows], labels.max() + 1, again)
        drawn, stayed = np.zeros((2, len(labels)), dtype=np.int32)
        drawn[rows], stayed[rows] = 1, stays
        tally.drawn, tally.stayed = drawn, stayed
    return tally


def changed_runs(alike: Sequence[tuple[Candidate, Ints]], cause: Cause, draws: range) -> list[Tally]:
    """For candidates that differ only in k, each with its first labels. They share each draw's work."""
    tallies = [Tally() for _ in alike]
    for draw in draws:
        rows, runs = _changed(alike[0][0], cause, draw)
        for (candidate, labels), tally in zip(alike, tallies, strict=True):
            if draw in tally.failures:
                continue
            try:
                tally.add(_tally(labels, cause, draw, rows, runs.at(candidate.setting.k)))
            except (SubjectFailure, UsageError) as failure:
                has_hung = isinstance(failure, SubjectFailure) and failure.how == "hung"
                failed = range(draw, draws.stop) if has_hung else [draw]  # the rest would wait as long
                tally.failures |= dict.fromkeys(failed, str(failure))
    return tallies

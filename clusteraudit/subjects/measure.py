"""Quality measures as subjects. Their input comes with a clustering, and their answer is its score."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from clusteraudit.builtin.measures import FORMULAS, natural_clusters
from clusteraudit.core.answers import Ranking, Score
from clusteraudit.core.inputs import Graph, Input
from clusteraudit.core.partition import Partition
from clusteraudit.subjects.code.outline import Trace
from clusteraudit.subjects.sandbox import Sandbox
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import Subject, SubjectFailure, Traits


def _rated(x: Input, k: int | None) -> tuple[Input, Partition]:
    clustering = Partition((x.clustering or natural_clusters(x, k or 2)).index)
    return replace(x, clustering=clustering), clustering


class Measure(Subject):
    @abstractmethod
    def _score(self, x: Input, clustering: Partition) -> float:
        """Never NaN. Raises SubjectFailure."""

    def call(self, x: Input, k: int | None, *, watch: bool = False) -> Score:
        score = self._scored(x, k)
        if x.rival is None:
            return score
        assert self.spec.better
        return Ranking(score, score.value, self.spec.better, self._scored(replace(x, clustering=x.rival), k))

    def _scored(self, x: Input, k: int | None) -> Score:
        assert self.spec.better
        x, clustering = _rated(x, k)
        try:  # The axioms leave the trivial clusterings out, and most measures are undefined there.
            return Score(
                clustering, 0.0 if clustering.trivial else self._score(x, clustering), self.spec.better
            )
        except SubjectFailure as failure:
            may_be_undefined = x.has_zeros or not x.values.size or np.bincount(clustering.index).min() == 1
            if may_be_undefined and not failure.fatal:
                raise SubjectFailure("refused", failure.cause, x) from None
            raise


class _BuiltIn(Measure):
    def __init__(self, spec: SubjectSpec) -> None:
        self.spec, self._runs = spec, FORMULAS[spec.name].runs
        self.traits = Traits("built-in", tuple(self._runs), has_k=None, cost="in-process")

    def _score(self, x: Input, clustering: Partition) -> float:
        with np.errstate(over="ignore"):
            given = x.matrix() if isinstance(x, Graph) else x.values
            return self._runs[x.kind](given, clustering, **self.spec.params)


class _Sandboxed(Measure, Sandbox):
    def _score(self, x: Input, clustering: Partition) -> float:
        return float(self._run("score", x, None))

    def steps(self, x: Input, k: int | None, enough: int) -> int:
        return Sandbox.steps(self, _rated(x, k)[0], None, enough)

    def trace(self, x: Input, k: int | None, allowed_work: float, forced: frozenset[int]) -> Trace:
        x, clustering = _rated(x, k)
        return Trace() if clustering.trivial else Sandbox.trace(self, x, None, allowed_work, forced)


def open_measure(spec: SubjectSpec, note_reads: bool) -> Measure:
    return _BuiltIn(spec) if spec.is_built_in else _Sandboxed(spec, note_reads=note_reads)

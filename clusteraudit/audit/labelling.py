"""Just the labels: runs of a subject on all of the data."""

import inspect
from functools import cached_property

import numpy as np

from clusteraudit.audit.prepare import as_input, check_k, converted, kind_for
from clusteraudit.core.answers import Tree
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Input
from clusteraudit.core.partition import Partition
from clusteraudit.data.dataset import Dataset
from clusteraudit.settings import ReadOptions
from clusteraudit.subjects.builtin import BuiltIn
from clusteraudit.subjects.subject import Subject


class Labeller:
    """Runs a subject on one data set, at any k. The data is converted once, and a tree is built once."""

    def __init__(self, subject: Subject, dataset: Dataset, reading: ReadOptions) -> None:
        self._subject, self._dataset, self._reading = subject, dataset, reading
        self._tree: Tree | None = None

    @cached_property
    def given(self) -> Dataset:
        """The data as the subject gets it."""
        kind = self._subject.kind_taken(self._dataset.kind)
        return converted(self._dataset, self._subject, kind, self._reading)

    @cached_property
    def _input(self) -> Input:
        return as_input(kind_for(self._subject, self.given), self.given)

    def __call__(self, k: int | None) -> Partition:
        subject, dataset = self._subject, self._dataset
        check_k(taken := subject.k_taken(k), dataset)
        if dataset.n > (largest := subject.largest(taken) or dataset.n):
            raise UsageError(
                f"{subject.spec.name} takes at most {largest} objects, and the data has {dataset.n:,}. "
                "Use fewer rows, or an algorithm that is not exact."
            )
        if self._tree and taken:
            return Tree(self._tree.merges, taken)
        answer = subject.call_at(self._input, k)
        check_k(subject.k_taken(k), dataset)  # only now may it have shown that it gives a tree
        if isinstance(answer, Tree) and (subject.spec.is_built_in or subject.traits.has_k is False):
            self._tree = answer  # which owes nothing to k
        return answer


def label(
    subject: Subject, dataset: Dataset, k: int | None, reading: ReadOptions
) -> tuple[Partition, Dataset]:
    """The subject's partition, and the data as the subject got it."""
    labeller = Labeller(subject, dataset, reading)
    return labeller(k), labeller.given


def objective(subject: Subject, given: Dataset, partition: Partition) -> float | None:
    """The value that a built-in optimises, if there is one and it is finite."""
    if not isinstance(subject, BuiltIn) or (function := subject.algorithm.objective) is None:
        return None
    wanted = inspect.signature(function).parameters
    params = {name: value for name, value in subject.spec.params.items() if name in wanted}
    value = float(
        function(
            given.values if subject.algorithm.form == "sparse" else given.dense(), partition.labels, **params
        )
    )
    return value if np.isfinite(value) else None

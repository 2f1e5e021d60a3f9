"""From subjects, a range of k and --sweep to the settings that are tried, each ready to run."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusteraudit.audit.frames import frames_for
from clusteraudit.audit.labelling import Labeller, label
from clusteraudit.audit.prepare import converted
from clusteraudit.audit.sweep import MOST_SETTINGS, variants
from clusteraudit.builtin.algorithms.ward import WardOfPoints
from clusteraudit.core.chance import stream
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.core.partition import Partition
from clusteraudit.data.dataset import Dataset
from clusteraudit.data.limits import MAX_MATRIX_OBJECTS
from clusteraudit.settings import ReadOptions, Settings
from clusteraudit.studies.stability.results import FEWEST_MEMBERS, Setting
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import Subject, SubjectFailure

LARGEST_DEFAULT_K = 10
_WARD_ROWS, _WARD_FEATURES = 1000, 25
"""From so many points, of up to so many features, Ward is quicker without the matrix."""


@dataclass(frozen=True, eq=False)
class Candidate:
    setting: Setting
    """Nothing has been found of it yet."""
    subject: Subject
    """The settings of one algorithm share it, and so its process."""
    source: Dataset
    """What is changed, and then converted for the subject."""
    reading: ReadOptions
    seed: int
    ward_on_points: bool
    codes: tuple[int, ...]
    """The features that it reads as categories, which noise must spare."""

    def differs_only_in_k(self, other: "Candidate") -> bool:
        return self.subject is other.subject and self.setting.params is other.setting.params


class Runs:
    """Of a candidate on one data set, at its own k or any other. No call depends on those before it."""

    def __init__(self, candidate: Candidate, dataset: Dataset, own_seed: int | None = None) -> None:
        self._candidate, self._dataset, self._own_seed = candidate, dataset, own_seed
        self._labeller = Labeller(candidate.subject, dataset, candidate.reading)
        self._ward = WardOfPoints(dataset.dense()) if candidate.ward_on_points else None

    def at(self, k: int | None) -> Partition:
        candidate, own_seed = self._candidate, self._own_seed
        subject, params = candidate.subject, candidate.setting.params
        if self._ward and k:
            return Partition(self._ward.cut(k))
        if own_seed is not None and subject.traits.seed_param:
            params = {**params, subject.traits.seed_param: own_seed}
        if subject.spec.params is not params:
            subject.set_params(params)
        subject.start_from(candidate.seed if own_seed is None else own_seed)
        return self._labeller(k)

    @property
    def notes(self) -> tuple[str, ...]:
        """On the data as the subject got it."""
        return (self._dataset if self._ward else self._labeller.given).notes


def _suits_ward_on_points(spec: SubjectSpec, dataset: Dataset, reading: ReadOptions) -> bool:
    """Ties fall in another way there, so coarse values keep the matrix for as long as one can be made."""
    if not (spec.is_built_in and spec.algo == "ward" and dataset.features) or reading.metric:
        return False
    if dataset.n > MAX_MATRIX_OBJECTS:
        return True
    quicker = dataset.n >= _WARD_ROWS and dataset.features <= _WARD_FEATURES
    return quicker and any(2 * len(np.unique(column)) > dataset.n for column in dataset.dense().T)


def _codes(subject: Subject, dataset: Dataset, k: int | None, seed: int) -> tuple[int, ...]:
    if not issubclass(subject.kind_taken(dataset.kind), Frame) or not dataset.columns:
        return ()
    try:
        layout = frames_for(subject, k, dataset, stream(seed, "stability", "frame"))[0].layout
    except UsageError:  # all of them
        return tuple(range(dataset.features or 0))
    columns = zip(dataset.columns, layout, strict=True)
    return tuple(own.feature for own, seen in columns if own.feature is not None and not seen.changes)


def _ks(subject: Subject, asked: Sequence[int] | None, n: int) -> list[int | None]:
    traits = subject.traits
    if not asked and (traits.has_k or subject.gives_trees) and traits.own_k is None:
        asked = range(2, max(2, min(LARGEST_DEFAULT_K, n // FEWEST_MEMBERS)) + 1)
    return list(dict.fromkeys(map(subject.k_taken, asked))) if asked else [subject.k_taken(None)]


def _look_for_a_tree(subject: Subject, dataset: Dataset, reading: ReadOptions) -> None:
    """A function without a k takes one after all if it answers with a tree. Only a call can tell."""
    if subject.traits.sort == "function" and not subject.traits.has_k:
        with suppress(SubjectFailure, UsageError):  # its first real run will tell of that
            label(subject, dataset, None, reading)


def _changes_traits(subject: Subject, swept: Mapping[str, Any]) -> bool:
    """Whether other values of those parameters may change what it takes, or its k."""
    telling = any(name.endswith(("metric", "affinity")) or name == subject.traits.k_param for name in swept)
    return telling or subject.spec.is_built_in


def candidates(spec: SubjectSpec, dataset: Dataset, settings: Settings, stack: ExitStack) -> list[Candidate]:
    """Those of one algorithm. `stack` closes its subjects."""
    found: list[Candidate] = []
    subject, reading = None, settings.reading
    for swept in variants(spec, settings.sweep):
        variant = replace(spec, params={**spec.params, **swept})
        if subject is None or _changes_traits(subject, swept):
            subject = stack.enter_context(open_subject(variant))
            _look_for_a_tree(subject, dataset, reading)
        kind, source = subject.kind_taken(dataset.kind), dataset
        if kind.holds == "points" and dataset.kind != "points":  # placing the objects takes n³ steps
            source = converted(dataset, subject, kind, reading)
        on_points = _suits_ward_on_points(spec, dataset, reading)
        notes = tuple(subject.notes(settings.ks[0] if settings.ks else None))
        ks = _ks(subject, settings.ks, dataset.n)
        codes = found[0].codes if found else _codes(subject, dataset, ks[0], settings.seed)
        for k in ks:
            setting = Setting(variant, k, swept, notes=notes)
            found.append(Candidate(setting, subject, source, reading, settings.seed, on_points, codes))
        if len(found) > MOST_SETTINGS:
            raise UsageError(f"That is over {MOST_SETTINGS:,} settings of {spec.name}. Sweep fewer values.")
    return found

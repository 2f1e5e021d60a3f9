"""The clustering of the user's data that a measure scores: from a file, or from an algorithm."""

from dataclasses import dataclass
from pathlib import Path

from clusteraudit.audit.labelling import label
from clusteraudit.core.errors import UsageError
from clusteraudit.core.partition import Partition
from clusteraudit.data.dataset import Dataset
from clusteraudit.settings import ReadOptions
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.labels import Nonsense, as_labels
from clusteraudit.subjects.spec import SubjectSpec

_DEFAULT_K = 3


@dataclass(frozen=True)
class Labelling:
    partition: Partition
    origin: str
    """Where the labels came from, in words."""


def _from_file(path: Path, dataset: Dataset) -> Partition:
    from clusteraudit.data.labels import read_labels

    try:
        return Partition(as_labels(read_labels(path, dataset), dataset.n))
    except (UsageError, OSError) as error:
        raise UsageError(f"Cannot read {path}: {error}") from error
    except (Nonsense, ValueError, LookupError, TypeError, RecursionError) as error:
        cause = str(error).replace("it returned", "it holds")
        raise UsageError(
            f"Cannot use {path} as labels: {cause}. Give one label per object of DATA."
        ) from error


def labelling(
    dataset: Dataset, source: Path | SubjectSpec | None, k: int | None, reading: ReadOptions
) -> Labelling:
    if isinstance(source, Path):
        found = Labelling(_from_file(source, dataset), f"the file {source.name}")
    else:
        spec = source or SubjectSpec("k-means" if dataset.kind == "points" else "average-linkage")
        with open_subject(spec) as subject:
            subject.reseed(0)
            k = k or subject.traits.own_k or min(_DEFAULT_K, dataset.n - 1)
            partition = label(subject, dataset, k, reading)[0]
            found = Labelling(partition, spec.title + (f" at k = {k}" if subject.k_taken(k) else ""))
    if found.partition.trivial:
        raise UsageError(
            f"The labels from {found.origin} put all objects together or each alone, and no measure "
            "scores that. Give others, with --labels FILE or with --algo and -k."
        )
    return found

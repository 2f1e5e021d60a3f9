"""Settles what the subject gets: its k, its kind of input, and the user's data, sampled where it must be."""

from dataclasses import replace

import numpy as np

from clusteraudit.audit.frames import NEEDS_DATA, as_frame, frames_for, whole_table
from clusteraudit.audit.request import MOST_CLUSTERS, Request
from clusteraudit.core import sparse
from clusteraudit.core.arrays import Ints
from clusteraudit.core.chance import stream
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Graph, Input
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.data.convert import convert
from clusteraudit.data.dataset import Dataset
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.sampling import sample_rows
from clusteraudit.engine.tuning import SAMPLES
from clusteraudit.settings import ReadOptions
from clusteraudit.subjects.subject import Subject

MATRIX_ROWS = 3000
"""The most objects in an audited matrix: each trial rewrites all of its pairs."""
_GRAPH_ROWS = 400
"""The same for a built-in that is quick on sparse graphs alone: changes of a matrix fill in its zeros."""
_MEASURED_ROWS = 600
"""The same for a quality measure. Most read all pairs, and some sort them."""
_COSTLY_ROWS = 150
"""The same for a built-in that has no limit, but is slow on large inputs."""


def _as_graph(dataset: Dataset, reading: ReadOptions) -> Dataset:
    if dataset.kind == "similarity" and not sparse.issparse(dataset.values):
        dataset = replace(dataset, values=sparse.csr_array(dataset.values)).noting(
            "The graph has an edge for each similarity that is not 0."
        )
    graph = convert(dataset, "similarity", reading, neighbour_graph=True)
    if dataset.kind == "similarity" and dataset.values.diagonal().any():
        return graph.noting("The diagonal was left out: the graph has no loops.")
    return graph


def converted(dataset: Dataset, subject: Subject, kind: type[Input], reading: ReadOptions) -> Dataset:
    if kind.sparse:
        return _as_graph(dataset, reading)
    if issubclass(kind, Frame):
        return whole_table(dataset)
    traits = subject.traits
    return convert(
        dataset, kind.holds, reading, neighbour_graph=traits.neighbour_graph, nonnegative=traits.nonnegative
    )


def as_input(kind: type[Input], given: Dataset, ids: Ints | None = None) -> Input:
    """From data that has been `converted` for that kind."""
    if issubclass(kind, Frame):
        return as_frame(kind, given, ids)
    return kind.of(given.values, ids) if issubclass(kind, Graph) else kind.of(given.dense(), ids)


def kind_for(subject: Subject, dataset: Dataset) -> type[Input]:
    """A built-in that takes both gets a large sparse graph as it is, and a small one as a matrix."""
    kind, is_large_graph = (
        subject.kind_taken(dataset.kind),
        sparse.issparse(dataset.values) and dataset.n > _GRAPH_ROWS,
    )
    return Graph if is_large_graph and Graph.kind in subject.traits.kinds and not subject.spec.takes else kind


def check_k_range(k: int | None) -> None:
    if k is not None and not 2 <= k <= MOST_CLUSTERS:
        raise UsageError(f"An audit needs k from 2 to {MOST_CLUSTERS}, not {k}. Choose another -k.")


def check_k(k: int | None, dataset: Dataset) -> None:
    if k is not None and k > dataset.n:
        raise UsageError(f"k = {k} is more than the {dataset.n} objects in the data. Choose a smaller -k.")


def _row_limit(dataset: Dataset, subject: Subject, kind: type[Input], k: int | None) -> int:
    largest, quick = subject.largest(k), subject.traits.quick_up_to
    if subject.spec.is_measure:
        return largest or (dataset.n if kind.sparse else _MEASURED_ROWS)
    if largest is not None and dataset.n > largest:
        return min(largest, max(quick or MATRIX_ROWS, (k or 0) + 3))
    if kind.sparse:
        is_matrix = dataset.kind == "similarity" and not sparse.issparse(dataset.values)
        return MATRIX_ROWS if is_matrix and np.count_nonzero(dataset.dense()) > MATRIX_ROWS**2 else dataset.n
    if subject.traits.neighbour_graph and kind.holds == "similarity":
        return min(largest or _GRAPH_ROWS, _GRAPH_ROWS)
    if largest is None and quick:
        return max(_COSTLY_ROWS, quick)
    return dataset.n if kind.holds == dataset.kind == "points" else MATRIX_ROWS


def inputs_from(
    dataset: Dataset, subject: Subject, kind: type[Input], k: int | None, reading: ReadOptions, seed: int
) -> tuple[tuple[Input, ...], tuple[str, ...]]:
    """The data whole or as several samples, and a note on each thing that was done to it."""
    limit, rng = _row_limit(dataset, subject, kind, k), stream(seed, "samples")
    if dataset.n <= limit:
        whole = converted(dataset, subject, kind, reading)
        return (as_input(kind, whole, np.arange(whole.n)),), whole.notes
    count = SAMPLES if limit < 1000 else 1
    inputs = []
    for _ in range(count):
        rows = sample_rows(dataset.values, dataset.kind, limit, rng)
        sample = converted(dataset.take(rows), subject, kind, reading)
        inputs.append(as_input(kind, sample, rows))
    why = "too many for a matrix of all pairs" if limit == MATRIX_ROWS else "too many for this subject"
    what = f"{count} seeded samples" if count > 1 else "a seeded sample"
    return tuple(inputs), (
        *sample.notes,
        f"The audit used {what} of {limit:,} objects: {dataset.n:,} are {why}.",
    )


def settled_k(request: Request, subject: Subject) -> int | None:
    k = subject.k_taken(request.k)
    check_k_range(k)
    largest = subject.largest(k)
    if largest is not None and largest <= (k or 2):
        raise UsageError(f"{subject.spec.name} takes at most {largest} objects, too few to audit at this -k.")
    return k


def planned(request: Request, subject: Subject) -> tuple[Plan, tuple[str, ...]]:
    """With a note on each thing that was assumed."""
    dataset, k, notes = request.dataset, settled_k(request, subject), subject.notes(request.k)
    kind = kind_for(subject, dataset) if dataset else subject.kind_taken(request.reading.kind)
    if dataset and not subject.traits.kinds and not subject.spec.takes:
        notes.append(
            f"The subject was given {kind.kind} input, as the data is that. If it wants another, say --takes."
        )
    if issubclass(kind, Frame):
        if not dataset:
            raise UsageError(f"{subject.spec.name} {NEEDS_DATA}")
        check_k(k if "data" in request.scopes else None, dataset)
        kind, about_columns = frames_for(subject, k, dataset, stream(request.seed, "columns"))
        notes += about_columns
    plan = Plan(
        kind,
        k,
        request.seed,
        trials=request.trials,
        crashes_known=request.crashes_known,
        deadline=request.deadline,
    )
    if not dataset or "data" not in request.scopes:
        return plan, tuple(notes)
    check_k(k, dataset)
    data, data_notes = inputs_from(dataset, subject, kind, k, request.reading, request.seed)
    return replace(plan, data=data, names=dataset.titles), (*data_notes, *notes)

"""Read a file, standard input or data in memory into a Dataset.

The readers are imported late, so that an audit without data does not wait for them.
"""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.errors import UsageError
from clusteraudit.core.wording import count
from clusteraudit.data import limits
from clusteraudit.data.dataset import Dataset
from clusteraudit.data.edges import largest_component
from clusteraudit.settings import ReadOptions

EDGE_SUFFIXES = {".edges", ".edgelist", ".konect"}
BY_FORMAT = ("array", "header", "row_names", "decimal", "encoding", "columns", "exclude")
"""The options that only some formats have a use for."""


def load(source: object, options: ReadOptions = ReadOptions()) -> Dataset:  # noqa: B008
    """`source` is a path, "-" for standard input, an array, nested lists, a sparse matrix or a data frame."""
    if isinstance(source, Dataset):
        return source
    try:
        "".encode(options.encoding or "utf-8")
    except (LookupError, ValueError):
        raise UsageError(
            f"Unknown encoding {options.encoding!r}. Use a name such as cp1250 or gbk."
        ) from None
    path = os.fsdecode(source) if isinstance(source, str | os.PathLike) else None
    name = "standard input" if path == "-" else path
    try:
        # Infinities and gaps are looked for where they matter.
        with np.errstate(all="ignore"):
            dataset = _from_memory(source, options) if path is None else _from_file(path, options)
            return replace(_prepared(dataset, options), source=name)
    except MemoryError:
        cause = "It is too large for the memory that is free. Use a sample of it."
    except UnicodeError as error:
        cause = f"{error}. Check --encoding."
    except OSError as error:
        cause = f"{error.strerror or error}. Check the file and the disk."
    except UsageError as error:
        cause = str(error)
    raise UsageError(f"Cannot read {name or 'the data'}: {cause}")


def _from_file(path: str, options: ReadOptions) -> Dataset:
    from clusteraudit.data.formats import format_of
    from clusteraudit.data.source import opened

    with opened(path, options.encoding) as source:
        if EDGE_SUFFIXES.intersection(source.suffixes) and options.kind != "points":
            options = replace(options, edges=True)
        reader = format_of(source)
        for option in BY_FORMAT:
            if getattr(options, option) not in (None, ()) and option not in reader.OPTIONS:
                spelled = option.replace("_", "-")
                raise UsageError(f"--{spelled} would have no effect on this kind of file. Leave it out.")
        dataset = reader.read(source, options)
    if source.detected_encoding == "Windows-1252":
        dataset = dataset.noting("The text was read as Windows-1252 (see --encoding).")
    return dataset


def _from_memory(source: Any, options: ReadOptions) -> Dataset:
    from clusteraudit.data.interpret import from_array, from_frame

    if sparse.issparse(source):
        return from_array(source, options)
    if hasattr(source, "to_frame"):
        source = source.to_frame()
    if hasattr(source, "columns") and hasattr(source, "index"):
        return from_frame(source, options)
    limits.check_shape(getattr(source, "shape", ()))
    if np.ma.isMaskedArray(source):
        source = np.ma.filled(source.astype(np.float64), np.nan)
    try:
        array = np.array(source)
    except ValueError:
        raise UsageError("Its rows differ in length. Give each object the same number of values.") from None
    if array.ndim == 0:
        raise UsageError(f"A {type(source).__name__} is no table. Give a path, an array or a data frame.")
    return from_array(array, options)


def _prepared(dataset: Dataset, options: ReadOptions) -> Dataset:
    if options.standardize and dataset.kind != "points":
        raise UsageError(
            f"--standardize is for features, not a {dataset.kind} matrix. Drop it, or pass --kind points."
        )
    if options.largest_component and dataset.kind != "similarity":
        raise UsageError(
            f"--largest-component is for graphs, and this was read as --kind {dataset.kind}. "
            "Leave it out, or pass --edges for a list of edges."
        )
    if options.largest_component or sparse.issparse(dataset.values):
        dataset = largest_component(dataset, keep=options.largest_component)
    if dataset.n < 2:
        raise UsageError(
            f"It holds {count(dataset.n, 'object')}, and clustering needs 2. Give each its own row."
        )
    limits.check_count(dataset.n, limits.MAX_OBJECTS, "objects")
    largest = max(-dataset.values.min(), dataset.values.max())
    if not largest <= limits.MAX_MAGNITUDE:
        raise UsageError(f"A value of size {largest:.3g} is too large to square. Keep values within 1e100.")
    if 0 < largest < limits.MIN_MAGNITUDE:
        raise UsageError(
            f"Its values, at most {largest:.3g}, are too small to square. Scale them above 1e-100."
        )
    return _standardized(dataset) if options.standardize else dataset


def _standardized(dataset: Dataset) -> Dataset:
    points = dataset.dense()
    centred = points - points.mean(axis=0)
    deviations = centred.std(axis=0)
    constant = (np.ptp(points, axis=0) == 0) | (deviations == 0)
    centred[:, constant], deviations[constant] = 0, 1
    centred /= deviations
    aside = f"; {count(int(constant.sum()), 'constant one')} became 0" if constant.any() else ""
    return replace(dataset, values=centred).noting(f"Features were z-scored{aside}.")

"""Read any source of data into a Dataset."""

import os

import numpy as np

from clusteraudit.data.dataset import Dataset
from clusteraudit.data.options import ReadOptions
from clusteraudit.errors import UsageError


def load(source: object, options: ReadOptions = ReadOptions()) -> Dataset:  # noqa: B008
    if isinstance(source, Dataset):
        return source
    path, names = os.fspath(source) if isinstance(source, str | os.PathLike) else None, None
    try:
        if path is None or path.endswith(".npy"):
            values = np.asarray(np.load(path) if path else source, dtype=np.float64)
        else:
            values = np.genfromtxt(path, delimiter=",")
            values = values[~np.isnan(values).all(axis=1)][:, ~np.isnan(values).all(axis=0)]
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path}: {error}") from None
    symmetric = values.shape == values.T.shape and np.array_equal(values, values.T)
    kind = options.kind or ("points" if not symmetric else "similarity" if values[0, 0] else "distance")
    return Dataset(values, kind, names, path)

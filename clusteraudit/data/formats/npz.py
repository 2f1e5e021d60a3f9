"""NumPy's .npz, and the sparse matrices that SciPy saves in one."""

import math
from typing import Any

from numpy.typing import NDArray

from clusteraudit.data import limits
from clusteraudit.data.dataset import Dataset
from clusteraudit.data.formats import npy
from clusteraudit.data.formats.choosing import choose_array, choose_names
from clusteraudit.data.interpret import from_array, from_sparse, texts_of
from clusteraudit.data.options import ReadOptions
from clusteraudit.data.source import Source, library_errors


def matches(source: Source) -> bool:
    return any(name.endswith(".npy") for name in source.members)


def read(source: Source, options: ReadOptions) -> Dataset:
    import zipfile

    members = {name.removesuffix(".npy"): name for name in source.members if name.endswith(".npy")}
    with library_errors(".npz file"):
        archive = zipfile.ZipFile(source.rewound())
        headers = {name: npy.read_header(archive.open(member)) for name, member in members.items()}

    def array(name: str) -> NDArray[Any]:
        with library_errors(".npz file"), archive.open(members[name]) as file:
            return npy.read_array(file, source.members[members[name]])

    if {"format", "shape", "data"} <= headers.keys():
        for shape, _ in headers.values():
            limits.check_count(math.prod(shape), limits.MAX_EDGES, "stored values")
        return from_sparse(_sparse(source), options)
    texts = {name: shape for name, (shape, dtype) in headers.items() if dtype.kind in "US"}
    numeric = {name: shape for name, (shape, _) in headers.items() if name not in texts}
    chosen, notes = choose_array(numeric, [*headers], options.array)
    values = array(chosen)
    n = len(values) if values.ndim else 0
    names, more = choose_names(texts, n, lambda name: texts_of(array(name).ravel()))
    return from_array(values, options, names).noting(*notes, *more)


def _sparse(source: Source) -> Any:
    from scipy.sparse import load_npz

    with library_errors("sparse .npz file"):
        matrix = load_npz(source.rewound())
        # SciPy trusts the indices, and would read past the end of an array.
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    return matrix

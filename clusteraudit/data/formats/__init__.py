"""One reader per format. A file's content tells its format; its extension does not."""

from typing import Protocol

from clusteraudit.data.dataset import Dataset
from clusteraudit.data.formats import arff, delimited, matlab, matrix_market, npy, npz, phylip, refused, xlsx
from clusteraudit.data.options import ReadOptions
from clusteraudit.data.source import Source


class Format(Protocol):
    def matches(self, source: Source) -> bool: ...

    def read(self, source: Source, options: ReadOptions) -> Dataset: ...


CONTAINERS: tuple[Format, ...] = (npz, matlab, xlsx)
"""The formats that hold several arrays, for --array to choose from."""
FORMATS: tuple[Format, ...] = (npy, *CONTAINERS, refused, matrix_market, arff, phylip, delimited)
"""The first that matches reads the file. Those after `refused` are text."""

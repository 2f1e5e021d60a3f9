"""The user's data once read, with everything that was assumed on the way."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, final

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.kinds import Kind

Role = Literal["feature", "id", "class", "time", "category", "text", "empty"]


@dataclass(frozen=True, eq=False)
class Column:
    """A column of the user's table that describes the objects, as a frame has it."""

    name: Hashable
    """Its place, from 0, if the table has no header."""
    role: Role
    feature: int | None = None
    """Where a feature stands in the points."""
    cells: Any = None
    """For the other roles, an array of NumPy's or of pandas'."""
    dtype: Any = "float64"
    """pandas' type, or its name."""

    def take(self, rows: Ints) -> "Column":
        return self if self.cells is None else replace(self, cells=self.cells[rows])


@final
@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite float64 values: a row per point, or an exactly symmetric matrix. Only graphs are sparse."""

    values: "Floats | sparse.csr_array[np.float64]"
    kind: Kind
    names: tuple[str, ...] | None = None
    source: str | None = None
    """The file as the user named it."""
    notes: tuple[str, ...] = ()
    """A sentence for each assumption, conversion, and row or column left out."""
    rows: Ints | None = None
    """Where each object stood, from 0, if some were left out for their gaps."""
    columns: tuple[Column, ...] = ()
    """In the file's order, all but those in --exclude. Empty for matrices and for plain arrays."""
    point_notes: tuple[str, ...] = ()
    """Those of the notes that are not true of a frame, which keeps all the columns."""

    @property
    def titles(self) -> tuple[str, ...] | None:
        """What reports call the objects, unless their places say it."""
        if self.names or self.rows is None:
            return self.names
        return tuple(f"row {row + 1}" for row in self.rows.tolist())

    @property
    def n(self) -> int:
        return int(self.values.shape[0])

    @property
    def features(self) -> int | None:
        return int(self.values.shape[1]) if self.kind == "points" else None

    def dense(self) -> Floats:
        return self.values if isinstance(self.values, np.ndarray) else self.values.toarray()

    def take(self, rows: Ints) -> "Dataset":
        """Those objects alone, in that order."""
        values = self.values[rows] if self.kind == "points" else self.values[rows][:, rows]
        names = self.names and tuple(self.names[row] for row in rows)
        columns = tuple(column.take(rows) for column in self.columns)
        kept = None if self.rows is None else self.rows[rows]
        return replace(self, values=values, names=names, rows=kept, columns=columns)

    def noting(self, *notes: str) -> "Dataset":
        return replace(self, notes=(*self.notes, *notes))

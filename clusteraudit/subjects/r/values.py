"""Python's values in the format that R's `unserialize` reads ("R Internals", Serialization Formats)."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs.columns import Cell, FrameColumn
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.core.pairwise import squareform

_SYMBOL, _PAIR, _CHARS, _LOGICAL, _INTEGER, _DOUBLE, _STRINGS, _LIST, _NULL = 1, 2, 9, 10, 13, 14, 16, 19, 254
_HAS_CLASS, _HAS_ATTRIBUTES, _HAS_TAG, _UTF8 = 1 << 8, 1 << 9, 1 << 10, 1 << 15
_NA = -(2**31)
_FORMAT, _R_VERSION = 2, 0x020300


class Encoded(bytes):
    """One R value."""


def _ints(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}i", *numbers)


def _chars(text: str | None) -> bytes:
    if text is None:
        return _ints(_CHARS, -1)
    content = text.encode(errors="surrogateescape")
    return _ints(_CHARS | _UTF8, len(content)) + content


def _vector(code: int, length: int, content: bytes, attributes: Mapping[str, object] | None) -> Encoded:
    if not attributes:
        return Encoded(_ints(code, length) + content)
    code |= _HAS_ATTRIBUTES | (_HAS_CLASS if "class" in attributes else 0)
    pairs = (
        _ints(_PAIR | _HAS_TAG, _SYMBOL) + _chars(name) + encoded(value) for name, value in attributes.items()
    )
    return Encoded(b"".join([_ints(code, length), content, *pairs, _ints(_NULL)]))


def _doubles(values: Any, attributes: Mapping[str, object] | None = None) -> Encoded:
    array = np.asarray(values, ">f8")
    return _vector(_DOUBLE, array.size, array.tobytes("F"), attributes)


def integers(values: Any, attributes: Mapping[str, object] | None = None) -> Encoded:
    array = np.asarray(values, ">i4")
    return _vector(_INTEGER, array.size, array.tobytes(), attributes)


def _list(items: Sequence[object], attributes: Mapping[str, object] | None = None) -> Encoded:
    return _vector(_LIST, len(items), b"".join(map(encoded, items)), attributes)


def _atomic(items: Sequence[Any]) -> Encoded | None:
    """A vector, if the items are of one type. None among them is NA."""
    given = [item for item in items if item is not None]
    if all(isinstance(item, bool) for item in given):
        return _vector(_LOGICAL, len(items), _ints(*(_NA if each is None else each for each in items)), None)
    if all(isinstance(item, int | float) for item in given):
        return _doubles([np.nan if each is None else each for each in items])
    if all(isinstance(item, str) for item in given):
        return _vector(_STRINGS, len(items), b"".join(map(_chars, items)), None)
    return None


def matrix(array: Floats) -> Encoded:
    return _doubles(array, {"dim": integers(array.shape)})


def dist(square: Floats) -> Encoded:
    """R keeps the lower triangle by columns, which is SciPy's upper one by rows."""
    attributes = {"Size": integers(len(square)), "Diag": False, "Upper": False, "class": "dist"}
    return _doubles(squareform(square), attributes)


def _column(column: FrameColumn, cells: list[Cell]) -> Encoded:
    if column.dtype != "category":
        return _atomic(cells) or encoded([None if cell is None else str(cell) for cell in cells])
    places: dict[Cell, int] = {level: at for at, level in enumerate(column.categories, 1)}
    classes = ["ordered", "factor"] if column.ordered else "factor"
    attributes = {"levels": list(map(str, column.categories)), "class": classes}
    return integers([places.get(cell, _NA) for cell in cells], attributes)


def data_frame(x: Frame) -> Encoded:
    numbers, cells = iter(x.values.T), iter(x.cells.T.tolist())
    columns = [_doubles(next(numbers)) if each.changes else _column(each, next(cells)) for each in x.layout]
    names = [str(each.name) for each in x.layout]
    return _list(columns, {"names": names, "class": "data.frame", "row.names": integers([_NA, -x.n])})


def encoded(value: object) -> Encoded:
    """Numbers are doubles, as they are when typed in R."""
    if isinstance(value, Encoded):
        return value
    if value is None:
        return Encoded(_ints(_NULL))
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return matrix(value)
    if isinstance(value, np.ndarray | np.generic):
        return encoded(value.tolist())
    if isinstance(value, Mapping):
        return _list(list(value.values()), {"names": list(map(str, value))} if value else None)
    if isinstance(value, list | tuple):
        return _atomic(value) or _list(value)
    if scalar := _atomic([value]):
        return scalar
    raise UsageError(f"R cannot be given a {type(value).__name__}. Use numbers, text, lists or mappings.")


def serialized(value: object) -> bytes:
    return b"X\n" + _ints(_FORMAT, _R_VERSION, _R_VERSION) + encoded(value)

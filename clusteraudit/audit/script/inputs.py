"""Inputs as source text: exactly what the subject got."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clusteraudit.audit.script.source import Code, Source
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Graph, Input
from clusteraudit.core.inputs.columns import TEXT
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.core.manners import EDGE_ORDERS, FORMS, NARROW_FORMS, family_of

_SPARSE = {"graph": "csr_array", "csr-matrix": "csr_matrix"}
_GRAPHS = {**dict.fromkeys(_SPARSE, "sparse_graph"), "networkx": "networkx_graph", "igraph": "igraph_graph"}
_FORMS = {
    "fortran": ['{x} = {x}.copy(order="F")'],
    "strided": [
        "larger = np.full((2 * len({x}), 2 * {x}.shape[1]), -7.0)",
        "larger[::2, ::2] = {x}",
        "{x} = larger[::2, ::2]",
    ],
    "read-only": ["{x}.flags.writeable = False"],
    "int64": ['{x} = {x}.astype("int64")'],
    "float32": ['{x} = {x}.astype("float32")'],
}


def _graph(source: Source, x: Graph, form: str | None) -> Code:
    if form in EDGE_ORDERS and x.kind in _SPARSE:
        given = x.in_form(form)
        parts = given.data, given.indices, given.indptr
        return source.call(source.imported("scipy.sparse", _SPARSE[x.kind]), parts, shape=given.shape)
    columns: list[Any] = [x.first, x.second, x.values.astype(form) if form == "int64" else x.values]
    if form in EDGE_ORDERS:
        order = x.edge_order(form, len(x.values))
        columns = [x.second[order], x.first[order], x.values[order]]
    edges = np.rec.fromarrays(columns)
    listed = (
        Code(f"{source.stored(edges)}.tolist()") if source.is_too_large(3 * len(edges)) else edges.tolist()
    )
    graph = source.call(source.helper(_GRAPHS[x.kind]), x.n, listed)
    if x.kind == "csr-matrix":
        graph = source.call(source.imported("scipy.sparse", "csr_matrix"), graph)
    return Code(f'{graph}.astype("{form}")') if form in NARROW_FORMS and x.kind in _SPARSE else graph


def _frame(source: Source, x: Frame) -> Code:
    pd, given, cells = source.module("pd"), x.argument(), iter(x.cells.T.tolist())
    columns = {}
    for place, column in enumerate(x.layout):
        if column.changes:
            series = given.iloc[:, place]
            numbers = series.to_numpy(getattr(series.dtype, "numpy_dtype", None))
            is_plain = series.dtype == numbers.dtype
            code = (
                source.array(numbers) if is_plain else source.call(f"{pd}.array", numbers, str(series.dtype))
            )
        elif column.dtype == "category":
            code = source.call(
                f"{pd}.Categorical", next(cells), list(column.categories), ordered=column.ordered
            )
        else:
            values = [np.nan if cell is None else cell for cell in next(cells)]
            code = source.call(
                f"{pd}.Series", values, **({} if column.dtype == TEXT else {"dtype": "object"})
            )
            code = code if column.dtype == TEXT else source.call(f"{code}.astype", column.dtype)
        columns[column.name] = code
    return source.call(f"{pd}.DataFrame", columns)


def _ways_to(source: Source, old: Floats, new: Floats, rows: Ints | None) -> Iterator[tuple[Floats, str]]:
    """Plain changes of the array x that may give the new one, each with its source."""
    if rows is not None:
        yield old[rows], "x[rows]"
        if len(old) == old.shape[1]:
            yield old[np.ix_(rows, rows)], "x[np.ix_(rows, rows)]"
    if old.shape != new.shape:
        return
    yield old, "x.copy()"
    largest = np.abs(old).argmax()
    with np.errstate(all="ignore"):
        factor, shift = new.flat[largest] / old.flat[largest], new.flat[largest] - old.flat[largest]
    for digits in (3, 17):
        short_factor, short_shift = (float(f"{each:.{digits}g}") for each in (factor, shift))
        yield old * short_factor, f"x * {source.value(short_factor)}"
        yield old + short_shift, f"x {'-' if shift < 0 else '+'} {source.value(abs(short_shift))}"
    places = {column.tobytes(): place for place, column in enumerate(old.T)}
    columns = [places.get(column.tobytes(), 0) for column in new.T]
    yield old[:, columns], f"x.take({source.value(columns)}, axis=1)"


def _array(source: Source, x: Input, first: Input | None, rows: Ints | None) -> str:
    array = x.array()
    if first and first.kind == x.kind:
        for result, code in _ways_to(source, first.array(), array, rows):
            if np.array_equal(result, array):
                return code
    return source.array(array)


def assignment(
    source: Source, name: str, x: Input, first: Input | None = None, rows: Ints | None = None
) -> list[str]:
    """Statements that give the input that name, from x (which is `first`) where a plain change does."""
    form = x.manner if x.manner and family_of(x.manner) == FORMS else None
    is_same = first and first.kind == x.kind and first.equals(x) and first.keeps_the_rest(x, None)
    if is_same and not form and (x.sparse or isinstance(x, Frame)):
        return [f"{name} = x.copy()"]
    if isinstance(x, Graph) and x.kind in _GRAPHS:
        return [f"{name} = {_graph(source, x, form)}"]
    if isinstance(x, Frame):
        return [f"{name} = {_frame(source, x)}"]
    if type(x).argument is not Input.argument or (form and form not in _FORMS):
        raise UsageError(f"only clusteraudit can make {form or x.kind} input")
    source.module("np")
    code, steps = _array(source, x, first, rows), _FORMS[form] if form else []
    if code == "x.copy()" and len(steps) == 1 and steps[0].startswith("{x} = {x}"):
        return [steps[0].replace("{x}", name, 1).format(x="x")]
    return [f"{name} = {code}", *(step.format(x=name) for step in steps)]

"""Turns what a subject returned into labels, a tree or a score, or says why it is none of these."""

import math
import reprlib
from collections.abc import Iterator, Mapping, Set, ValuesView
from typing import Any, Literal

import numpy as np

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.partition import NOISE

Shape = Literal["integers", "labels", "groups", "labels by object", "groups by label", "tree"]
_HOLDERS = ("membership", "labels_", "labels")
"""The attributes in which libraries' results keep the answer: igraph's, scikit-learn's and kmedoids'."""


class Nonsense(Exception):
    pass


def as_score(returned: Any) -> float:
    try:
        array = np.asarray(returned)
        score = float(array.item()) if array.dtype.kind in "fiubO" else math.nan
    except (TypeError, ValueError):
        score = math.nan
    if math.isnan(score):
        raise Nonsense(f"it returned {reprlib.repr(returned)} in place of a number")
    return score


def as_merges(returned: object, n: int) -> Floats | None:
    """SciPy's linkage matrix, if it has the shape of one."""
    if not isinstance(returned, np.ndarray) or returned.shape != (n - 1, 4):
        return None
    joined = returned[:, :2]
    each_once = np.array_equal(np.sort(joined, axis=None), np.arange(2 * n - 2))
    if not each_once or (joined.max(axis=1) >= n + np.arange(n - 1)).any():
        raise Nonsense("it returned a linkage matrix whose merges make no tree")
    return returned.astype(float)


def _is_group(item: object) -> bool:
    return isinstance(item, Set | list | tuple | range) or (isinstance(item, np.ndarray) and item.ndim == 1)


def _is_groups(returned: Any, n: int) -> bool:
    """A list of n lists of one is a column of labels. As groups, it would say the same or be wrong."""
    if not isinstance(returned, list | tuple) or not returned or not all(map(_is_group, returned)):
        return False
    return len(returned) != n or any(len(group) != 1 or isinstance(group, Set) for group in returned)


def _from_groups(groups: Any, n: int) -> Ints:
    labels = np.full(n, NOISE)
    for label, group in enumerate(groups):
        for member in group:
            if not isinstance(member, int | np.integer) or not 0 <= member < n:
                raise Nonsense(
                    f"it returned groups with {reprlib.repr(member)}, which is no object from 0 to {n - 1}"
                )
            if labels[member] != NOISE:
                raise Nonsense(f"it returned groups that overlap: object {member}, counted from 0, is in two")
            labels[member] = label
    if len(missing := np.flatnonzero(labels == NOISE)):
        raise Nonsense(f"it returned groups that leave out object {missing[0]}, counted from 0")
    return labels


def _from_mapping(mapping: Mapping[Any, Any], n: int) -> Ints:
    if mapping and all(map(_is_group, mapping.values())):
        return _from_groups(mapping.values(), n)
    if (missing := next((row for row in range(n) if row not in mapping), None)) is not None:
        raise Nonsense(f"it returned a mapping that leaves out object {missing}, counted from 0")
    return as_labels([mapping[row] for row in range(n)], n)


def _held(returned: Any) -> tuple[str, Any]:
    """What leads to the answer inside a library's result, as source text, and the answer."""
    if isinstance(returned, np.ndarray):
        return "", returned
    if isinstance(returned, tuple) and [getattr(each, "ndim", None) for each in returned[:2]] == [2, 1]:
        return "[1]", returned[1]  # centres and then labels, as from SciPy's kmeans2
    name = next((name for name in _HOLDERS if hasattr(returned, name)), None)
    return (f".{name}", getattr(returned, name)) if name else ("", returned)


def _listed(answer: Any) -> Any:
    return list(answer) if isinstance(answer, Iterator | Set | ValuesView) else answer


def shape_of(returned: object, n: int) -> tuple[str, Shape | None]:
    """What leads to the answer, and how that is laid out, be it right or wrong."""
    holder, held = _held(returned)
    answer = _listed(held)
    if isinstance(answer, Mapping):
        return holder, "groups by label" if all(map(_is_group, answer.values())) else "labels by object"
    if isinstance(answer, np.ndarray) and answer.shape == (n - 1, 4):
        return holder, "tree"
    if _is_groups(answer, n):
        return holder, "groups"
    if isinstance(held, np.ndarray | list) and all(isinstance(each, int | np.integer) for each in held):
        return holder, "integers"
    return holder, "labels" if np.iterable(answer) else None


def as_labels(returned: object, n: int) -> Ints:
    """From a label per object, a list of groups, a mapping, or something that holds one of these.

    Labels may be integers, whole floats, booleans or strings, in any sequence or a single column.
    """
    if type(returned) is np.ndarray and returned.shape == (n,) and returned.dtype.kind == "i":
        return returned.astype(np.intp)  # as nearly always
    returned = _listed(_held(returned)[1])
    if isinstance(returned, Mapping):
        return _from_mapping(returned, n)
    if _is_groups(returned, n):
        return _from_groups(returned, n)
    try:
        array = np.asarray(returned)
    except ValueError:  # ragged
        array = np.empty(())
    if array.ndim == 0:
        raise Nonsense(f"it returned {reprlib.repr(returned)} in place of a label per object")
    if array.shape not in ((n,), (n, 1)):
        got = f"{len(array)} labels" if array.ndim == 1 else f"an array of shape {array.shape}"
        raise Nonsense(f"it returned {got} for {n} objects")
    if np.ma.isMaskedArray(returned) and np.ma.is_masked(returned):
        raise Nonsense("it returned masked labels")
    if array.dtype.kind in "iub":
        return array.ravel().astype(np.intp)
    numbers: dict[object, int] = {NOISE: NOISE, str(NOISE): NOISE}
    labels = array.ravel().tolist()
    for label in labels:
        whole = isinstance(label, float | np.floating) and label.is_integer()
        if not whole and not isinstance(label, int | str | bytes | np.integer):
            raise Nonsense(f"it returned {reprlib.repr(label)} as a label")
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels])

"""Reads from an R function's formals how to call it, and turns its answers into Python's."""

from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.errors import UsageError, unknown
from clusteraudit.core.inputs import Input
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.core.kinds import KINDS
from clusteraudit.subjects.calling import Calling
from clusteraudit.subjects.function import K_NAMES, SEED_NAMES, first_of, foreign_metric
from clusteraudit.subjects.labels import Nonsense, Shape
from clusteraudit.subjects.r import values
from clusteraudit.subjects.r.process import RError, RProcess
from clusteraudit.subjects.spec import SubjectSpec, check_params
from clusteraudit.subjects.subject import Traits

_KINDS = (*KINDS, "frame")
_K_NAMES = (*K_NAMES, "centers", "G")
_DISTANCE_NAMES = ("d", "dist", "diss", "distances")
_DEFAULTS: dict[str, Callable[[str], object]] = {
    "needed": lambda _: ...,
    "number": float,
    "text": str,
    "other": lambda _: None,
}
_SHAPES: dict[str, Shape] = {"tree": "tree", "labels": "labels", "groups": "groups"}
_COUNTING = {"R_ENABLE_JIT": "0", "R_NSIZE": "2M", "R_VSIZE": "128M"}
"""Compiled loops make no objects to count, and a collection of garbage would lose the count."""
_OBJECTS_PER_LINE = 2
"""R makes about so many objects in the work that is a line of Python's."""
_ABOUT_ZERO = (
    "A label 0 from R is a cluster like any other, unless it comes from a package such as dbscan. "
    "If yours means noise, return list(cluster = labels)."
)


def _linkage(numbers: Floats) -> Floats:
    """From hclust's `merge` and `height`: there -i is object i, and j is the jth merge, both from 1."""
    tree = numbers.reshape(3, -1).T
    n, sizes = len(tree) + 1, [1] * (len(tree) + 1)
    joined = np.where(tree[:, :2] < 0, -tree[:, :2] - 1, tree[:, :2] + n - 1)
    for one, other in joined.astype(int).tolist():
        if not 0 <= min(one, other) <= max(one, other) < len(sizes):
            raise Nonsense("it returned a tree whose merges make no tree")
        sizes.append(sizes[one] + sizes[other])
    return np.column_stack([joined, tree[:, 2], sizes[n:]])


class RFunction:
    def __init__(self, spec: SubjectSpec, scratch: Path) -> None:
        if spec.is_measure:
            raise UsageError("A measure cannot be an R function. Write it as a Python function f(x, labels).")
        if spec.takes not in (None, *_KINDS):
            raise UsageError(f"An R function cannot take {spec.takes}. Choose from: {', '.join(_KINDS)}.")
        self._spec, self._scratch = spec, scratch
        self._r = RProcess(scratch)
        self._formals = self._load(self._r)

    def _load(self, r: RProcess) -> dict[str, Any]:
        """Each formal with its default: a constant, `...` for none at all, or None for any other."""
        place, _, name = self._spec.name.rpartition(":")
        place, is_package = place.rstrip(":"), place.endswith(":")
        if not is_package and not Path(place).is_file():
            raise UsageError(f"There is no file {place} in {Path.cwd()}. Check the path in --algo.")
        try:
            reply = r.ask("load", place=place, name=name, is_package=is_package)
        except RError as error:
            cause = " ".join(str(error).split())
            raise UsageError(f"Cannot load {self._spec.name}: {cause}. Fix that, and try again.") from None
        if reply.sort == "unknown":
            raise unknown(f"function in {place}", name, reply.texts)
        names, sorts, texts = (reply.texts[start::3] for start in range(3))
        if not names:
            raise UsageError(f"{self._spec.name} has no parameter for the input. Name a function f(x, k).")
        return {name: _DEFAULTS[sort](text) for name, sort, text in zip(names, sorts, texts, strict=True)}

    def _kinds(self) -> tuple[str, ...]:
        """By R's own habits: `hclust(d)` wants a dist, and `pam(x, diss)` tells one from a matrix."""
        if self._spec.takes:
            return (self._spec.takes,)
        if next(iter(self._formals)) in _DISTANCE_NAMES:
            return ("distance",)
        return ("distance", "points") if "diss" in self._formals else ()

    def set_params(self, params: Mapping[str, Any]) -> Traits:
        name = self._spec.name
        rest = {key: default for key, default in list(self._formals.items())[1:] if key != "..."}
        if "..." not in self._formals:
            check_params(params, rest, name)
        needed = [key for key, default in rest.items() if default is ... and key not in params]
        k_name, notes = first_of(_K_NAMES, rest), []
        if k_name is None and needed and "::" not in name:
            k_name = needed[0]
            notes.append(
                f"Its parameter {k_name!r} was given k. If it is something else, set it with --param."
            )
        if missing := [key for key in needed if key != k_name]:
            raise UsageError(f"{name} needs a value for {missing[0]!r}. Give --param {missing[0]}=VALUE.")
        self._call = {"params": {key: params[key] for key in params if key != k_name}, "k_name": k_name}
        self._r.ask("prepare", **self._call)
        if not self._spec.takes and self._kinds() == ("distance",) and "::" not in name:
            notes.append("It was given a dist, as its first parameter's name suggests. If not, say --takes.")
        settings = {**rest, **params}
        own_k = settings[k_name] if k_name else None
        return Traits(
            "function",
            self._kinds(),
            has_k=None if k_name and own_k is None else k_name is not None,
            own_k=int(own_k) if isinstance(own_k, int | float) else None,
            k_param=k_name,
            metric=foreign_metric({"metric": settings["metric"]}) if "metric" in settings else None,
            seed_param=first_of(SEED_NAMES, rest),
            notes=tuple(notes),
            label_notes=(_ABOUT_ZERO,) if k_name is None and "::" not in name else (),
        )

    def reseed(self, seed: int) -> None:
        self._r.ask("reseed", seed=seed % 2**31)

    def _arguments(self, x: Input, k: int | None) -> dict[str, object]:
        if isinstance(x, Frame):
            given = values.data_frame(x)
        else:
            given = values.dist(x.array()) if x.kind == "distance" else values.matrix(x.array())
        return {"x": given, "n": x.n, "k": None if k is None else values.integers(k)}

    def call(self, x: Input, k: int | None) -> tuple[object, bool]:
        """Labels or a linkage matrix, and whether it wrote into its input, as compiled code can."""
        sort, texts, numbers = self._r.ask("call", **self._arguments(x, k))
        if sort == "nonsense":
            raise Nonsense(texts[0])
        return _linkage(numbers) if sort == "tree" else numbers, "wrote" in texts

    def calling(self, x: Input | None, k: int | None) -> Calling:
        versions = tuple(self._r.ask("versions").texts)
        if x is None:
            return Calling(versions=versions)
        shape, (holder, zero), _ = self._r.ask("shape", **self._arguments(x, k))
        return Calling(_SHAPES.get(shape), holder, zero_is_noise=zero == "TRUE", versions=versions)

    def steps(self, x: Input, k: int | None) -> int:
        """From the objects that a call makes, in a new process, so that no earlier call plays a part."""
        with closing(RProcess(self._scratch, _COUNTING)) as r:
            self._load(r)
            r.ask("prepare", **self._call)
            r.ask("reseed", seed=0)
            return int(r.ask("objects_made", **self._arguments(x, k)).numbers[0]) // _OBJECTS_PER_LINE

    def files(self) -> list[str]:
        return self._r.ask("files").texts

"""Laws of a user's own, written on plain arrays. The same search, judge and shrinker serve them."""

import os
import re
import runpy
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.chance import Rng
from clusteraudit.core.errors import UsageError, unknown
from clusteraudit.core.inputs import Distances, Graph, Input, Points
from clusteraudit.core.kinds import INPUTS
from clusteraudit.core.partition import Partition
from clusteraudit.laws import LAWS
from clusteraudit.laws.law import ChangeLaw, Law, RunLaw
from clusteraudit.laws.premises import same_edges
from clusteraudit.laws.trial import Map, Trial

_DRAWS = 256
"""A change has this many seeds, so that the premise of a saved witness can be checked by trying them all."""


def _call(law: str, function: Callable[..., Any], *arguments: object) -> Any:
    try:
        with np.errstate(all="ignore"):
            return function(*arguments)
    except Exception as error:
        raise UsageError(
            f"The law {law} raised {type(error).__name__}: {error}. Fix its function."
        ) from error


def _plain(x: Input) -> Any:
    """A graph is a `csr_array`, whichever library's object the subject takes."""
    return x.matrix() if isinstance(x, Graph) else x.array()


def _graph_from(returned: Any, x: Graph, law: str) -> Graph:
    try:
        new = sparse.csr_array(returned, dtype=float)
    except (TypeError, ValueError):
        new = sparse.csr_array((0, 0))
    if new.shape != (x.n, x.n) or abs(new - new.T).max() > 1e-9 * abs(new).max():
        raise UsageError(
            f"The change of the law {law} must return a symmetric matrix of the same size. Fix its function."
        )
    return x.of(new, x.ids) if np.isfinite(new.data).all() and (new.data >= 0).all() else x.again()


@dataclass(frozen=True)
class _Change(Map):
    law: str
    function: Callable[[Floats, Rng], ArrayLike]
    seed: int = 0
    told = False

    def __call__(self, x: Input) -> Input:
        """The input unchanged, which is no trial, where the change leaves what a subject may get."""
        returned = _call(self.law, self.function, _plain(x), np.random.default_rng(self.seed))
        if isinstance(x, Graph):
            return _graph_from(returned, x, self.law)
        new = np.array(returned, float)
        square = new.shape == (x.n, x.n) and np.allclose(new, new.T, 1e-9, 0, equal_nan=True)
        if not (new.ndim == 2 and len(new) == x.n if isinstance(x, Points) else square):
            wanted = "a row per point" if isinstance(x, Points) else "a symmetric matrix of the same size"
            raise UsageError(f"The change of the law {self.law} must return {wanted}. Fix its function.")
        changed = x.with_values(new) if x.fixed_features else x.of(new, x.ids)
        possible = np.isfinite(changed.array()).all() and (
            not isinstance(x, Distances) or changed.values.min() >= 0
        )
        return changed if possible else x.again()

    def candidates(self, trial: Trial) -> Iterator["_Change"]:
        if isinstance(trial.map, _Change) and trial.map.law == self.law:
            return iter([trial.map])
        return (replace(self, seed=seed) for seed in range(_DRAWS))


def _is_of_kind(kind: type[Input], takes: str | None) -> bool:
    return takes in (None, kind.kind) or (takes == Graph.kind and kind.sparse)


def _described(name: str, meaning: str, takes: str | None) -> dict[str, Any]:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise UsageError(f"A law cannot be called {name!r}. Use small letters, digits and hyphens.")
    if any(name in (law.name, *law.aliases) for law in LAWS):
        raise UsageError(f"There is a law called {name} already. Choose another name.")
    if takes not in (None, *INPUTS):
        raise unknown("kind", str(takes), INPUTS)
    return {
        "name": name,
        "group": "property",
        "meaning": meaning,
        "matters": "",
        "example": "",
        "inapplicable": lambda setting: (
            None if _is_of_kind(setting.kind, takes) else f"it is about {takes} input"
        ),
    }


def invariance(
    name: str, change: Callable[[Floats, Rng], ArrayLike], *, words: str, takes: str | None = None
) -> Law:
    """The law that the partition stays when `change(x, rng)` is given in place of `x`.

    `words` is the change as an order, such as "take the square root of every value".
    With `takes`, the law applies only to subjects that take that kind of input.
    """
    rule = _Change(name, change)

    def premise(trial: Trial, partition: Partition) -> bool:
        before, after = trial.before, trial.after
        if after is None or not trial.same_objects or before.equals(after):
            return False
        expected = (each(before) for each in rule.candidates(trial))
        return any(
            each.values.shape == after.values.shape
            and same_edges(each, after)
            and np.allclose(each.values, after.values, 1e-12, 0)
            for each in expected
        )

    return ChangeLaw(
        **_described(name, f"The partition stays when you {words}.", takes),
        move=lambda x, k, _, rng: Trial.mapped(x, k, replace(rule, seed=int(rng.integers(_DRAWS)))),
        premise=premise,
        tell=lambda *_: words,
    )


def guarantee(
    name: str, holds: Callable[[Floats, int | None, Ints], object], *, words: str, takes: str | None = None
) -> Law:
    """The law that `holds(x, k, labels)` is true of every answer. Labels count from 0, and noise is -1.

    `words` says what is promised, such as "no object is alone".
    """

    def conclusion(trial: Trial, answer: Partition, _: Partition) -> bool:
        kept = _call(name, holds, _plain(trial.before), trial.k, answer.labels.copy())
        if not isinstance(kept, bool | np.bool_):
            raise UsageError(f"The law {name} returned {kept!r:.40}. Make it return True or False.")
        return bool(kept)

    return RunLaw(
        **_described(name, f"For every input, {words}.", takes),
        move=lambda x, k, _, rng: Trial(x.take(rng.permutation(x.n)), k),
        premise=lambda trial, _: trial.after is None,
        conclusion=conclusion,
        tell=lambda *_: f"it is not true that {words}",
    )


@lru_cache(maxsize=16)
def _run(path: Path, content: bytes) -> tuple[Law, ...]:
    """Once for all audits of a batch, and again when the content differs."""
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    with redirect_stdout(sys.stderr):
        values = runpy.run_path(os.fspath(path)).values()
    return tuple(each for each in values if isinstance(each, Law))


def laws_in(file: str | None) -> tuple[Law, ...]:
    """The laws that a Python file defines at its top level. This runs the file."""
    if file is None:
        return ()
    try:
        laws = _run(Path(file).absolute(), Path(file).read_bytes())
    except (Exception, SystemExit) as error:
        raise UsageError(f"Cannot load the laws in {file}: {type(error).__name__}: {error}") from error
    if not laws:
        raise UsageError(f"{file} defines no law. Assign one to a name: MINE = clusteraudit.invariance(...).")
    return laws

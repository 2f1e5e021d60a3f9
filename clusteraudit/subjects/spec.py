"""How the user named a subject. Plain data, so that it travels to workers and into witnesses."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Any

from clusteraudit.builtin.algorithms import BY_NAME
from clusteraudit.builtin.measures import FORMULAS
from clusteraudit.core.errors import UsageError, unknown
from clusteraudit.core.kinds import Direction
from clusteraudit.core.short_names import GRAPH_NAMES, SHORT_NAMES, names_r

DEFAULT_TIMEOUT = 60.0
SCRIPTS = (".py", ".R", ".r")

_SEEDED = re.compile("KMeans|Affinity|Mixture|Spectral")


def check_installed(package: str, needed_by: str) -> None:
    if find_spec(package) is None:
        raise UsageError(
            f"{needed_by} needs the package {package}. "
            f"Install it where clusteraudit is installed: pip install {package}"
        )


@dataclass(frozen=True)
class SubjectSpec:
    algo: str | None = None
    """A built-in's name, `module:name`, `file.py:name` or R's like; for a pickled object, its label."""
    command: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    takes: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    max_objects: int | None = None
    min_objects: int | None = field(default=None, kw_only=True)
    min_features: int | None = field(default=None, kw_only=True)
    folder: str = field(default_factory=os.getcwd)
    """What paths are relative to, and where the subject runs."""
    pickled: bytes | None = field(default=None, repr=False)
    """A function or estimator that was handed over in Python."""
    files: tuple[tuple[str, bytes, int], ...] = field(default=(), repr=False)
    """For a machine that may lack them, the subject's own files: path, content and mode."""
    roots: tuple[str, ...] = ()
    """The folders from which those files are imported."""
    is_measure: bool = False
    """Whether it scores a clustering, in place of making one."""
    better: Direction | None = None
    same_as: "SubjectSpec | None" = None
    """The reference whose partitions it should give."""

    @property
    def name(self) -> str:
        return self.algo or self.command or ""

    @property
    def is_built_in(self) -> bool:
        return self.pickled is None and self.algo in (FORMULAS if self.is_measure else BY_NAME)

    @property
    def is_r(self) -> bool:
        return self.pickled is None and names_r(self.algo or "")

    @property
    def title(self) -> str:
        params = ", ".join(f"{name}={value}" for name, value in self.params.items())
        return self.name + (f" ({params})" if params else "")

    @property
    def option(self) -> str:
        """The one that names it on the command line."""
        return "--measure" if self.is_measure else "--command" if self.command else "--algo"

    def _checked_measure(self) -> "SubjectSpec":
        if self.command:
            raise UsageError("A measure cannot be a program. Wrap it in a Python function f(x, labels).")
        if formula := FORMULAS.get(self.name.casefold().replace("_", "-")):
            if self.better not in (None, formula.better):
                raise UsageError(f"For {formula.name}, {formula.better} is better. Leave out --better.")
            check_params(self.params, formula.params, formula.name)
            return replace(self, algo=formula.name, better=formula.better)
        if self.name.endswith(".py"):
            raise UsageError(f"Say which function of {self.name} to audit, as in {self.name}:score.")
        if ":" not in self.name and self.pickled is None:
            raise unknown("measure", self.name, FORMULAS)
        if self.better is None:
            raise UsageError(
                f"Say which scores of {self.name} are better: --better higher or --better lower."
            )
        return self

    def checked(self) -> "SubjectSpec":
        """With aliases and short names spelled out. Raises UsageError if it names no subject."""
        if self.is_measure:
            return self._checked_measure()
        if (self.algo is None) == (self.command is None):
            raise UsageError("Name one subject: either --algo NAME or --command 'prog {input} {k}'.")
        if self.algo is None or self.pickled is not None:
            return self
        if self.algo.casefold() in BY_NAME:
            return replace(self, algo=BY_NAME[self.algo.casefold()].name)
        if (name := self.algo.casefold()) in GRAPH_NAMES:
            _, takes, package = GRAPH_NAMES[name]
            check_installed(package, name)
            if self.takes not in (None, "graph", takes):
                raise UsageError(f"{name} takes a graph, not {self.takes}. Leave out --takes.")
            return replace(self, algo=name, takes=takes, params={"seed": 0, **self.params})
        if target := _short_name(self.algo):
            seed = {"random_state": 0} if _SEEDED.search(target) else {}
            return replace(self, algo=target, params={**seed, **self.params})
        if self.algo.endswith(SCRIPTS):
            raise UsageError(f"Say which function of {self.algo} to audit, as in {self.algo}:cluster.")
        if ":" not in self.algo and "." in self.algo:
            raise UsageError(f"Put a colon before the name: {':'.join(self.algo.rsplit('.', 1))}.")
        if ":" not in self.algo:
            raise unknown("algorithm", self.algo, [*BY_NAME, *SHORT_NAMES, *GRAPH_NAMES])
        return self


def _short_name(name: str) -> str | None:
    """Accepts `mean-shift`, `MeanShift`, `sklearn:MeanShift` and the like."""

    def bare(text: str) -> str:
        return re.sub(r"^sklearn[:.-]|[-_]", "", text.casefold())

    for short, target in SHORT_NAMES.items():
        if bare(name) in (bare(short), bare(target.partition(":")[2])):
            return target
    return None


class UnknownParameter(UsageError):
    """Where several subjects share a --param, this one does without it."""


def check_params(given: Iterable[str], accepted: Iterable[str], subject: str) -> None:
    accepted = list(accepted)
    for name in given:
        if not accepted:
            raise UnknownParameter(f"{subject} has no parameters. Leave out --param {name}.")
        if name not in accepted:
            raise UnknownParameter(*unknown(f"parameter of {subject}", name, accepted).args)

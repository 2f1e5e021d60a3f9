"""Everything that decides an audit's findings."""

import math
import os
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from clusteraudit.core.errors import UsageError
from clusteraudit.core.kinds import input_class
from clusteraudit.data.convert import refuse_unused
from clusteraudit.data.dataset import Dataset
from clusteraudit.data.load import load
from clusteraudit.laws import ALL_LAWS, LAWS
from clusteraudit.laws.law import Law
from clusteraudit.laws.measures import AXIOMS
from clusteraudit.laws.richness import RICHNESS
from clusteraudit.results.result import Audit
from clusteraudit.results.verdict import SCOPES, Scope
from clusteraudit.settings import ReadOptions, command_line
from clusteraudit.subjects.sources import runs_users_code
from clusteraudit.subjects.spec import DEFAULT_TIMEOUT, SubjectSpec

MOST_CLUSTERS = 500


@dataclass(frozen=True)
class Request:
    subject: SubjectSpec
    data: object = None
    """A path, or anything else that `load` takes."""
    reading: ReadOptions = field(default_factory=ReadOptions)
    k: int | None = None
    laws: tuple[Law, ...] = ()
    """Empty for all."""
    also: tuple[Law, ...] = ()
    """Laws that run whatever `laws` says, because a gate needs them."""
    scope: Scope | None = None
    trials: int | None = None
    seed: int = 0
    labels: Path | SubjectSpec | None = None
    """For a quality measure, the file or the algorithm that gives the clustering of the data."""
    crashes_known: bool = False
    """Whether `no-crash` is a known violation."""
    law_file: str | None = None
    time_limit: float | None = None
    deadline: float = math.inf
    """When the time limit of the whole command runs out."""
    dataset: Dataset | None = None
    """The data, once it has been read. A pipe can be read only once."""
    cwd: str = field(default_factory=os.getcwd)
    """The user's folder, which a cluster's worker does not share."""

    def __post_init__(self) -> None:
        if self.scope == "data" and self.data is None:
            raise UsageError("--scope data needs a data file. Name one, or leave the option out.")

    def started(self) -> Self:
        """Its own time limit runs from now."""
        deadline = min(self.deadline, time.time() + (self.time_limit or math.inf))
        return replace(self, time_limit=None, deadline=deadline)

    def with_data_read(self) -> Self:
        if self.dataset or self.data is None:
            return self
        return replace(self, dataset=load(self.data, self.reading))

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return (self.scope,) if self.scope else SCOPES if self.data is not None else ("general",)

    def chosen_laws(self, k: int | None) -> tuple[Law, ...]:
        default = (
            AXIOMS if self.subject.is_measure else [law for law in LAWS if law is not RICHNESS or k is None]
        )
        return tuple({law.name: law for law in (*(self.laws or default), *self.also)}.values())

    def repeating(self, audit: Audit) -> Self:
        """As `check` takes it alone: with the subject's own k, and no option that only served others."""
        reading = self.reading
        if audit.data and audit.takes and not self.subject.is_measure:
            for name in ("metric", "convert"):
                try:
                    alone = ReadOptions(**{name: getattr(reading, name)})
                    refuse_unused(audit.data.kind, [input_class(audit.takes).holds], alone)
                except UsageError:
                    reading = replace(reading, **dict[str, Any]({name: None}))
        elif not audit.data:
            reading = replace(reading, metric=None, convert=None)
        return replace(self, k=self.k or audit.k, reading=reading)

    def arguments(self) -> tuple[str, ...]:
        """The arguments of the command that says the same, but for laws and scope. Empty if none can."""
        spec = self.subject
        labeller = self.labels if isinstance(self.labels, SubjectSpec) else None
        specs = [each for each in (spec, labeller, spec.same_as) if each]
        own_laws = {law.name for law in (*self.laws, *self.also)} - {law.name for law in ALL_LAWS}
        in_memory = any(each.pickled for each in specs) or not isinstance(self.data, str | os.PathLike | None)
        if in_memory or (own_laws and not self.law_file):
            return ()
        values = {**vars(self), **vars(self.reading), **vars(spec), "data": None, "laws": None, "scope": None}
        values["time_limit"] = None
        values["measure" if spec.is_measure else "algorithm"] = spec.algo
        values["timeout"] = None if spec.timeout == DEFAULT_TIMEOUT else spec.timeout
        anywhere = spec.folder == self.cwd or not any(map(runs_users_code, specs))
        values["folder"] = None if anywhere else os.path.relpath(spec.folder, self.cwd)
        if spec.same_as:
            values |= {"same_as": spec.same_as.name, "same_as_params": spec.same_as.params}
            values["same_as_takes"] = spec.same_as.takes
        if labeller:
            theirs = {f"{labeller.name}:{name}": value for name, value in labeller.params.items()}
            values |= {"labels": None, "algorithm": labeller.algo, "command": labeller.command}
            values["params"] = {**spec.params, **theirs}
        return (*([] if self.data is None else [str(self.data)]), *command_line(values))

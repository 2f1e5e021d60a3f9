"""Everything that decides an audit's findings."""

import json
import os
from dataclasses import dataclass, field, fields

from clusteraudit.data.options import ReadOptions
from clusteraudit.errors import UsageError
from clusteraudit.laws import LAWS
from clusteraudit.laws.law import Law
from clusteraudit.laws.richness import RICHNESS
from clusteraudit.results import SCOPES, Scope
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

    def __post_init__(self) -> None:
        if self.scope == "data" and self.data is None:
            raise UsageError("--scope data needs a data file. Name one, or leave the option out.")
        if self.trials is not None and self.trials < 1:
            raise UsageError(f"--trials must be at least 1, not {self.trials}.")
        if self.seed < 0:
            raise UsageError(f"--seed must be 0 or more, not {self.seed}.")

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return (self.scope,) if self.scope else SCOPES if self.data is not None else ("general",)

    def chosen_laws(self, k: int | None) -> tuple[Law, ...]:
        default = tuple(law for law in LAWS if law is not RICHNESS or k is None)
        return tuple({law.name: law for law in (*(self.laws or default), *self.also)}.values())

    def arguments(self) -> tuple[str, ...]:
        """The arguments of `check` that say the same, but for laws and scope. Empty if there are none."""
        spec = self.subject
        if spec.pickled is not None or not isinstance(self.data, str | os.PathLike | None):
            return ()
        words = [] if self.data is None else [os.fspath(self.data)]
        words += ["--command" if spec.command else "--algo", spec.name]
        words += [] if self.k is None else ["-k", str(self.k)]
        for name, value in spec.params.items():
            plain = isinstance(value, str) and value.isidentifier() and value.lower() not in _KEYWORDS
            words += ["--param", f"{name}={value if plain else json.dumps(value, default=str)}"]
        options: dict[str, object] = {
            "takes": spec.takes,
            **{
                each.name: value
                for each in fields(ReadOptions)
                if (value := getattr(self.reading, each.name)) != each.default
            },
            "max_objects": spec.max_objects,
            "timeout": None if spec.timeout == DEFAULT_TIMEOUT else f"{spec.timeout:g}",
            "trials": self.trials,
            "seed": self.seed or None,
        }
        for name, value in options.items():
            option = name.replace("_", "-")
            if isinstance(value, bool):
                words.append(f"--{option}" if value else f"--no-{option}")
            elif value is not None:
                for each in value if isinstance(value, tuple) else [value]:
                    words += [f"--{option}", str(each)]
        return tuple(words)


_KEYWORDS = ("true", "false", "null", "none", "inf", "infinity", "nan")

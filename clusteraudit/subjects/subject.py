"""What every sort of subject offers: its traits, a call, and one way to fail."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from clusteraudit.core.answers import Answer
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Input, Points
from clusteraudit.core.inputs.metrics import BY_METRIC
from clusteraudit.core.kinds import INPUTS, Kind, input_class
from clusteraudit.subjects.code.outline import Outline, Trace
from clusteraudit.subjects.spec import SubjectSpec, check_installed

How = Literal["refused", "objected", "raised", "nonsense", "hung", "died"]
"""`refused` is no fault: the input is beyond its limits. `objected` is an error that may mean the same, a
ValueError or a program's exit code."""

Cost = Literal["in-process", "light", "medium", "heavy", "process-per-call"]

History = tuple[tuple[Input, int | None], ...]
"""Calls, each an input and a k."""
Reached = dict[int, tuple[Input, int | None]]
"""Branches, each with the first call that took it."""
FIRST_VARIANT = 1, True
"""The first other process in which `determinism` tries a subject: its variant, and whether it has threads."""


class SubjectFailure(Exception):
    """The subject gave no answer."""

    def __init__(self, how: How, cause: str, x: Input | None = None, k: int | None = None) -> None:
        super().__init__(how, cause, x, k)
        self.how, self.cause, self.x, self.k = how, cause, x, k

    def __str__(self) -> str:
        return self.cause

    @property
    def error_name(self) -> str:
        """Of the exception that it raised, if any."""
        return self.cause.partition(":")[0].removeprefix("it raised ") if "it raised " in self.cause else ""

    @property
    def fatal(self) -> bool:
        """Whether it cost the subject's process."""
        return self.how in ("hung", "died")


class UncutTree(UsageError):
    """A subject without a k has answered with a tree. From now on it takes a k, at which that is cut."""


@dataclass(frozen=True)
class Traits:
    """What a subject's declaration says of it. No verdict comes from here."""

    sort: Literal["built-in", "function", "estimator", "program"]
    kinds: tuple[str, ...] = ()
    """What it can take, its default first. Empty if it does not say."""
    has_k: bool | None = True
    """None if its signature does not say."""
    own_k: int | None = None
    k_param: str | None = None
    metric: str | None = None
    """The metric that it applies to points, if that is not Euclidean."""
    seed_param: str | None = None
    cost: Cost | None = None
    """Of a call, where counting its lines of Python would not tell."""
    manners: tuple[str, ...] = ()
    """The other ways in which it can be called: see `core/manners.py`."""
    quick_up_to: int | None = None
    neighbour_graph: bool = False
    nonnegative: bool = False
    notes: tuple[str, ...] = ()
    label_notes: tuple[str, ...] = ()
    """Those that say nothing of a subject that gives trees."""


class Subject(ABC):
    spec: SubjectSpec
    traits: Traits

    @property
    def history(self) -> History:
        """Its latest calls that were answered, in order, if it can remember anything of them."""
        return ()

    @abstractmethod
    def call(self, x: Input, k: int | None, *, watch: bool = False) -> Answer:
        """The subject's answer. Raises SubjectFailure."""

    def call_at(self, x: Input, k: int | None) -> Answer:
        """The same, for the k that the user asked for."""
        try:
            return self.call(x, self.k_taken(k))
        except UncutTree:
            return self.call(x, self.k_taken(k))

    @property
    def gives_trees(self) -> bool:
        """As far as its answers so far tell."""
        return False

    def largest(self, k: int | None) -> int | None:
        """The most objects that it accepts."""
        return self.spec.max_objects

    def steps(self, x: Input, k: int | None, enough: int) -> int:
        """How many lines of Python a call runs, up to about `enough`: a cost that needs no clock."""
        return 0

    def outline(self) -> Outline:
        """What its own code holds."""
        return Outline(unread="it is built in")

    def trace(self, x: Input, k: int | None, allowed_work: float, forced: frozenset[int]) -> Trace:
        """What its own code does on that input, if made to take the `forced` branches.

        Raises SubjectFailure.
        """
        return Trace()

    def follow(self, reached: frozenset[int] | None) -> None:  # noqa: B027
        """Until the next restart, calls note the branches that are not among those. With None, no branch."""

    def newly_reached(self) -> Reached:
        """What calls have noted since this was last asked."""
        return {}

    def reseed(self, seed: int) -> None:  # noqa: B027
        """Seed the global generators, so that even a random subject gets a repeatable audit."""

    def set_params(self, params: Mapping[str, Any]) -> None:
        """In place of those that it has, from the next call on."""
        self.spec = replace(self.spec, params=params)

    def restart(self, variant: int = 0, *, threads: bool = False, anew: bool = False) -> None:  # noqa: B027
        """The next call is the first of a new process, if it has a process.

        Each variant has a hash seed of its own. With `threads`, it may use as many as the user's code would.
        A plain restart may give a fork, which runs the user's modules again, but shares its addresses and
        what libraries settled on import. With a variant, `threads` or `anew`, it shares nothing.
        """

    def start_from(self, seed: int) -> None:
        """What --seed means where the labels themselves are wanted: it is the subject's own seed too."""
        self.reseed(seed % 2**31)
        if self.traits.sort == "built-in" and self.traits.seed_param:
            self.set_params({self.traits.seed_param: seed, **self.spec.params})

    def close(self) -> None:  # noqa: B027
        """End its process, if it has one. A later call starts another, until the `with` block ends."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def kind_taken(self, data: Kind | None) -> type[Input]:
        """What to hand it, given what the data holds."""
        name, asked, kinds = self.spec.name, self.spec.takes, self.traits.kinds
        if self.traits.sort == "estimator" and "similarity" in kinds:
            kinds = (*kinds, "graph")  # a precomputed affinity may be sparse
        if asked and kinds and asked not in kinds:
            fix = "Leave out --takes"
            if self.traits.sort == "estimator":
                fix += ", or set its metric or affinity to match, as in --param metric=precomputed"
            raise UsageError(f"{name} takes {' or '.join(kinds)}, not {asked}. {fix}.")
        if kind := asked or (data if data in kinds or not kinds else kinds[0]):
            if kind == "points":
                return BY_METRIC.get(self.traits.metric or "", Points)
            taken = input_class(kind)
            if taken.sparse and self.traits.sort == "program":
                raise UsageError(f"{name} cannot be given a sparse graph. Say --takes similarity.")
            if kind == "frame" and self.spec.is_measure:
                raise UsageError(f"{name} is a measure, and cannot be given a frame. Say --takes points.")
            if taken.package:
                check_installed(taken.package, f"--takes {kind}")
            return taken
        raise UsageError(f"Say what {name} takes: --takes {', '.join(INPUTS)}; in YAML, `takes`.")

    def notes(self, k: int | None) -> list[str]:
        """What a report should say of the subject, given the k that the user asked for."""
        unused = k is not None and self.k_taken(k) is None
        own = self.traits.notes if self.gives_trees else self.traits.notes + self.traits.label_notes
        return [*["The subject has no parameter for k, so -k was not used."] * unused, *own]

    def k_taken(self, k: int | None) -> int | None:
        """The k to hand it: None for a subject that finds the number of clusters itself."""
        name = self.traits.k_param
        if name and k is not None and (other := self.spec.params.get(name)) not in (None, k):
            raise UsageError(f"k is {k}, but the parameter {name} is {other}. Give only one of them.")
        if not self.traits.has_k and not self.gives_trees:
            return k if self.traits.has_k is None else None
        if k is None and self.traits.own_k is None:
            raise UsageError(f"{self.spec.name} needs a number of clusters. Give one, as in -k 3.")
        return self.traits.own_k if k is None else k

"""What is known of a subject's code, and of one run through it. Plain values, which can travel."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from clusteraudit.core.partition import Partition

Operands = tuple[float, float]


@dataclass(frozen=True)
class Branch:
    file: str
    line: int
    code: str
    """As in `if len(x) > 50_000`."""
    way: Literal["true", "false", "entered", "ran out"]
    """A condition has two branches. An `except` or a `case` has one, as has a loop that may break off."""


@dataclass(frozen=True)
class Comparison:
    is_equality: bool
    decides: tuple[int, ...] = ()
    """The branches of the condition that it stands in."""


@dataclass(frozen=True)
class Outline:
    """Branches and comparisons are known by their places in it."""

    branches: tuple[Branch, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    numbers: tuple[float, ...] = ()
    """Those in its code, its defaults and its parameters, without their signs."""
    counts: tuple[int, ...] = ()
    """Those of them that may cut, cap or chunk an array with no comparison to show for it."""
    unread: str | None = None
    """Why it has no coverage, if it has none."""
    partly_unread: tuple[str, ...] = ()
    """The functions whose source could not be found."""


class Seen(NamedTuple):
    """A comparison's operands, over all the elements and all the times of one call."""

    lowest: Operands
    """Where the left less the right was least."""
    highest: Operands
    nearest: Operands


@dataclass(frozen=True)
class Trace:
    branches: frozenset[int] = frozenset()
    seen: Mapping[int, Seen] = field(default_factory=dict)
    operations: int = 0
    values: int = 0
    """In all the arrays that those operations took or gave."""
    largest: int = 0
    """Of those arrays."""
    ending: Literal["answered", "failed", "stopped"] = "answered"
    """A call is stopped once it has done the work that it was allowed."""
    partition: Partition | None = None
    """It only tells whether two paths do the same. No verdict rests on it."""

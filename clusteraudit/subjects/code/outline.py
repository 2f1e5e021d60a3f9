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
class Fork:
    """A mask, a clamp or a rounding: it treats values in two ways, with no branch to show for it."""

    file: str
    line: int
    code: str


@dataclass(frozen=True)
class Comparison:
    is_equality: bool
    decides: tuple[int, ...] = ()
    """The branches of the condition that it stands in."""
    fork: Fork | None = None
    equal_side: int = 0
    """Whether equal operands go the way of a left one that is less (-1), of a greater one (1), or neither."""
    is_written: bool = True
    """False for the one that a clamp or a rounding implies."""


def bypass(site: int) -> int:
    """Among the branches that a traced call is forced to take: the fork of that comparison does nothing."""
    return -1 - site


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
    row_pairs: tuple[tuple[int, int], ...] = ()
    """Whole numbers that stand together as indices, and so may single out a pair of objects."""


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

"""What a built-in algorithm declares about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.kinds import Kind


@dataclass(frozen=True)
class Algorithm:
    name: str
    summary: str
    runs: Mapping[str, Callable[..., Ints]]
    """`f(x, k, *, params)` or `f(x, *, params)` for each kind that it takes; the first is the default.

    It never writes into x, and raises UsageError for a bad parameter.
    """
    form: Literal["dense", "condensed", "sparse"] = "dense"
    """How it wants a matrix: square, as SciPy's condensed vector, or square and perhaps sparse."""
    trees: Mapping[str, Callable[[Floats], Floats]] = field(default_factory=dict)
    """For a hierarchical method, its linkage matrix, by kind. `runs` gives the cut of that tree at k."""
    cuts_its_tree: bool = False
    """Whether `runs` builds that whole tree anyway."""
    aliases: tuple[str, ...] = ()
    kind_for: Callable[[Mapping[str, Any]], Kind] | None = None
    """Which of `runs` applies, where the parameters decide that."""
    largest: Callable[[int], int | None] = lambda k: None
    """The most objects that it accepts at a given k."""
    quick_up_to: int | None = None
    """For a costly algorithm, the size up to which a call takes about a millisecond."""
    neighbour_graph: bool = False
    """Whether points and distances reach it as a neighbour graph rather than as s = 1/d."""
    nonnegative: bool = False
    """Whether it cannot take negative similarities."""
    objective: Callable[..., float] | None = None
    """`f(x, labels, *, params)`: the value that it optimises."""
    note: str | None = None
    """A caveat that every report on it carries."""

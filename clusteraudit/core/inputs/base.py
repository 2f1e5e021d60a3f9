"""What every kind of input can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, Mask, pair_ends, reciprocal
from clusteraudit.core.chance import Rng
from clusteraudit.core.embedding import lifted
from clusteraudit.core.kinds import Kind
from clusteraudit.core.manners import ARRAY_FORMS, REFITS, holds_exactly
from clusteraudit.core.pairwise import squareform
from clusteraudit.core.partition import Partition

Geometry = Literal["euclidean", "metric", "neither"]
GEOMETRIES: tuple[Geometry, ...] = ("euclidean", "metric", "neither")

ABSORBED = 64 * float(np.finfo(np.float64).eps)
"""Beside a value of 1, a sum may lose this much."""


def relative_noise(values: Floats, amount: float, rng: Rng) -> Floats:
    """That share of each value, or enough to count in a sum with the largest. No value changes its sign."""
    sizes = np.abs(values)
    room = np.minimum(sizes / 2, amount * sizes + ABSORBED * sizes.max(initial=0))
    noise: Floats = rng.uniform(-1, 1, len(sizes)) * room
    return noise


@dataclass(eq=False)
class Input(ABC):
    """One input of a subject, in the form that is cheap to change. Never modified."""

    kind: ClassVar[str]
    """Its name in --takes and in witnesses."""
    holds: ClassVar[Kind]
    """What the user's data is converted to, to make one."""
    sparse: ClassVar[bool] = False
    """Whether it has values for some pairs only. Nothing with an entry for every pair may then be made."""
    package: ClassVar[str | None] = None
    """What must be installed to hand it over."""

    fixed_features: ClassVar[int | None] = None
    """How many features each input of this kind has, if no change can add or drop one."""

    values: Floats
    """The numbers that changes act on."""
    n: int
    ids: Ints | None = None
    """The row of the user's data that each object came from."""
    clustering: Partition | None = None
    """For a quality measure, the partition that it is to score."""
    rival: Partition | None = field(default=None, kw_only=True)
    """A second one, to be ranked against it."""
    manner: str | None = field(default=None, kw_only=True)
    """How the subject is called on it, if not in the usual way: see `manners.py`."""
    weights: Ints | None = field(default=None, kw_only=True)
    """For a manner that needs one, a whole number for each object."""

    # Making one

    @classmethod
    @abstractmethod
    def of(cls, array: Floats, ids: Ints | None = None) -> Self:
        """From what `array` gives."""

    @classmethod
    @abstractmethod
    def from_points(cls, points: Floats) -> Self: ...

    @classmethod
    @abstractmethod
    def from_distances(cls, distances: Floats, n: int) -> Self:
        """From condensed distances, whose order at least is kept."""

    # Handing it over, and storing it

    @abstractmethod
    def array(self) -> Floats:
        """A new array with a row per object, or for a graph per edge. Witnesses store it."""

    def argument(self) -> Any:
        """What the subject gets: a copy, so that a subject that writes into it spoils nothing."""
        return self.array()

    def matches(self, argument: Any) -> bool:
        """Whether what `argument` gave is still as it was."""
        return np.array_equal(argument, self.array())

    @classmethod
    def has_forms(cls) -> bool:
        """A kind with an `argument` of its own has none, unless it has its own `in_form` too."""
        return cls.argument is Input.argument or cls.in_form is not Input.in_form

    def forms(self) -> list[str]:
        """The other forms in which a subject could get the same numbers."""
        array = self.array()
        return [form for form in ARRAY_FORMS if self.has_forms() and holds_exactly(form, array)]

    def in_form(self, form: str) -> Any:
        return ARRAY_FORMS[form](self.array())

    def equals(self, other: "Input") -> bool:
        return self.n == other.n and np.array_equal(self.values, other.values)

    @property
    def is_possible(self) -> bool:
        """Whether a subject can be given it at all."""
        return self.fixed_features in (None, self.features)

    def keeps_the_rest(self, other: "Input", rows: Ints | None) -> bool:
        """Whether the other input, made of those rows, has all that this one holds beside its numbers."""
        return True

    # Comparing its objects

    @property
    def is_valid(self) -> bool:
        """Whether all its pairs have a value. A subject may fail on it otherwise."""
        return True

    @property
    def features(self) -> int:
        return 0

    @property
    @abstractmethod
    def pairs(self) -> Floats:
        """A value per pair that is smaller the closer the pair is."""

    @property
    def ends(self) -> tuple[Ints, Ints]:
        """The two objects of each pair."""
        return pair_ends(self.n)

    def together(self, partition: Partition) -> Mask:
        """For each pair, whether it shares a cluster."""
        return partition.together

    def pairs_alike(self, labels: Ints) -> Mask:
        """The pairs whose ends have the same label, of up to 128."""
        small = labels.astype(np.int8)
        return squareform(small[:, None] == small)

    def pairs_across(self, one: Mask, other: Mask) -> Mask:
        """The pairs with an end in each set."""
        table = one[:, None] & other
        return squareform(table if one is other else table | (other[:, None] & one))

    def aligned(self, other: "Input") -> "tuple[Input, Input]":
        """This and another input of the same objects, with their pairs in the same places."""
        return self, other

    @property
    def pair_values(self) -> Floats:
        """A value per pair as the user reads it."""
        return self.pairs

    @cached_property
    def distances(self) -> Floats:
        """The pairs as distances, with d = 1/s."""
        return self.pairs

    @cached_property
    def similarities(self) -> Floats:
        return reciprocal(self.pairs)

    @cached_property
    def slack(self) -> float:
        """How far apart the values of two pairs may be and count as equal."""
        return 0.0

    @cached_property
    def order(self) -> Ints:
        """The pairs from closest to farthest."""
        return self.pairs.argsort()

    @cached_property
    def ranked(self) -> Floats:
        """Their values in that order."""
        return self.pairs.take(self.order)

    @cached_property
    def tied(self) -> bool:
        """Whether any two pairs have the same value."""
        return len(np.unique(self.pairs)) < len(self.pairs)

    @abstractmethod
    def may_have_twins(self) -> bool:
        """A quick test, which spares most inputs the comparison of their rows."""

    @cached_property
    def twins(self) -> Ints:
        """For each object, the first one that is identical to it."""
        if not self.may_have_twins():
            return np.arange(self.n)
        seen: dict[bytes, int] = {}
        rows = self.array() + 0.0  # -0.0 becomes 0.0
        return np.array([seen.setdefault(row.tobytes(), i) for i, row in enumerate(rows)])

    @cached_property
    def distinct(self) -> int:
        return int(np.count_nonzero(self.twins == np.arange(self.n)))

    @property
    def told_apart(self) -> int:
        """How many objects differ in something that the subject is known to read."""
        return self.distinct

    @property
    def has_zeros(self) -> bool:
        """Whether it has ties that only parting identical objects, or lifting zeros, would break."""
        return self.distinct < self.n or not self.values.all()

    @abstractmethod
    def lengths_from(self, centre: int) -> Floats:
        """A value per object that orders them by closeness to the centre, which comes first."""

    @abstractmethod
    def geometry(self) -> Geometry: ...

    @abstractmethod
    def is_ordinary(self, scale: float) -> bool:
        """Whether its distances are of about that size, and it is free of what code may divide by."""

    # Changing it

    def _values_of(self, rows: Ints) -> Floats:
        return self.values[rows]

    def take(self, rows: Ints) -> Self:
        """Those objects alone, each once, in that order."""
        return self._labelled_as(rows, self._values_of(rows))

    def _labelled_as(self, rows: Ints, values: Floats) -> Self:
        ids = None if self.ids is None else self.ids[rows]
        clustering = self.clustering and self.clustering.take(rows)
        weights = None if self.weights is None else self.weights[rows]
        rival = self.rival and self.rival.take(rows)
        return replace(
            self, values=values, n=len(rows), ids=ids, clustering=clustering, rival=rival, weights=weights
        )

    def repeated(self, rows: Ints) -> Self:
        """As `take`, but a row may come several times."""
        return self.take(rows)

    def with_values(self, values: Floats) -> Self:
        return replace(self, values=values)

    def with_pairs(self, pair_values: Floats) -> Self | None:
        """None if no input of this kind has such pairs."""
        return self.with_values(pair_values)

    def lifted(self, distances: Floats, room: float = 0.1) -> Floats:
        """Distances in the same order, which points can have. `room` is the share added to spare."""
        return lifted(distances, room)

    def scaled(self, factor: float) -> Self:
        return replace(self, values=self.values * factor)

    def spread(self, factor: float) -> Self:
        """With every object `factor` times as far from every other."""
        return self.scaled(factor)

    def again(self) -> Self:
        """An equal input, of which nothing is remembered."""
        return replace(self)

    def anonymous(self) -> Self:
        """No longer tied to rows of the user's data."""
        return replace(self, ids=None)

    @abstractmethod
    def with_twins(self, copies: Ints) -> Self:
        """With, for each row (source, target) of `copies`, the target made identical to the source."""

    @abstractmethod
    def distorted(self, groups: Ints, strength: float, rng: Rng) -> Self:
        """With each group of objects moved at random, as one."""

    # Breaking its ties

    @property
    def resolution(self) -> float:
        """The least jitter that rounding does not swallow."""
        return 0.0

    @property
    def jitter_beside_the_rest(self) -> float:
        """The least that breaks ties which come from what it holds beside its numbers. It may be infinite."""
        return 0.0

    @property
    def untying(self) -> tuple[float, ...]:
        """Amounts of jitter that break its ties by a margin which the judge's own does not undo."""
        return 1e-7, 1e-5

    @abstractmethod
    def _jittered_pair(self, amount: float, rng: Rng, zeros_too: bool) -> tuple[Floats, Floats]:
        """The values with some noise added, and with that noise subtracted."""

    def jittered(self, count: int, amount: float, *, zeros_too: bool) -> Iterator[Self]:
        """Copies in pairs with opposite noise: of two tied choices, each wins in one copy of a pair.

        Identical objects and zeros stay so, unless `zeros_too`. The noise is always the same, so that the
        judge rules on a replay as it did in the search.
        """
        rng = np.random.default_rng(zeros_too)
        for _ in range(count // 2):
            for values in self._jittered_pair(amount, rng, zeros_too):
                yield replace(self, values=values)

    # Drawing it

    @abstractmethod
    def places(self) -> Floats:
        """Two coordinates for each object, which keep its distances as well as a plane can."""


def geometry(*inputs: Input | None) -> Geometry:
    """The strongest name that fits them all."""
    return max((x.geometry() for x in inputs if x), key=GEOMETRIES.index)


def fitted_before(x: Input) -> Input:
    """What an estimator is fitted on first, in a manner that fits it twice."""
    same, larger, _, fewer = REFITS
    if x.manner == same:
        return x
    if x.manner == fewer:
        return x.take(np.arange(1, x.n)[::-1])
    other = x.distorted(np.arange(x.n), 1.0, np.random.default_rng(0)).take(np.arange(x.n)[::-1])
    return other.spread(8.0 if x.manner == larger else 0.125)

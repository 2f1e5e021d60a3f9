"""Room for points to change one distance alone: a constant that is added to all squared distances.

It keeps every comparison. The user's data gets it in doublings, so that many trials share a first input.
A change of it is then made as strong as its room allows, which may be less or more than was drawn.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, count, takewhile

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.embedding import missing, raised, seem_euclidean
from clusteraudit.core.inputs import Input

_SPARE = 1.001
_BISECTIONS = 4
_LEAST_LOSS = 1 - 0.98**2
"""Of a squared distance. A change that is cut down must still bring some pair 2% closer, to be tried."""


class NoRoom(Exception):
    """With room for any worthwhile part of the change, the data gets another answer already."""


class Rooms:
    """The data with more or less room, as far as that `keeps` its answer."""

    def __init__(self, data: Input, keeps: Callable[[Input], bool]) -> None:
        self._data, self._keeps = data, keeps
        self._with_room: dict[float, Input | None] = {}

    def _roomy(self, constant: float) -> Input | None:
        if constant not in self._with_room:
            roomy = self._data.with_pairs(raised(self._data.pairs, constant))
            self._with_room[constant] = roomy if roomy and self._keeps(roomy) else None
        return self._with_room[constant]

    def for_change(self, lost: Floats, needed: float) -> tuple[Input, float]:
        """With its constant: the one needed or more, or else the most that keeps the answer."""
        enough = 2.0 ** math.ceil(math.log2(needed))
        # One that is at hand comes first, as each new one costs a call.
        ample = sorted((2 * enough, enough), key=lambda each: each not in self._with_room)
        squares, lost = self._data.pairs[lost > 0] ** 2, lost[lost > 0]

        def is_worthwhile(constant: float) -> bool:
            return bool((constant / needed * lost > _LEAST_LOSS * (squares + constant)).any())

        scant = takewhile(is_worthwhile, (enough / 2**halvings for halvings in count(1)))
        for constant in chain(ample, scant):
            if roomy := self._roomy(constant):
                return roomy, constant
        raise NoRoom

    @contextmanager
    def offered(self) -> Iterator[None]:
        """To the moves that are made on this data within the block."""
        token = _OFFERED.set(self)
        try:
            yield
        finally:
            _OFFERED.reset(token)


_OFFERED: ContextVar[Rooms | None] = ContextVar("rooms", default=None)


def _furthest(old: Floats, lost: Floats, constant: float, needed: float) -> Floats:
    """The distances with that room, whose squares have lost as large a multiple of `lost` as fits.

    A share of the change needs at most that share of the room. How much more fits takes a search.
    """
    squares = raised(old, constant) ** 2
    low, high = min(1.0, constant / needed), 2 * constant / needed
    for _ in range(_BISECTIONS):
        new = squares - (middle := math.sqrt(low * high)) * lost
        low, high = (middle, high) if new.min() >= 0 and seem_euclidean(np.sqrt(new)) else (low, middle)
    return np.sqrt(squares - low * lost)


def both_raised(x: Input, old: Floats, new: Floats) -> tuple[Input, Input] | None:
    """Points for both sets of distances, with the same room. On the data, the change is fitted to it."""
    needed = _SPARE * max(missing(new), 0.0 if old is x.pairs else missing(old))
    before: Input | None
    if (rooms := _OFFERED.get()) and old is x.pairs and needed:
        before, constant = rooms.for_change(lost := old**2 - new**2, needed)
        new = _furthest(old, lost, constant, needed)
    else:
        before, new = x.with_pairs(raised(old, needed)), raised(new, needed)
    after = before and x.with_pairs(new)
    return (before, after) if before and after else None

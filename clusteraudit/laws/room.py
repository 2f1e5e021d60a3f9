"""Room for points to change one distance alone: a constant that is added to all squared distances.

It keeps every comparison. The user's data gets it in doublings, so that many trials share a first input.
Where the room for a whole change would alter the data's answer, the change is cut down to fit.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.embedding import missing, raised
from clusteraudit.core.inputs import Input

_SPARE = 1.001
_LEAST_CHANGE = 0.02
"""A change that has been cut down must still bring some pair this much closer, to be worth a trial."""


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

    def toward(self, goal: Floats, needed: float) -> tuple[Input, Floats]:
        """The data with room, and distances as near to the goal as that allows, with the same room.

        A share of the way, in squared distances, needs at most that share of the room.
        """
        enough = 2.0 ** math.ceil(math.log2(needed))
        # One that is at hand comes first, as each new one costs a call.
        for constant in sorted((enough, 2 * enough), key=lambda each: each not in self._with_room):
            if roomy := self._roomy(constant):
                return roomy, raised(goal, constant)
        old = self._data.pairs
        changed = goal < old
        squares, lost = old[changed] ** 2, old[changed] ** 2 - goal[changed] ** 2
        for halvings in count(1):
            constant = enough / 2**halvings
            share = constant / needed
            if not (share * lost > (1 - (1 - _LEAST_CHANGE) ** 2) * (squares + constant)).any():
                break
            if roomy := self._roomy(constant):
                return roomy, raised(np.sqrt((1 - share) * old**2 + share * goal**2), constant)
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


def both_raised(x: Input, old: Floats, new: Floats) -> tuple[Input, Input] | None:
    """Points for both sets of distances, with the same room."""
    needed = _SPARE * max(missing(new), 0.0 if old is x.pairs else missing(old))
    before: Input | None
    if (rooms := _OFFERED.get()) and old is x.pairs and needed:
        before, new = rooms.toward(new, needed)
    else:
        before, new = x.with_pairs(raised(old, needed)), raised(new, needed)
    after = before and x.with_pairs(new)
    return (before, after) if before and after else None

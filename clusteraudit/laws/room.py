"""Room for points to change one distance alone: a constant that is added to all squared distances.

It keeps every comparison. The user's data gets it in steps, so that many trials share a first input.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from clusteraudit.core.arrays import Floats
from clusteraudit.core.embedding import missing, raised
from clusteraudit.core.inputs import Input

_STEPS_PER_DOUBLING, _DOUBLINGS_TRIED = 4, 6
_STEP = 2 ** (1 / _STEPS_PER_DOUBLING)


class NoRoom(Exception):
    """With as much room as the change needs, the data gets another answer already."""


class Rooms:
    """The data with more and more room, as far as that `keeps` its answer."""

    def __init__(self, data: Input, keeps: Callable[[Input], bool]) -> None:
        self._data, self._keeps = data, keeps
        self._at_step: dict[int, Input | None] = {}

    def with_at_least(self, constant: float) -> tuple[Input, float]:
        """With the constant that it has got."""
        lowest = math.ceil(math.log(constant, _STEP))
        # More room than is needed weakens the change, so only the second choices are coarse.
        doubling = lowest // _STEPS_PER_DOUBLING + 1
        further = ((doubling + more) * _STEPS_PER_DOUBLING for more in range(_DOUBLINGS_TRIED))
        for step in (lowest, *further):
            if step not in self._at_step:
                roomy = self._data.with_pairs(raised(self._data.pairs, _STEP**step))
                self._at_step[step] = roomy if roomy and self._keeps(roomy) else None
            if found := self._at_step[step]:
                return found, _STEP**step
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
    constant = 1.001 * max(missing(new), 0.0 if old is x.pairs else missing(old))
    before: Input | None
    if (rooms := _OFFERED.get()) and old is x.pairs and constant:
        before, constant = rooms.with_at_least(constant)
    else:
        before = x.with_pairs(raised(old, constant))
    after = before and x.with_pairs(raised(new, constant))
    return (before, after) if before and after else None

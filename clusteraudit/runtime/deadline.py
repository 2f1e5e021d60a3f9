"""The moment at which --time-limit ends the work in hand."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_DEADLINE: ContextVar[float] = ContextVar("deadline", default=math.inf)


class OutOfTime(Exception):
    """No fault of the subject's."""


@contextmanager
def until(deadline: float) -> Iterator[None]:
    """`deadline` is on the clock of `time.time`, which workers on other machines share."""
    token = _DEADLINE.set(deadline)
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def seconds_left() -> float:
    """Raises OutOfTime if there are none."""
    left = _DEADLINE.get() - time.time()
    if left <= 0:
        raise OutOfTime
    return left

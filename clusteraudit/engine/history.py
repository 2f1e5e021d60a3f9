"""Finds the earlier calls that a fault needs."""

from collections.abc import Callable
from contextlib import suppress

from clusteraudit.engine.caller import Caller
from clusteraudit.subjects.subject import History, SubjectFailure

_MOST_RESTARTS = 24


def start_with(caller: Caller, earlier: History, *, anew: bool = True) -> None:
    """Makes those the only calls that the subject's process has had. Unless `anew`, that may be a fork."""
    caller.subject.restart(anew=anew)
    caller.subject.reseed(0)
    for x, k in earlier:
        with suppress(SubjectFailure):  # the caller has it on record
            caller.run(x, k)


def shortest_history(caller: Caller, history: History, shows: Callable[[], bool]) -> History | None:
    """Few of those calls, after which the fault shows. None if it does not show after all of them.

    Each try may cost a new process, so the latest calls, which most state depends on, are tried first.
    """

    def suffices(earlier: History) -> bool:
        start_with(caller, earlier, anew=False)
        return shows()

    lengths = sorted({min(length, len(history)) for length in (1, 4, 32, len(history))} - {0})
    found = next((history[-length:] for length in lengths if suffices(history[-length:])), None)
    size, restarts = len(found or ()) // 2, 0
    while found and size and restarts < _MOST_RESTARTS:
        start = 0
        while start < len(found) > size and restarts < _MOST_RESTARTS:
            fewer, restarts = found[:start] + found[start + size :], restarts + 1
            found, start = (fewer, start) if suffices(fewer) else (found, start + size)
        size = min(size, len(found)) // 2
    return found

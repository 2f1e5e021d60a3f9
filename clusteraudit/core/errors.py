"""The one error type for users' mistakes, the wording that goes with it, and Ctrl-C."""

import difflib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Found = TypeVar("Found")
Made = TypeVar("Made")


class UsageError(Exception):
    """Bad usage, a bad file or a bad config. The message names the cause and the fix."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what had been `found` until then."""

    def __init__(self, found: Any) -> None:
        super().__init__()
        self.found = found


def even_if_interrupted(run: Callable[[], Found], make: Callable[[Found], Made]) -> Made:
    """What is made of the run's findings. After Ctrl-C, Interrupted holds what is made of those so far."""
    try:
        found = run()
    except Interrupted as stop:
        raise Interrupted(make(stop.found)) from None
    return make(found)


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that is not among `known`, with the nearest one as a suggestion."""
    by_folded = {choice.casefold(): choice for choice in known}
    folded = name.casefold()
    close = difflib.get_close_matches(folded, by_folded, n=1, cutoff=0.65) or [
        choice for choice in by_folded if folded and choice.startswith(folded)
    ]
    if close:
        return UsageError(f"Unknown {what} {name!r}. Did you mean {by_folded[close[0]]!r}?")
    return UsageError(f"Unknown {what} {name!r}. Choose from: {', '.join(by_folded.values()) or 'none'}.")

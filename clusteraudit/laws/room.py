"""Room for points to change one distance alone: a constant that is added to all squared distances.

It keeps every comparison. The user's data gets it in steps, so that many trials share a first input.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

from clusteraudit.core.arrays import Floats
from clusteraudit.core.embedding import missing, raised
from clusteraudit.core.inputs import Input
from clusteraudit.laws.trial import Trial

_STEP = math.sqrt(2)
_MORE_STEPS = 12
_ROOMY: WeakKeyDictionary[Input, dict[int, Input | None]] = WeakKeyDictionary()


def _at_step(x: Input, step: int) -> Input | None:
    known = _ROOMY.setdefault(x, {})
    if step not in known:
        known[step] = x.with_pairs(raised(x.pairs, _STEP**step))
    return known[step]


def both_raised(x: Input, old: Floats, new: Floats) -> tuple[Input, Input] | None:
    """Points for both sets of distances, with the same room."""
    constant = 1.001 * max(missing(new), 0.0 if old is x.pairs else missing(old))
    if x.ids is not None and old is x.pairs and constant:
        step = math.ceil(math.log(constant, _STEP))
        before, constant = _at_step(x, step), _STEP**step
    else:
        before = x.with_pairs(raised(old, constant))
    after = before and x.with_pairs(raised(new, constant))
    return (before, after) if before and after else None


def with_more_room(x: Input, trial: Trial, will_do: Callable[[Input], bool]) -> Trial | None:
    """The same change of the data from the next step that will do, if it started from one that did not."""
    used = next((step for step, roomy in _ROOMY.get(x, {}).items() if roomy is trial.before), None)
    if used is None or trial.after is None:
        return None
    for step in range(used + 1, used + 1 + _MORE_STEPS):
        if (before := _at_step(x, step)) and will_do(before):
            after = x.with_pairs(raised(trial.after.pairs, _STEP**step - _STEP**used))
            return replace(trial, before=before, after=after) if after else None
    return None

"""The one order of "simpler" among trials."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.inputs import Distances, Points
from clusteraudit.core.inputs.base import GEOMETRIES, geometry
from clusteraudit.laws.trial import Trial
from clusteraudit.laws.words import changed

SMALL = 12
"""Up to this many objects, a witness is worth polishing value by value."""


def sides_of(trial: Trial) -> list[Floats]:
    """The values that can be edited. Where the second input follows from the first, only the first's."""
    return [x.values for x in trial.aligned] if trial.is_free else [trial.before.values]


def digits_of(sides: list[Floats]) -> int:
    """0 for whole numbers up to 100; else about how many digits it takes to write them."""
    values = np.concatenate([side.ravel() for side in sides])
    largest = float(np.abs(values).max(initial=0)) or 1.0
    if largest <= 100 and (values == values.round()).all():
        return 0
    magnitude = int(np.floor(np.log10(largest))) + 1
    if (values.round(9 - magnitude) != values).any():
        return 17
    exact = (digits for digits in range(1, 10) if (values.round(digits - magnitude) == values).all())
    return next(exact, 17)


def repeated(values: Floats) -> int:
    return len(values) - len(np.unique(values) if len(values) > 100 else set(values.tolist()))


def _repeated_weights(side: Floats) -> int:
    """No weights at all are simpler than any."""
    weights = side[side > 0]
    return 0 if (weights == 1).all() else repeated(weights)


def _measures(trial: Trial) -> Iterator[float]:
    """Fewer objects and edges, no equal values, small whole numbers, few changes, plain geometry, low sum."""
    before = trial.before
    yield trial.objects
    sides, small = sides_of(trial), before.n <= SMALL
    if before.sparse:
        yield len(sides[0])
        yield sum(map(_repeated_weights, sides))
    else:
        yield sum(map(np.size if isinstance(before, Points) else repeated, sides))
    yield digits_of(sides)
    yield len(changed(trial)) if trial.is_free else 0
    yield GEOMETRIES.index(geometry(before, trial.after)) if small and isinstance(before, Distances) else 0
    yield sum(float(np.abs(side).sum()) for side in sides)


@lru_cache(maxsize=2)
def complexity(trial: Trial) -> tuple[float, ...]:
    return tuple(_measures(trial))


def is_simpler(trial: Trial, than: Trial) -> bool:
    """The later measures cost more, and are seldom needed."""
    return next(
        (new < old for new, old in zip(_measures(trial), complexity(than), strict=True) if new != old), False
    )


def is_tidy(trial: Trial) -> bool:
    return digits_of(sides_of(trial)) == 0

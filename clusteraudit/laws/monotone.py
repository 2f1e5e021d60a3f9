"""Changes that keep the order of values, and the way from changed distances back to an input."""

from functools import lru_cache

import numpy as np

from clusteraudit.arrays import Floats, Ints
from clusteraudit.chance import Rng, decades, pick
from clusteraudit.geometry import as_points, lifted, shared_by_twins
from clusteraudit.inputs import Input
from clusteraudit.laws.consistent_moves import shrinkage


def reshaped(levels: Floats, rng: Rng) -> Floats:
    """Other values in place of these, which ascend strictly from 0 or more. So do they, and 0 stays 0."""
    if levels[0] == 0:
        return np.append(0.0, reshaped(levels[1:], rng)) if len(levels) > 1 else levels
    count, low, high, way = len(levels), levels[0], levels[-1], rng.random()
    at = int(rng.integers(count))
    if way < 0.12:  # a power, within what float64 sums can still tell apart
        power = min(decades(rng, -1, 0.8), 8 / max(np.log10(high / low), 1e-9))
        new = np.exp(np.log(levels * (1 / high)) * power) * high
    elif way < 0.32:  # all nearly equal
        new = levels * pick(rng, (decades(rng, -8.3, -6.3), decades(rng, -6.3, 0))) + high
    elif way < 0.4:  # the closest nearly touch
        new = levels - low * (1 - shrinkage(rng))
    elif way < 0.47:  # ranks
        new = np.linspace(high / count, high, count)
    elif way < 0.62:  # gaps drawn anew
        new = np.exp(pick(rng, (0.5, 1.5, 3.0)) * rng.standard_normal(min(count, 4096)))
        new = np.resize(new, count).cumsum()
        new *= high / new[-1]
    elif way < 0.85:  # a step at one value
        new = levels.copy()
        if rng.random() < 0.5:
            new[at:] /= shrinkage(rng)
        else:
            new[: at + 1] *= shrinkage(rng)
    elif way < 0.93:  # a run of values, or just one, presses against a neighbour
        new, end = levels.copy(), min(count - 1, at + pick(rng, (1, 1 + int(rng.integers(count)))))
        anchor = levels[pick(rng, (at, end))]
        new[at : end + 1] = anchor + (levels[at : end + 1] - anchor) * shrinkage(rng)
    else:
        new = levels * decades(rng, -9, 9)
    return ascending(new)


def ascending(values: Floats) -> Floats:
    """Positive values that rounding may have tied, parted again by the least step of a float."""
    if (values[1:] > values[:-1]).all():
        return values
    steps = np.arange(len(values))
    return (np.maximum.accumulate(values.view(np.int64) - steps) + steps).view(np.float64)


@lru_cache(maxsize=2)
def levels_of(x: Input) -> tuple[Floats, Ints]:
    """The distinct values of x in ascending order, made non-negative, and each pair's place among them."""
    values = x.pairs if x.kind == "points" else x.values
    order = x.order[::-1] if x.kind == "similarity" else x.order
    ranked = values[order]
    # Distances between points that differ only by rounding are one level.
    rises = np.append(True, ranked[1:] > ranked[:-1] + (1e-13 * ranked[-1] if x.kind == "points" else 0))
    places = np.empty(len(order), dtype=np.intp)
    places[order] = rises.cumsum() - 1
    levels = ranked[rises]
    return (ascending(levels - 1.5 * levels[0]) if levels[0] < 0 else levels), places


def realised(x: Input, values: Floats, rng: Rng) -> Input | None:
    """An input like x whose pairs are in the order of `values`."""
    if x.kind == "points":
        values = shared_by_twins(x, values)
        return as_points(values, x) or as_points(lifted(values, room=decades(rng, -3, 0)), x)
    if x.bounded and values.max() > 1:
        values = values * 2.0 ** -np.ceil(np.log2(values.max()))
    return x.with_values(values)

"""Changes that keep the order of values, and the way from changed distances back to an input."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, blocks, scaled_where
from clusteraudit.core.chance import Rng, decades, pick
from clusteraudit.core.inputs import Input, Points, Similarities
from clusteraudit.laws.consistent_moves import shrinkage

Curve = Callable[[Floats, Ints], Floats]
"""New values from old ones and their places among the levels. Rounding aside, it rises."""

_MANY = 100_000


def _near_power(low: float, high: float, power: float, values: Floats, places: Ints) -> Floats:
    """Far quicker than a true one: a float's bits are nearly its logarithm."""
    top = np.float64(high).view(np.int64)
    bits = np.maximum(values, low).view(np.int64)
    bits -= top
    np.multiply(bits, power, out=bits, casting="unsafe")
    bits += top
    return bits.view(np.float64)


def _pressed(start: float, end: float, anchor: float, factor: float, values: Floats, places: Ints) -> Floats:
    new, run = values.copy(), np.flatnonzero((start <= values) & (values <= end))
    new[run] = anchor + (values.take(run) - anchor) * factor
    return new


def _curve(levels: Floats, rng: Rng) -> Curve:
    """For positive levels, in ascending order."""
    count, low, high, way = len(levels), float(levels[0]), float(levels[-1]), rng.random()
    at, factor = int(rng.integers(count)), shrinkage(rng)
    if way < 0.12:  # a power, within what float64 sums can still tell apart
        power = min(decades(rng, -1, 0.8), 8 / max(np.log10(high / low), 1e-9))
        if count < _MANY:
            return lambda values, _: high * (values / high) ** power
        return partial(_near_power, low, high, power)
    if way < 0.32:  # all nearly equal
        factor = pick(rng, (decades(rng, -8.3, -6.3), decades(rng, -6.3, 0)))
        return lambda values, _: values * factor + high
    if way < 0.4:  # the closest nearly touch
        return lambda values, _: values - low * (1 - factor)
    if way < 0.47:  # ranks
        return lambda _, places: (places + 1.0) * np.float64(high / count)
    if way < 0.62:  # gaps drawn anew; among many levels, for a run of them at a time
        run = max(0, count.bit_length() - 12)
        heights = np.exp(pick(rng, (0.5, 1.5, 3.0)) * rng.standard_normal((count >> run) + 2)).cumsum()
        heights *= high / heights[-1]
        return lambda _, places: heights.take(places >> run) + places * (1e-3 * high / count)
    if way < 0.85:  # a step at one value
        below, above = (factor, 1.0) if rng.random() < 0.5 else (1.0, 1 / factor)
        return lambda values, _: scaled_where(values, values >= levels[at], above, below)
    if way < 0.93:  # a run of values, or just one, presses against a neighbour
        start, end = levels[at], levels[min(count - 1, at + pick(rng, (1, 1 + int(rng.integers(count)))))]
        anchor = pick(rng, (start, end))
        return partial(_pressed, start, end, anchor, factor)
    factor = decades(rng, -9, 9)
    return lambda values, _: values * factor


def reshaped(levels: Floats, places: Ints, rng: Rng, values: Floats | None = None) -> Floats:
    """Other values for `levels[places]`, in the same order. The levels ascend from 0 or more, and 0 stays.

    `values` is `levels[places]` if the caller has it: looking up millions of scattered places is slow.
    """
    zero = int(levels[0] == 0)
    if len(levels) == zero:
        return levels[places]
    curve = _curve(levels[zero:], rng)
    if values is None or len(levels) < _MANY:
        return np.append(levels[:zero], ascending(curve(levels[zero:], np.arange(len(levels) - zero))))[
            places
        ]
    new = np.empty_like(values)
    for block in blocks(values):
        # One step of a float for each place parts whatever rounding has tied.
        curved = curve(values[block], places[block]).view(np.int64)
        np.add(curved, places[block], out=new[block].view(np.int64))
    if zero:
        new[values == 0] = 0
    return new


def ascending(values: Floats) -> Floats:
    """Positive values that rounding may have tied, parted again by the least step of a float."""
    if (values[1:] > values[:-1]).all():
        return values
    steps = np.arange(len(values))
    return (np.maximum.accumulate(values.view(np.int64) - steps) + steps).view(np.float64)


@lru_cache(maxsize=2)
def levels_of(x: Input) -> tuple[Floats, Ints]:
    """The distinct values of x in ascending order, made non-negative, and each pair's place among them."""
    order, ranked = (x.order[::-1], -x.ranked[::-1]) if x.holds == "similarity" else (x.order, x.ranked)
    # Distances between points that differ only by rounding are one level.
    rises = np.append(True, ranked[1:] > ranked[:-1] + x.slack)
    places = np.empty(len(order), dtype=np.intp)
    places[order] = rises.cumsum() - 1
    levels = ranked[rises]
    return (ascending(levels - 1.5 * levels[0]) if levels[0] < 0 else levels), places


def _spaced(distances: Floats, n: int) -> Floats:
    """With those that differ so far apart that they still do between points, however much those are lifted.

    Of thousands of pairs some are always nearly equal, and without this only the mildest changes would count.
    """
    levels, places = np.unique(distances, return_inverse=True)
    squares, gaps = levels**2, np.arange(len(levels)) * (1e-11 * n * levels[-1] ** 2)
    if (np.diff(squares - gaps) > 0).all():
        return distances
    return np.asarray(np.sqrt(np.maximum.accumulate(squares - gaps) + gaps)[places])


def realised(x: Input, values: Floats, rng: Rng) -> Input | None:
    """An input like x whose pairs are in the order of `values`."""
    if isinstance(x, Points):
        values = _spaced(x.shared_by_twins(values), x.n)
        return x.with_pairs(values) or x.with_pairs(x.lifted(values, room=decades(rng, -3, 0)))
    if isinstance(x, Similarities) and x.bounded and values.max() > 1:
        values = values * 2.0 ** -np.ceil(np.log2(values.max()))
    return x.with_values(values)

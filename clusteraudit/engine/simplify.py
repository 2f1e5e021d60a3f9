"""The shrinking steps, each of which proposes simpler trials."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, pair_ends, pair_index
from clusteraudit.core.inputs import Distances, Graph, Points
from clusteraudit.core.inputs.base import geometry
from clusteraudit.engine.complexity import SMALL, digits_of, is_tidy, repeated, sides_of
from clusteraudit.laws.trial import Trial
from clusteraudit.laws.words import changed


def _edited(trial: Trial, sides: list[Floats]) -> Trial:
    if len(sides) == 1:
        return trial.on(trial.before.with_values(sides[0]))
    start = trial.aligned[0]
    before = start.with_values(sides[0])
    after = (start if start.sparse else before).with_values(sides[1])
    if trial.after and trial.after.rival:  # it has partitions of its own, and the first input's diagonal
        after = after if after.sparse else replace(before, values=sides[1])
        after = replace(after, clustering=trial.after.clustering, rival=trial.after.rival)
    return replace(trial, before=before, after=after)


def _chunks(items: Ints, least: int = 1) -> Iterator[Ints]:
    """Halves, then quarters, and so on."""
    size = len(items)
    while size > least:
        size = (size + 1) // 2
        yield from (items[start : start + size] for start in range(0, len(items), size))


def drop_objects(trial: Trial, fewest: int) -> Iterator[Trial]:
    everyone = np.arange(trial.before.n)
    for chunk in _chunks(everyone):
        if len(everyone) - len(chunk) >= fewest and (smaller := trial.keeping(np.delete(everyone, chunk))):
            if (smaller.k_after or 0) > (smaller.after or smaller.before).n:
                continue
            yield smaller


def drop_edges(trial: Trial) -> Iterator[Trial]:
    if trial.before.sparse:
        sides = sides_of(trial)
        for chunk in _chunks(np.arange(len(sides[0]))):
            gone = np.isin(np.arange(len(sides[0])), chunk)
            yield _edited(trial, [np.where(gone, 0.0, side) for side in sides])


def drop_weights(trial: Trial) -> Iterator[Trial]:
    if trial.before.sparse:
        yield _edited(trial, [np.sign(side) for side in sides_of(trial)])


def _contracted(trial: Trial, x: Graph) -> Iterator[Trial]:
    """A node on a path cannot go without cutting it, but can merge with a neighbour."""
    for edge in x.order[: 4 * SMALL].tolist():
        one, other = int(x.first[edge]), int(x.second[edge])
        if (smaller := trial.keeping(np.delete(np.arange(x.n), other))) is None:
            continue
        if trial.is_free and isinstance(trial.after, Graph):
            yield replace(smaller, before=x.merged(one, other), after=trial.after.merged(one, other))
        elif (smaller.k_after or 0) <= (smaller.after or smaller.before).n:
            yield smaller.on(x.merged(one, other))


def merge_objects(trial: Trial, fewest: int) -> Iterator[Trial]:
    """One object in place of two close ones, where neither alone can play the part of both."""
    n = trial.before.n
    if isinstance(trial.before, Graph):
        if n > fewest and trial.before.ids is None:  # the user's data keeps its values
            yield from _contracted(trial, trial.before)
        return
    if (
        not trial.is_free
        or trial.after is None
        or isinstance(trial.before, Points)
        or not fewest < n <= SMALL
    ):
        return
    closest = np.minimum(trial.before.pairs, trial.after.pairs).argsort()[:n]
    for one, other in zip(*(ends[closest] for ends in pair_ends(n)), strict=True):
        rest = np.delete(np.arange(n), [one, other])
        kept, lost = (pair_index(n, rest, np.full(n - 2, end)) for end in (one, other))
        for blend in (np.mean, np.min, np.max):
            sides = [side.copy() for side in sides_of(trial)]
            for side in sides:
                side[kept] = blend([side[kept], side[lost]], axis=0)
            yield from filter(None, [_edited(trial, sides).keeping(np.delete(np.arange(n), other))])


def drop_features(trial: Trial) -> Iterator[Trial]:
    if not isinstance(trial.before, Points) or trial.before.fixed_features:
        return
    sides = sides_of(trial)
    for chunk in _chunks(np.arange(max(side.shape[1] for side in sides))[::-1]):
        kept = [np.delete(side, chunk[chunk < side.shape[1]], axis=1) for side in sides]
        if all(side.size for side in kept):
            yield _edited(trial, kept)


def undo_changes(trial: Trial) -> Iterator[Trial]:
    if not trial.is_free or isinstance(trial.before, Points):
        return
    (old, new), pairs = sides_of(trial), changed(trial)
    for chunk in _chunks(pairs, least=1 if trial.before.n <= SMALL else 1 + len(pairs) // 8):
        # Undo the change, or make it part of the starting point.
        fewer, ahead = new.copy(), old.copy()
        fewer[chunk], ahead[chunk] = old[chunk], new[chunk]
        yield _edited(trial, [old, fewer])
        yield _edited(trial, [ahead, new])


def untie(trial: Trial) -> Iterator[Trial]:
    sides = sides_of(trial)
    if not isinstance(trial.before, Points) and any(map(repeated, sides)):
        nudge = np.random.default_rng(0).random(len(sides[0]))
        lowest = min(np.abs(side[side != 0]).min(initial=1e300) for side in sides)
        for amount in (0.1, 1e-3, 1e-6):
            if not trial.before.sparse:  # there it would add edges
                yield _edited(trial, [side + nudge * amount * lowest for side in sides])
            yield _edited(trial, [side * (1 + nudge * amount) for side in sides])


def _remapped(sides: list[Floats], remap: Callable[[Floats], Floats]) -> list[Floats]:
    """Whole numbers near `remap` of the distinct values, in the same order. Most premises then survive."""
    levels, places = np.unique(np.concatenate(sides), return_inverse=True)
    zero = int(levels[0] == 0)
    positive = levels[zero:] if levels[0] >= 0 else levels - 1.1 * levels[0]
    if not len(positive):
        return sides
    steps = np.arange(len(positive))
    whole = np.maximum.accumulate(np.maximum(remap(positive).round() - steps, 1)) + steps
    return np.split(np.append(np.zeros(zero), whole)[places], len(sides))


def _remaps(top: int) -> Iterator[Callable[[Floats], Floats]]:
    yield lambda levels: levels * (top / levels[-1])
    yield lambda levels: 1 + (levels - levels[0]) * (top / (np.ptp(levels) or 1))
    for share in (0.5, 0.15):  # the widest gaps are narrowed, and the others keep their proportions

        def narrowed(levels: Floats, share: float = share) -> Floats:
            gaps = np.diff(levels, prepend=0.0)
            heights = np.minimum(gaps, np.quantile(gaps, 1 - share) * 1.5).cumsum()
            return heights * (top / heights[-1])  # type: ignore[no-any-return]

        yield narrowed


def round_values(trial: Trial) -> Iterator[Trial]:
    sides = sides_of(trial)
    digits = digits_of(sides)
    if digits == 0:
        return
    largest = max(float(np.abs(side).max()) for side in sides)
    tops = (10, 20, 35, 50, 70, 85, 94, 100, 900, 9000) if trial.before.n <= SMALL else (94, 900)
    if not isinstance(trial.before, Points):
        yield _edited(trial, _remapped(sides, np.zeros_like))
    for top in tops:
        if isinstance(trial.before, Points):
            moved = [side - side.min(axis=0) for side in sides]
            for each in (moved, sides):
                extent = max(float(np.abs(side).max()) for side in each) or 1.0
                yield _edited(trial, [(side * (top / extent)).round() + 0.0 for side in each])
            continue
        for remap in _remaps(top):
            yield _edited(trial, _remapped(sides, remap))
        if len(sides) == 2:  # laws about order let each side have a scale of its own
            yield _edited(trial, [_remapped([side], next(_remaps(top)))[0] for side in sides])
    magnitude = int(np.floor(np.log10(largest))) + 1
    for kept in range(1, min(digits, 10)):  # for subjects to which the scale matters
        yield _edited(trial, [side.round(kept - magnitude) + 0.0 for side in sides])


def move_values(trial: Trial) -> Iterator[Trial]:
    """Takes each value toward its neighbours in size, which tames the extremes that resist rounding."""
    sides = sides_of(trial)
    if isinstance(trial.before, Points) or trial.before.n > SMALL or is_tidy(trial):
        return
    levels = np.unique(np.concatenate(sides))
    levels = levels[levels > 0]
    ratios = levels[1:] / levels[:-1]
    for at in ratios.argsort()[::-1][: np.count_nonzero(ratios > 3)]:
        for ratio in (2.0, np.sqrt(ratios[at])):
            lowered = [np.where(side > levels[at], side * (ratio / ratios[at]), side) for side in sides]
            yield _edited(trial, lowered)


def close_gaps(trial: Trial) -> Iterator[Trial]:
    """Lowers all whole numbers from some value up, as far as keeps their order."""
    sides = sides_of(trial)
    if isinstance(trial.before, Points) or trial.before.n > SMALL or any((side % 1).any() for side in sides):
        return
    levels = np.unique(np.concatenate([[0], *sides]))
    spare = np.diff(levels) - 1
    for at in spare.argsort(kind="stable")[::-1][: np.count_nonzero(spare > 0)]:
        for cut in dict.fromkeys((spare[at], np.ceil(spare[at] / 2), np.ceil(spare[at] / 5))):
            yield _edited(trial, [np.where(side > levels[at], side - cut, side) for side in sides])


def whole_distances(trial: Trial) -> Iterator[Trial]:
    """Where rounding the coordinates spoils the premise, round the distances and embed them anew."""
    before, after = trial.before, trial.after
    if (
        not trial.is_free
        or after is None
        or not isinstance(before, Points)
        or before.n > SMALL
        or is_tidy(trial)
    ):
        return
    if digits_of([x.pairs.round(9) for x in (before, after)]) < 5:
        return
    old, new = before.pairs, before.pairs.copy()
    new[changed(trial)] = after.pairs[changed(trial)]
    matrices = (Distances.from_distances(each, before.n) for each in (old, new))
    for rounded in round_values(Trial.free(next(matrices), trial.k, next(matrices))):
        sides = sides_of(rounded)
        for constant in np.array([0, 0.2, 0.5, 1]) * max(side.max() for side in sides):
            first, second = (before.with_pairs(side + constant.round()) for side in sides)
            if first and second:
                yield Trial.free(first, trial.k, second)
                break


def make_euclidean(trial: Trial) -> Iterator[Trial]:
    """Adding a constant to all distances keeps their order and, once it is large enough, is Euclidean."""
    sides = sides_of(trial)
    if not isinstance(trial.before, Distances) or trial.before.n > SMALL or not is_tidy(trial):
        return
    if geometry(trial.before, trial.after) != "euclidean":
        room = 100 - int(max(side.max() for side in sides))
        for constant in sorted(
            {min(room, each) for each in (2, 5, 10, 20, 30, 50, 70, 100)} - {0}, reverse=True
        ):
            yield _edited(trial, [side + constant for side in sides])
        for share in (0.8, 0.7, 0.6, 0.5):  # what suits sums of squares is a constant added to those
            stretched = [side * (100 * share / (100 - room)) for side in sides]
            yield _edited(trial, [np.sqrt(side**2 + 9900 * (1 - share**2)).round() for side in stretched])


def simpler_maps(trial: Trial) -> Iterator[Trial]:
    for simpler in trial.map.simpler() if trial.map else ():
        yield replace(trial, map=simpler).on(trial.before)


POLISH = (
    drop_features,
    drop_edges,
    drop_weights,
    undo_changes,
    untie,
    round_values,
    move_values,
    simpler_maps,
    close_gaps,
    make_euclidean,
)
UNRANKED = (move_values, simpler_maps, whole_distances)
"""Their proposals are simpler in a way that `is_simpler` does not see."""

"""No-crash. Every call of every search counts against it, so its own trials only add awkward inputs."""

from collections.abc import Iterator

import numpy as np

from clusteraudit.core.chance import Rng, pick
from clusteraudit.core.inputs import Input, Similarities
from clusteraudit.core.partition import Partition
from clusteraudit.laws.law import RunLaw
from clusteraudit.laws.trial import Trial


def awkward(x: Input, rng: Rng) -> Iterator[Input]:
    """Inputs like x, with what real data has and code may not expect."""
    yield x.with_twins(np.array([rng.permutation(x.n)[:2]]))
    unit = np.abs(x.values).max(initial=0) / 8 or 1.0
    yield x.with_values(np.ceil(x.values / unit) * unit)  # ties
    if x.features > 1:
        constant = np.arange(x.features) == rng.integers(x.features)
        yield x.with_values(np.where(constant, x.values[0], x.values))
    if x.features:
        yield x.with_values(x.values - x.values[rng.integers(x.n)])  # a row of zeros
    if x.sparse:
        yield x.with_values(np.ones(len(x.values)))
        loner = np.arange(x.n) == rng.integers(x.n)
        yield x.with_values(np.where(x.pairs_across(loner, ~loner), 0.0, x.values))
    if isinstance(x, Similarities):
        yield x.with_values(np.where(x.values < np.quantile(x.values, 0.4), 0.0, x.values))
    yield from (x.spread(1e6), x.spread(1e-6))


def _move(x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial:
    """The data keeps its values, and comes in other orders."""
    if x.ids is None and rng.random() < 0.5:
        return Trial(pick(rng, list(awkward(x, rng))), k)
    return Trial(x.take(rng.permutation(x.n)), k)


NO_CRASH = RunLaw(
    name="no-crash",
    group="implementation",
    meaning="The subject gives a labelling for every valid input within its limits.",
    matters="A crash on a small, tied or oddly scaled input comes one day in production. "
    "Every gate heeds this law, and a failure that any search meets counts against it.",
    example="Code that takes 1/s for a distance raises as soon as two objects have nothing in common.",
    move=_move,
    premise=lambda trial, partition: trial.after is None,
    conclusion=lambda *_: True,
    tell=lambda *_: "it gives no answer",
    has_few_changes=True,
)

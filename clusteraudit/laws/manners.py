"""Laws that give a subject the same objects in another manner, and demand the same partition."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from clusteraudit.core import manners
from clusteraudit.core.chance import Rng, pick
from clusteraudit.core.inputs import Input
from clusteraudit.core.kinds import KINDS
from clusteraudit.core.partition import Partition
from clusteraudit.core.wording import listed
from clusteraudit.laws.law import ChangeLaw, Names, Setting
from clusteraudit.laws.premises import same_values
from clusteraudit.laws.trial import Map, Trial

_WORDS = {
    "fortran": "give it the same numbers in Fortran order",
    "strided": "give it the same numbers as a strided view of a larger array",
    "read-only": "give it the same numbers as a read-only array",
    "int64": "give it the same numbers as integers",
    "float32": "give it the same numbers as float32, which holds them exactly",
    manners.EDGE_ORDERS[0]: "give it the same edges in the opposite order",
    manners.EDGE_ORDERS[1]: "give it the same edges in a shuffled order",
    manners.REFERENCE: "ask the reference in its place",
    manners.PRECOMPUTED: "give it the points' own distances, with metric='precomputed'",
    manners.PREDICT: "ask predict about the objects that it was fitted on",
    manners.WEIGHTED: "give it a sample_weight",
    manners.REPEATED: "repeat some of its rows",
    manners.REFITS[0]: "fit the same estimator a second time",
    manners.REFITS[1]: "fit the same estimator on other, larger values first",
    manners.REFITS[2]: "fit the same estimator on other, smaller values first",
    manners.REFITS[3]: "fit the same estimator on all objects but the first, before this fit",
}


@dataclass
class InManner(Map):
    manner: str

    def __call__(self, x: Input) -> Input:
        return replace(x, manner=self.manner)


def in_words(manner: str | None) -> str:
    return _WORDS.get(str(manner), f"give it the same numbers as {str(manner).replace('-', ' ')}")


def _tell(trial: Trial, partition: Partition, names: Names) -> str:
    return in_words(trial.after.manner if trial.after else None)


def _needs(manner: str, why: str) -> Callable[[Setting], str | None]:
    def inapplicable(setting: Setting) -> str | None:
        if cause := setting.refused_manners.get(manner):
            return f"it turns that down: {cause}"
        return None if manner in setting.manners else why

    return inapplicable


def _has_one_form(setting: Setting) -> str | None:
    why = "it always gets its input in one form"
    return _needs(manners.FORMS, why)(setting) if setting.kind.has_forms() else why


def _in_any_order(x: Input, rng: Rng) -> Input:
    """The data in one order would make one trial."""
    return x.take(rng.permutation(x.n)) if x.ids is not None and rng.random() < 0.7 else x


def _law(
    name: str, among: tuple[str, ...], why_not: str, *, meaning: str, matters: str, example: str
) -> ChangeLaw:
    def premise(trial: Trial, partition: Partition) -> bool:
        in_manner = trial.before.manner is None and trial.after is not None and trial.after.manner in among
        return in_manner and trial.same_objects and same_values(trial)

    return ChangeLaw(
        name=name,
        group="implementation",
        meaning=meaning,
        matters=matters,
        example=example,
        inapplicable=_needs(among[0], why_not),
        move=lambda x, k, partition, rng: Trial.mapped(_in_any_order(x, rng), k, InManner(pick(rng, among))),
        premise=premise,
        tell=_tell,
        has_few_changes=among != (manners.REFERENCE,),
    )


def _coarse(x: Input, rng: Rng) -> Input:
    """Often with values that a narrower type can hold."""
    if x.sparse:
        return (
            x.with_values(np.ceil(x.values * (1000 / x.values.max(initial=1)))) if rng.random() < 0.4 else x
        )
    way, largest = rng.random(), float(np.abs(x.array()).max()) or 1.0
    if way < 0.4:
        return x.of((x.array() * pick(rng, (1, 20 / largest, 1000 / largest))).round())
    return x.of(x.array().astype(np.float32).astype(float)) if way < 0.6 else x


def _other_form(x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial | None:
    """The user's data keeps its values."""
    x = _coarse(x, rng) if x.ids is None and (x.kind in KINDS or x.sparse) else x
    x = _in_any_order(x, rng) if x.sparse else x  # a graph has few forms
    forms = x.forms()
    narrow = [form for form in forms if form in manners.NARROW_FORMS]
    return Trial.mapped(x, k, InManner(pick(rng, forms + 2 * narrow))) if forms else None


def _is_other_form(trial: Trial, partition: Partition) -> bool:
    after = trial.after
    if after is None or trial.before.manner is not None or after.manner is None or not trial.same_objects:
        return False
    return same_values(trial) and after.manner in after.forms()


def _with_weights(x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial:
    heavy = rng.random(x.n) < pick(rng, (1.0, 0.5, 2 / x.n))
    weights = np.where(heavy, rng.integers(1, pick(rng, (3, 5, 4 + 400 // x.n)), x.n), 1)
    return Trial.mapped(replace(x, manner=manners.WEIGHTED, weights=weights), k, InManner(manners.REPEATED))


def _is_weighted_and_repeated(trial: Trial, partition: Partition) -> bool:
    before, after = trial.before, trial.after
    if after is None or (before.manner, after.manner) != (manners.WEIGHTED, manners.REPEATED):
        return False
    if before.weights is None or after.weights is None or not np.array_equal(before.weights, after.weights):
        return False
    return (
        bool(before.weights.min() >= 1 < before.weights.max()) and trial.same_objects and same_values(trial)
    )


def _lighter(trial: Trial) -> Iterator[Trial]:
    weights = trial.before.weights
    assert weights is not None
    for row in np.flatnonzero(weights > 1)[:40]:
        for weight in dict.fromkeys((1, weights[row] // 2, weights[row] - 1)):
            yield trial.on(
                replace(trial.before, weights=np.where(np.arange(len(weights)) == row, weight, weights))
            )


def _tell_weights(trial: Trial, partition: Partition, names: Names) -> str:
    assert trial.before.weights is not None
    heavy = [
        f"{name} × {weight}" for name, weight in zip(names, trial.before.weights, strict=True) if weight > 1
    ]
    return f"in place of a sample_weight, repeat the rows as often ({listed(heavy, 6)})"


AGREEMENT = _law(
    "agreement",
    (manners.REFERENCE,),
    "no reference was named with --same-as",
    meaning="The partition is that of the subject named by --same-as, ties and rounding aside.",
    matters="You wrote a faster version, or a port, and it should give what the reference gives.",
    example="Weighted linkage gives a merged pair the same say as a single object. Average linkage gives it "
    "twice as much, so on five objects the two can differ.",
)
PRECOMPUTED = _law(
    "precomputed-agreement",
    (manners.PRECOMPUTED,),
    "it is no estimator that takes both points and metric='precomputed'",
    meaning="An estimator with a metric clusters points as it does their own distance matrix.",
    matters="The two usually run different code, and you may switch from one to the other for speed or "
    "memory.",
    example="The code for points squares its distances and the radius, "
    "and the code for matrices squares only the radius.",
)
PREDICT = _law(
    "predict-agreement",
    (manners.PREDICT,),
    "it is no estimator with predict",
    meaning="predict on the fitted data gives the fitted partition. The clusters' numbers are not compared.",
    matters="New objects are labelled by predict. "
    "If it disagrees with the fit, old and new labels do not compare.",
    example="k-means stops at its last iteration after moving the centres, "
    "and before assigning the points anew.",
)
REFIT = _law(
    "refit-invariance",
    manners.REFITS,
    "it is no estimator",
    meaning="A second fit of one estimator, after the same or other data, gives what a fresh one gives.",
    matters="Loops over resamples and notebooks reuse one object. "
    "What an earlier fit left must not steer the next.",
    example="The first fit stores a bandwidth that it estimated in the parameter itself, "
    "and the second uses it.",
)
REPRESENTATION = ChangeLaw(
    name="representation-invariance",
    group="implementation",
    meaning="The same numbers in another form give the same partition: Fortran order, a strided or read-only "
    "view, integers or float32 where they hold the values exactly, a graph's edges in another order.",
    matters="A data frame hands over Fortran order, a slice a view, a memory map a read-only array, "
    "and counts "
    "are integers. A failure on such a form counts against this law.",
    example="Centres start as a copy of integer rows, so each mean that is written into them is cut to a "
    "whole number.",
    inapplicable=_has_one_form,
    move=_other_form,
    premise=_is_other_form,
    has_few_changes=True,
    tell=_tell,
)
WEIGHTS = ChangeLaw(
    name="weights-as-repeats",
    group="implementation",
    meaning="Whole-number sample_weight gives the partition of rows repeated that often.",
    matters="You merge identical rows to save time, and pass their counts as weights.",
    example="The weights enter the means, but not the choice of the first centres.",
    inapplicable=_needs(manners.WEIGHTED, "it is no estimator whose fit takes points and sample_weight"),
    move=_with_weights,
    premise=_is_weighted_and_repeated,
    tell=_tell_weights,
    simpler=_lighter,
)

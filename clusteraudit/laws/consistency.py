"""Consistency, and its inner and outer halves."""

from functools import partial

from clusteraudit.core.chance import Rng, decades, pick
from clusteraudit.core.inputs import Graph, Input, Points
from clusteraudit.core.partition import Partition
from clusteraudit.laws.consistent_moves import change_matrix
from clusteraudit.laws.graph_moves import change_graph
from clusteraudit.laws.law import ChangeLaw, Group, needs_known_metric
from clusteraudit.laws.point_moves import carriable, change_points, embeddable
from clusteraudit.laws.premises import changed_pairs, weight_changes
from clusteraudit.laws.trial import Trial
from clusteraudit.laws.words import STRETCH, stretch, tell_pairs


def _move(inner: bool, outer: bool, x: Input, k: int | None, partition: Partition, rng: Rng) -> Trial | None:
    if inner and outer:
        inner, outer = pick(rng, ((True, False), (True, False), (False, True), (True, True)))
        outer = outer or isinstance(x, Points)
    if isinstance(x, Graph):
        return Trial.free(x, k, change_graph(x, partition, rng, inner, outer))
    if not isinstance(x, Points):
        return Trial.free(x, k, x.with_values(change_matrix(x, partition, rng, inner, outer)))
    inputs = change_points(x, partition, rng, inner, outer)
    return Trial.free(inputs[0], k, inputs[1]) if inputs else None


def _premise(inner: bool, outer: bool, trial: Trial, partition: Partition) -> bool:
    if (inputs := changed_pairs(trial)) is None:
        return False
    if inputs[0].sparse:
        one, other, gains = weight_changes(*inputs)
        grew, shrank, inside = gains < 0, gains > 0, partition.index[one] == partition.index[other]
    else:
        old, new, allowed = inputs[0].pairs, inputs[1].pairs, max(x.slack for x in inputs)
        grew, shrank = (new > old + allowed, new < old - allowed) if allowed else (new > old, new < old)
        inside = partition.together
    if (grew & inside).any() or (shrank & ~inside).any():
        return False
    return (inner or not shrank.any()) and (outer or not grew.any())


def in_general_position(x: Input, rng: Rng) -> Input:
    """Points with a dimension for each, so that one distance can change while the others stay."""
    if not isinstance(x, Points) or not x.pairs.any():
        return x
    return x.with_pairs(x.lifted(x.pairs, room=decades(rng, -1, 1.5))) or x


def _law(
    name: str, group: Group, inner: bool, outer: bool, meaning: str, matters: str, example: str
) -> ChangeLaw:
    return ChangeLaw(
        name=name,
        group=group,
        meaning=meaning,
        matters=matters,
        example=example,
        inapplicable=needs_known_metric,
        move=partial(_move, inner, outer),
        premise=partial(_premise, inner, outer),
        tell=tell_pairs,
        size=stretch,
        unit=STRETCH,
        pair_by_pair=True,
        includes=("inner-consistency", "outer-consistency") if inner and outer else (),
        most_objects=lambda kind: embeddable(kind) if inner else carriable(kind),
        prepare=lambda x, rng: in_general_position(x, rng) if not outer and rng.random() < 0.4 else x,
    )


CONSISTENCY = _law(
    "consistency",
    "axiom",
    inner=True,
    outer=True,
    meaning="The partition stays when distances inside clusters shrink or stay, "
    "and those between clusters grow or stay.",
    matters="Better measurements make true clusters tighter and further apart. An algorithm without this law "
    "can answer such an improvement by abandoning the clusters that it had found.",
    example="Complete linkage finds {a b c} {d} {e}. Bring b and c closer and they merge first; "
    "a, far from c, now prefers d, and the answer is {a d} {b c} {e}.",
)
INNER = _law(
    "inner-consistency",
    "property",
    inner=True,
    outer=False,
    meaning="The partition stays when distances inside clusters shrink, and all others stay.",
    matters="Removing noise tightens clusters, and seldom evenly. This is the half of consistency "
    "that most algorithms break.",
    example="Squeeze a cluster into two tight lumps, and k-means gains more by parting them "
    "than by keeping two other clusters apart.",
)
OUTER = _law(
    "outer-consistency",
    "property",
    inner=False,
    outer=True,
    meaning="The partition stays when distances between clusters grow, and all others stay.",
    matters="A new feature that tells your clusters apart should confirm them, not reshuffle them.",
    example="Joining pairs within half of the largest distance finds three groups. Move one far away, "
    "and the threshold grows until it joins the other two.",
)

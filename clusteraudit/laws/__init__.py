"""The laws, one file per family: meaning, moves and premise."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from clusteraudit.core.errors import UsageError, unknown
from clusteraudit.core.wording import listed
from clusteraudit.laws import (
    columns,
    connected,
    consistency,
    cuts,
    inner_richness,
    manners,
    no_crash,
    one_run,
    order,
    outer_richness,
    repeat,
    richness,
    rigid,
    scale,
    separation,
    spanning,
    structure,
    threshold_richness,
    weight_robustness,
)
from clusteraudit.laws.law import Law
from clusteraudit.laws.measures import AXIOMS
from clusteraudit.laws.ranking_locality import RANKING_LOCALITY
from clusteraudit.laws.ranking_scale import RANKING_SCALE
from clusteraudit.laws.trees.consistency import TREE_CONSISTENCY
from clusteraudit.laws.trees.cut_locality import CUT_LOCALITY
from clusteraudit.laws.trees.height_monotonicity import HEIGHT_MONOTONICITY
from clusteraudit.laws.trees.height_stability import HEIGHT_STABILITY
from clusteraudit.laws.trees.locality import TREE_LOCALITY
from clusteraudit.laws.trees.outer import TREE_OUTER

LAWS: tuple[Law, ...] = (
    scale.SCALE,
    richness.K_RICHNESS,
    richness.RICHNESS,
    consistency.CONSISTENCY,
    consistency.INNER,
    consistency.OUTER,
    order.ORDER,
    spanning.MST,
    spanning.PATH,
    cuts.MCT,
    cuts.FLOW,
    structure.SEPARABILITY,
    structure.HIERARCHY,
    manners.AGREEMENT,
    repeat.DETERMINISM,
    repeat.PERMUTATION,
    rigid.TRANSLATION,
    rigid.ROTATION,
    columns.COLUMN_ORDER,
    manners.REPRESENTATION,
    manners.PRECOMPUTED,
    manners.PREDICT,
    manners.REFIT,
    manners.WEIGHTS,
    one_run.CLUSTER_COUNT,
    one_run.DUPLICATES,
    connected.CONNECTED,
    one_run.INPUT_UNCHANGED,
    no_crash.NO_CRASH,
)
"""Those of a default audit."""

ON_REQUEST: tuple[Law, ...] = (
    outer_richness.OUTER_RICHNESS,
    inner_richness.INNER_RICHNESS,
    threshold_richness.THRESHOLD_RICHNESS,
    weight_robustness.WEIGHT_ROBUSTNESS,
    separation.SEPARATION,
    TREE_LOCALITY,
    CUT_LOCALITY,
    TREE_OUTER,
    TREE_CONSISTENCY,
    HEIGHT_MONOTONICITY,
    HEIGHT_STABILITY,
)
RANKINGS: tuple[Law, ...] = (RANKING_SCALE, RANKING_LOCALITY)
"""For quality measures. Like the last, they run only when named, or in a preset."""

CHAINED = (
    scale.SCALE,
    rigid.ROTATION,
    rigid.TRANSLATION,
    columns.COLUMN_ORDER,
    repeat.PERMUTATION,
    manners.REFIT,
)
"""Their changes can be made one after another. In this order, each undoes the least of those before it."""
SCREENED = (
    *CHAINED,
    repeat.DETERMINISM,
    *(manners.REPRESENTATION, manners.PRECOMPUTED, manners.PREDICT, manners.WEIGHTS),
    *(one_run.CLUSTER_COUNT, one_run.DUPLICATES, one_run.INPUT_UNCHANGED, no_crash.NO_CRASH),
)
"""Most subjects have them, so they are first searched together."""

ALGORITHM_LAWS = (*LAWS, *ON_REQUEST)
MEASURE_LAWS = (*AXIOMS, *RANKINGS, no_crash.NO_CRASH)
ALL_LAWS = (*ALGORITHM_LAWS, *RANKINGS)
"""One for each name. A measure's axioms have the names of laws for algorithms."""


def _known(name: str, among: Iterable[Law]) -> Law | None:
    spelled = name.strip().casefold().replace("_", "-")
    return next((law for law in among if spelled in (law.name, *law.aliases)), None)


def _parted(laws: Iterable[str | Law]) -> Iterator[str | Law]:
    for law in laws:
        yield from map(str.strip, law.split(",")) if isinstance(law, str) else [law]


def find_law(law: str | Law, own: Iterable[Law] = (), among: Sequence[Law] = ALGORITHM_LAWS) -> Law:
    """`own` are the user's laws. `among` is MEASURE_LAWS for a quality measure."""
    if isinstance(law, Law):
        return law
    if found := _known(law, choices := (*own, *among)):
        return found
    if other := _known(law, RANKINGS):
        raise UsageError(f"{other.name} is a law for quality measures. Use `clusteraudit measure`.")
    if other := _known(law, ALGORITHM_LAWS):
        names = listed([each.name for each in among])
        raise UsageError(f"{other.name} is a law for algorithms. A measure has {names}.")
    raise unknown("law", law, (name for each in choices for name in (each.name, *each.aliases)))


def find_laws(
    laws: Iterable[str | Law], own: Collection[Law] = (), among: Sequence[Law] = ALGORITHM_LAWS
) -> tuple[Law, ...]:
    """Each once, in the order given. A string may list several, with commas."""
    found = (find_law(law, own, among) for law in _parted(laws))
    return tuple({law.name: law for law in found}.values())


def law_names(laws: Iterable[str]) -> list[str]:
    """As reports spell them. A name that is not known may be of the user's own law, and stays."""
    return [law.name if (law := _known(str(name), ALL_LAWS)) else str(name) for name in _parted(laws)]

"""The laws, one file per family: meaning, moves and premise."""

from collections.abc import Iterable

from clusteraudit.errors import unknown
from clusteraudit.laws import (
    consistency,
    cuts,
    one_run,
    order,
    repeat,
    richness,
    rigid,
    scale,
    spanning,
    structure,
)
from clusteraudit.laws.law import Law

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
    repeat.DETERMINISM,
    repeat.PERMUTATION,
    rigid.TRANSLATION,
    rigid.ROTATION,
    one_run.CLUSTER_COUNT,
    one_run.DUPLICATES,
    one_run.INPUT_UNCHANGED,
)

_BY_NAME = {name: law for law in LAWS for name in (law.name, *law.aliases)}


def find_law(law: str | Law) -> Law:
    if isinstance(law, Law):
        return law
    if (name := law.strip().casefold().replace("_", "-")) not in _BY_NAME:
        raise unknown("law", law, _BY_NAME)
    return _BY_NAME[name]


def find_laws(laws: Iterable[str | Law]) -> tuple[Law, ...]:
    """Each once, in the order given. A string may list several, with commas."""
    each = (part for law in laws for part in (law.split(",") if isinstance(law, str) else [law]))
    return tuple({law.name: law for law in map(find_law, each)}.values())

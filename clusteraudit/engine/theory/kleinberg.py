"""Kleinberg's impossibility theorem (NIPS 2002), step by step on a subject without k.

Take inputs whose answers are a partition and a coarser one. A third input tightens the coarse clusters
and parts them, so consistency demands the coarse answer. Scaled up, it does the same for the fine
clusters, so consistency demands the fine answer. Scale-invariance demands that the two be equal.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from clusteraudit.core.arrays import Floats
from clusteraudit.core.chance import Rng, decades
from clusteraudit.core.inputs import Input, Similarities
from clusteraudit.core.pairwise import pdist
from clusteraudit.core.partition import Partition
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.richness import RichnessSearch
from clusteraudit.engine.theory.theorem import Proof, Theorem, Verdicts, first_broken
from clusteraudit.laws.consistency import CONSISTENCY
from clusteraudit.laws.law import TrialLaw
from clusteraudit.laws.richness import RICHNESS
from clusteraudit.laws.scale import SCALE, Scale
from clusteraudit.laws.trial import Trial
from clusteraudit.results.verdict import Verdict

_ATTEMPTS = 12


def _corners(partition: Partition, rng: Rng) -> Floats:
    """Clusters at the corners of a simplex, from 1 to 1.25 apart, with no two edges equal."""
    return np.diag(rng.uniform(0.71, 0.88, partition.count))[partition.index]


def _steps(
    fine: Partition, of_fine: Input, coarse: Partition, of_coarse: Input, rng: Rng
) -> Iterator[tuple[TrialLaw, Trial]]:
    room = 2 + decades(rng, -1, 1)
    middle = of_coarse.distances[coarse.together].min() / room
    wide = of_coarse.distances.max() * room
    factor = 2.0 ** np.ceil(np.log2(of_fine.distances.max() * room / middle))
    narrow = min(middle / 10, of_fine.distances.min() / (room * factor))
    alone = Partition(np.arange(fine.n))
    points = np.hstack(
        [wide * _corners(coarse, rng), middle * _corners(fine, rng), narrow * _corners(alone, rng)]
    )
    if not pdist(points).all():
        return
    both = of_fine.from_points(points)
    yield CONSISTENCY, Trial.free(of_coarse, None, both)
    while factor != 1:  # the law allows factors up to 1e12 at a time
        step = float(np.clip(factor, 2.0**-39, 2.0**39))
        scaling = Trial.mapped(both, None, Scale(1 / step if isinstance(both, Similarities) else step))
        yield SCALE, scaling
        both, factor = scaling.after or both, factor / step
    yield CONSISTENCY, Trial.free(of_fine, None, both)


def _nested_answers(search: RichnessSearch, rng: Rng) -> Iterator[tuple[Partition, Input, Partition, Input]]:
    survey = search.plan.survey
    for n in dict.fromkeys((max(4, survey.fewest), survey.fewest_clustered + 1, 2 * survey.fewest_clustered)):
        rows = np.arange(min(n, survey.most))
        search.reached.clear()
        for target in (rows * 2 // len(rows), rows, 0 * rows, rows * 4 // len(rows)):
            search.input_for(Partition(target))
            found = list(search.reached.items())[:60]
            pairs = [
                (*one, *other)
                for one in found
                for other in found
                if one != other and one[0].refines(other[0])
            ]
            yield from (pairs[place] for place in rng.permutation(len(pairs))[:2])


def _follow(caller: Caller, plan: Plan, laws: tuple[str, ...], rng: Rng) -> Proof:
    if plan.kind.sparse:  # it is false of graphs: their components are scale-invariant, rich and consistent
        return Proof()
    for answers in islice(_nested_answers(RichnessSearch(caller, plan, RICHNESS, rng), rng), _ATTEMPTS):
        if broken := first_broken(caller, plan, _steps(*answers, rng), rng):
            return Proof(
                "By Kleinberg's theorem, no algorithm that gives both a partition and a coarser one is "
                f"scale-invariant and consistent. Followed on this one, his proof breaks {broken.law}.",
                broken,
            )
    return Proof()


def _rests_on(k: int | None, verdicts: Verdicts) -> tuple[str, ...]:
    laws = tuple(
        law.name
        for law in (SCALE, CONSISTENCY)
        if verdicts.get(law.name) in (Verdict.HELD, Verdict.INCONCLUSIVE)
    )
    explained = Verdict.VIOLATED in (verdicts.get(SCALE.name), verdicts.get(CONSISTENCY.name))
    return () if k is not None or explained else laws


KLEINBERG = Theorem("kleinberg", _rests_on, _follow)

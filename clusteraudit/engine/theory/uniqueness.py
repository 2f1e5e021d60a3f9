"""The uniqueness theorems (Bosagh Zadeh and Ben-David, UAI 2009), put to the subject.

With the axioms, coherence with the spanning tree leaves only single linkage, and coherence with the cut
tree only Max-Sum at k = 2. Suppose the subject differs from that algorithm on some input. By k-richness
another input gets the algorithm's partition; a consistent change gives it the first input's tree; and
coherence then demands that partition of the first input too. One of the three steps must fail.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from clusteraudit.builtin.algorithms import BY_NAME
from clusteraudit.builtin.algorithms.trees import cut_tree
from clusteraudit.core.arrays import pair_index
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input, Points
from clusteraudit.core.pairwise import squareform
from clusteraudit.core.partition import Partition
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.generate import Generator
from clusteraudit.engine.judge import Judge
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.richness import RichnessSearch
from clusteraudit.engine.theory.theorem import Proof, Theorem, Verdicts, first_broken
from clusteraudit.laws.consistency import CONSISTENCY
from clusteraudit.laws.cuts import FLOW, MCT
from clusteraudit.laws.law import TrialLaw
from clusteraudit.laws.richness import K_RICHNESS
from clusteraudit.laws.scale import SCALE
from clusteraudit.laws.spanning import MST, PATH
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.subjects.builtin import BuiltIn
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import SubjectFailure

_AXIOMS = (SCALE.name, K_RICHNESS.name, CONSISTENCY.name)
_MOST_WALKS = 10


def _with_spanning_tree(x: Input, target: Partition, planted: Input) -> Input | None:
    """A consistent change of `planted` that has the spanning tree of x."""
    inside, old, goal = target.together, planted.distances, x.distances
    shrink = 0.5 * old[inside].min() / (goal[inside].max() or 1)
    if isinstance(x, Points):
        apart = np.eye(target.count)[target.index] * old.max()
        return x.with_values(np.hstack([x.values * shrink, apart]))
    if not goal[~inside].all():
        return None
    grow = max(shrink, 2 * old.max() / goal[~inside].min())
    return x.from_distances(goal * np.where(inside, shrink, grow), x.n)


def _with_cut_tree(x: Input, target: Partition, planted: Input) -> Input | None:
    """The same for the cut tree: its edges outweigh all other pairs, on each side and across."""
    if isinstance(x, Points) or not x.distances.all():
        return None
    first, second, _ = cut_tree(squareform(1 / x.distances))
    edges, old = pair_index(x.n, first, second), 1 / planted.distances
    noise = 1 + 0.1 * np.random.default_rng(0).random(len(old))
    similarities = np.where(target.together, old.max(), old.min() / (2 * x.n**2)) * noise
    similarities[edges] = old.max() * x.n**2 * np.arange(x.n - 1)
    similarities[edges[0]] = 0.9 * old.min()
    return x.from_distances(1 / similarities, x.n)


@dataclass(frozen=True)
class _Uniqueness:
    algorithm: str
    title: str
    coherences: tuple[TrialLaw, ...]
    bridge: Callable[[Input, Partition, Input], Input | None]
    only_k: int | None = None

    def rests_on(self, k: int | None, verdicts: Verdicts) -> tuple[str, ...]:
        held = [law.name for law in self.coherences if verdicts.get(law.name) == Verdict.HELD]
        applies = (
            k is not None
            and self.only_k in (None, k)
            and all(verdicts.get(law) == Verdict.HELD for law in _AXIOMS)
        )
        return (*_AXIOMS, *held) if applies and held else ()

    def _compared(self, judge: Judge, plan: Plan, rng: Rng) -> Iterator[tuple[Input, Partition]]:
        """Inputs, each with the algorithm's answer."""
        algorithm = BY_NAME[self.algorithm]
        reference = BuiltIn(algorithm, SubjectSpec(algorithm.name))
        usual = reference.kind_taken(None)
        generator = Generator(judge, plan, rng)
        own = [
            x.anonymous()
            for x in plan.data
            if x.n <= (judge.law.most_objects(plan.kind) or x.n) and x.values.min() >= 0
        ]
        for turn in range(plan.general_trials // 3 + 1):
            try:
                for x in dict.fromkeys(generator.starts() if turn else own):
                    given = x if x.kind in algorithm.runs else usual.from_distances(x.distances, x.n)
                    judge.answer(x, plan.k)
                    yield x, reference.call(given, plan.k)
            except SubjectFailure as failure:  # the caller has it on record
                if failure.fatal:
                    return

    def _walk(
        self, caller: Caller, plan: Plan, law: TrialLaw, x: Input, target: Partition, rng: Rng
    ) -> Result | None:
        search = RichnessSearch(caller, plan, K_RICHNESS, rng)
        if (planted := search.input_for(target)) is None:
            return search.missed(target)
        if (bridge := self.bridge(x, target, planted)) is None:
            return None
        steps = ((CONSISTENCY, Trial.free(planted, plan.k, bridge)), (law, Trial.free(bridge, plan.k, x)))
        return first_broken(caller, plan, steps, rng)

    def follow(self, caller: Caller, plan: Plan, laws: tuple[str, ...], rng: Rng) -> Proof:
        if plan.kind.sparse:  # the proof needs a positive similarity for every pair
            return Proof()
        law = next(each for each in self.coherences if each.name in laws)
        claim = f"Only {self.title} has the three axioms and {law.name} (Bosagh Zadeh and Ben-David, 2009)"
        judge, agreed, walks = Judge(caller, law), 0, 0
        for x, target in self._compared(judge, plan, rng):
            if judge.answer(x, plan.k) == target:
                agreed += 1
            elif judge.ties.firmness(x, plan.k) == "firm":
                if broken := self._walk(caller, plan, law, x, target, rng):
                    where = (
                        f"This differs from it on {x.n} objects, and the proof's steps break {broken.law}."
                    )
                    return Proof(f"{claim}. {where}", broken)
                if (walks := walks + 1) == _MOST_WALKS:
                    break
        if walks:
            return Proof(
                f"{claim}. Yet the two differ on {walks} of {agreed + walks} inputs: doubt those verdicts."
            )
        return Proof(
            f"{claim}, so this must be {self.title}. Ties aside, the two agreed on {agreed:,} inputs."
        )


UNIQUENESS = tuple(
    Theorem(each.algorithm, each.rests_on, each.follow)
    for each in (
        _Uniqueness("single-linkage", "single linkage", (MST, PATH), _with_spanning_tree),
        _Uniqueness("max-sum", "Max-Sum", (MCT, FLOW), _with_cut_tree, only_k=2),
    )
)

"""Looks for inputs that take the rare paths of a subject's own code, before any law is searched.

It runs once, in one process and on a stream of its own, whatever laws were named. So the leads owe nothing
to the number of workers, and a command for one law finds what the whole audit found.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from clusteraudit.core.chance import Rng, between
from clusteraudit.core.wording import count
from clusteraudit.engine import tuning
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.reading import gaps, large
from clusteraudit.engine.reading.leads import Leads
from clusteraudit.engine.reading.pools import Pools
from clusteraudit.engine.reading.recipes import PLAIN, Recipe, families
from clusteraudit.engine.reading.runs import Goal, Mark, Runs, goals
from clusteraudit.engine.reading.steering import Knob, Steering, further_than, knobs, remoteness
from clusteraudit.engine.realistic import LOPSIDED_STYLES
from clusteraudit.subjects.code.outline import Outline
from clusteraudit.subjects.subject import Subject, SubjectFailure


class _Explorer:
    def __init__(self, subject: Subject, plan: Plan, outline: Outline, rng: Rng) -> None:
        self.plan, self.outline, self.rng = plan, outline, rng
        trials = min(plan.general_trials, tuning.MOST_EXPLORING * plan.budget.trials)
        self.calls = max(tuning.FEWEST_EXPLORING, int(trials * tuning.EXPLORING_SHARE))
        self.runs = Runs(subject, plan, outline, self.calls)
        self.steering, self.has_features = Steering(self.runs, rng), plan.kind.holds == "points"
        self.common: set[Mark] = set()
        self.guessed: list[tuple[Recipe, ...]] = []
        self.untried_guesses = 0

    def _special_families(self, most: int) -> list[str]:
        others = [family for family in families(self.plan.kind) if family not in PLAIN]
        return [others[place] for place in self.rng.permutation(len(others))[:most]]

    def _sample(self) -> None:
        """Every family, and the plain ones twice. What many of those take needs no lead."""
        plain = [self.runs.fresh(family, self.rng) for family in PLAIN * 2]
        for recipe in plain:
            self.runs.run(recipe)
        self.common = {mark for mark, those in self.runs.taking.items() if len(those) >= len(plain) / 4}
        for family in self._special_families(self.calls // 4):
            self.runs.run(self.runs.fresh(family, self.rng))

    def _decides_unreached(self, site: int) -> bool:
        return any(branch not in self.runs.taking for branch in self.outline.comparisons[site].decides)

    def _open_goals(self) -> list[Goal]:
        sites = sorted({site for trace in self.runs.traces.values() for site in trace.seen})
        sites = [site for site in sites if self._decides_unreached(site) or self.runs.is_threshold(site)]
        found = [goal for site in sites for goal in goals(self.outline, site) if goal not in self.runs.taking]
        return sorted(found, key=lambda goal: not self._decides_unreached(goal.site))

    def _starts(self, goal: Goal) -> list[Recipe]:
        """The inputs on which its comparison ran, nearest first. Large ones only if a branch is at stake."""
        runs = self.runs
        near = {each: remoteness(pair) for each in runs.traces if (pair := goal.operands(runs.traces[each]))}
        small = [each for each in near if not runs.is_large(each)]
        return sorted(small or (near if self._decides_unreached(goal.site) else ()), key=near.__getitem__)

    def _steer(self, start: Recipe, goal: Goal) -> bool:
        operands = goal.operands(self.runs.traces[start]) or ()
        counts = all(each.is_integer() for each in operands)
        for knob in sorted(knobs(self.has_features), key=lambda knob: knob.is_count != counts):
            if solved := self.steering.solved(start, goal, knob):
                self.steering.paths[solved] = (*self.steering.paths.get(start, ()), (goal, knob))
                if goal.side and self.runs.run(further := self.steering.further(start, solved, knob)):
                    self.steering.paths[further] = self.steering.paths[solved]
                return True
        return False

    def _steer_all(self) -> None:
        tried: set[Goal] = set()
        while self.runs.calls > self.calls * tuning.VARYING_SHARE:
            if (goal := next((each for each in self._open_goals() if each not in tried), None)) is None:
                return
            tried.add(goal)
            any(self._steer(start, goal) for start in self._starts_in_turn(goal))

    def _starts_in_turn(self, goal: Goal) -> Iterator[Recipe]:
        """First the input that all goals share, so that each turn of it costs one call for them all."""
        runs, starts, untried = self.runs, self._starts(goal), len(self.runs.untried)
        if (first := next((each for each in runs.traces if each in starts), None)) is None:
            return
        yield first
        if not self._decides_unreached(goal.site) or runs.is_large(first):
            return
        if len(runs.untried) > untried and self.has_features:  # objects times features may be what counts
            wide = replace(first, features=self.plan.survey.features(tuning.WIDE[1]))
            yield from [wide] if runs.run(wide) else []
        yield starts[0]

    def _climb(self) -> None:
        """Toward the states that no one number brings about, such as a cluster that empties."""
        for goal in self._open_goals():
            if self.runs.calls > self.calls * tuning.VARYING_SHARE and self._decides_unreached(goal.site):
                starts = [each for each in self._starts(goal) if not self.runs.is_large(each)]
                if len({goal.operands(self.runs.traces[each]) for each in starts}) > 1:
                    self.steering.climbed(starts[0], goal)

    def _sample_again(self) -> None:
        """A shortcut for special data may also want some size, which the first sample lacked."""
        runs, survey = self.runs, self.plan.survey
        # A rare branch may so far have run only on inputs that can show nothing, such as one of equal rows.
        if self.common.issuperset(range(len(self.outline.branches))):
            return
        for family in self._special_families(self.calls // 8):
            n = survey.fewest_clustered + between(self.rng, tuning.EXPLORED_SPARE, tuning.LEAD_OBJECTS)
            runs.run(replace(self.runs.fresh(family, self.rng), n=min(survey.most, n)))
        for steered, path in list(self.steering.paths.items()):
            if path and path[-1][1].is_count and runs.work(steered) < tuning.WORK_PER_SPECIAL_SHAPE:
                self._sample_in_shape(steered, *path[-1])

    def _sample_in_shape(self, steered: Recipe, goal: Goal, knob: Knob) -> None:
        """For a condition that asks for a size and for special data at once."""
        for family in self._special_families(self.calls // 8):
            if self._decides_unreached(goal.site) and self.runs.calls > self.calls * tuning.VARYING_SHARE / 2:
                self.runs.run(knob.at(self.runs.fresh(family, self.rng), knob.of(steered)))

    def _sample_larger(self, names: Iterable[str], is_wanted: Callable[[], object]) -> None:
        """Some states come only with many objects, such as slow convergence."""
        most, work = self.plan.survey.most, 0.0
        for family in names:
            if work > self.calls * tuning.WORK_PER_SMALL_CALL or not is_wanted():
                return
            features = self.plan.survey.features(between(self.rng, 1, tuning.EXPLORED_SPARE))
            recipe = replace(
                self.runs.fresh(family, self.rng),
                n=between(self.rng, max(2, most // 3), most),
                features=features,
            )
            work += self.runs.work(recipe) if self.runs.run(recipe) else 0

    def _tip_forks(self) -> None:
        """Sizes beyond the usual ones are left to the guesses, which try the same constants."""
        runs, left = self.runs, self.runs.calls
        if runs.has_given_up:
            return
        runs.calls, runs.allows_large = int(self.calls * tuning.FORK_SHARE), False
        self._sample_larger(LOPSIDED_STYLES * tuning.LARGER_SAMPLES, lambda: gaps.other_ways(runs))
        for is_first_try in (True, False):
            for goal in gaps.other_ways(runs):
                if goal not in runs.taking and (starts := self._starts(goal)):
                    self._steer(min(starts, key=list(runs.traces).index) if is_first_try else starts[0], goal)
        # What chance alone has brought about may be so for one family only.
        for goal in [mark for mark in runs.taking if isinstance(mark, Goal) and mark not in self.common]:
            is_steered = any(each in self.steering.paths for each in runs.taking[goal])
            if self.outline.comparisons[goal.site].fork and goal.side and not (goal.wants_all or is_steered):
                starts = [
                    each
                    for each in self._starts(goal)
                    if each.family in PLAIN and each not in runs.taking[goal]
                ]
                if starts:
                    self._steer(starts[0], goal)
        runs.calls, runs.allows_large = 0 if runs.has_given_up else left, True

    def _guess(self) -> None:
        """A large constant that cuts, caps or chunks an array meets no comparison."""
        base = replace(self.runs.fresh(PLAIN[0], self.rng), features=self.plan.survey.features(2))
        for field in ("n", "features") if self.has_features else ("n",):
            knob = Knob(field, 1, 1, tuning.MOST_OBJECTS)
            beyond = [each for each in self.outline.counts if self.runs.is_large(knob.at(base, each + 1))]
            for number in beyond[: tuning.MOST_GUESSES]:
                tried = [knob.at(base, number + 1)]
                if not self._answers(tried[0], tuning.WORK_PER_GUESS):
                    break
                if self._has_unreached():
                    self.runs.run(knob.at(base, number), tuning.WORK_PER_GUESS)
                if self._answers(further := knob.at(base, further_than(number)), tuning.WORK_PER_GUESS):
                    tried.append(further)
                self.guessed.append(tuple(tried))
                self._step_by(replace(knob, step=number), base, tried[0])

    def _step_by(self, knob: Knob, small: Recipe, large: Recipe) -> None:
        """A count of blocks stands still under small steps, and follows steps of a whole block."""
        runs = self.runs
        for goal in self._open_goals() if self._has_unreached() else ():
            is_open = goal not in runs.taking and self._decides_unreached(goal.site)
            moves = is_open and goal.operands(runs.run(small)) != goal.operands(runs.traces[large])
            if moves and (solved := self.steering.solved(large, goal, knob)):
                self.steering.paths[solved] = ((goal, knob),)

    def _has_unreached(self) -> bool:
        return any(branch not in self.runs.taking for branch in range(len(self.outline.branches)))

    def _answers(self, recipe: Recipe, allowed_work: float = tuning.WORK_PER_CALL) -> bool:
        trace = self.runs.run(recipe, allowed_work)
        return trace is not None and trace.ending == "answered"

    def _untried(self) -> tuple[str, ...]:
        """The least size and the least width that were wanted, and lie well beyond all that were had."""
        runs, words = self.runs, []
        untried = runs.untried if self._has_unreached() else runs.untried[: self.untried_guesses]
        had = [each for each, trace in runs.traces.items() if trace.ending != "stopped"]
        for field, noun, usual in (
            ("n", "object", self.plan.survey.most),
            ("features", "feature", tuning.WIDE[1]),
        ):
            largest = max(getattr(each, field) for each in had) if had else 0
            enough = further_than(largest) + 1 if largest > usual else usual
            wanted = [size for each in untried if (size := getattr(each, field)) > enough]
            words += [count(min(wanted), noun)] if wanted else []
        return tuple(words)

    def _dearest(self) -> tuple[int, float]:
        longest = max(filter(self.runs.is_large, self.runs.traces), key=lambda each: each.n, default=None)
        return (longest.n, self.runs.work(longest) / tuning.WORK_PER_SMALL_CALL) if longest else (0, 0)

    def leads(self) -> Leads:
        self._guess()
        self.untried_guesses = len(self.runs.untried)
        if self.outline.comparisons or self.outline.branches:
            self._sample()
            self._steer_all()
            self._sample_again()
            self._climb()
            self._sample_larger(PLAIN * tuning.LARGER_SAMPLES, self._has_unreached)
            self._tip_forks()
        runs, pools = self.runs, Pools(self.runs, self.steering, self.common, self.rng)
        pools.fill()
        guarded, (main, others) = pools.large(), pools.small(int(self.calls * tuning.FORK_SHARE))
        leads = [
            lead
            for each in guarded[: tuning.MOST_LARGE_LEADS]
            for lead in large.behind_a_guard(runs, each, self.rng)
        ]
        leads += [large.guessed(runs, each) for each in self.guessed if each not in guarded]
        return Leads(
            self.outline,
            reached=frozenset(mark for mark in runs.taking if isinstance(mark, int)),
            pools=(*main, *others),
            main_pools=len(main),
            large=tuple(leads),
            untried=self._untried(),
            dearest=self._dearest(),
            one_way=gaps.one_way(runs),
            only_on_ties=gaps.only_on_ties(runs),
        )


def explore(subject: Subject, plan: Plan, outline: Outline, rng: Rng) -> tuple[Leads, list[SubjectFailure]]:
    """With the failures that it met, each in a plain call."""
    explorer = _Explorer(subject, plan, outline, rng)
    return explorer.leads(), explorer.runs.failures

"""For each rare path that steering found, many inputs that take it."""

from collections.abc import Iterator
from dataclasses import replace

from clusteraudit.core.chance import Rng, between, pick
from clusteraudit.engine import tuning
from clusteraudit.engine.reading.recipes import PLAIN, Recipe, of_any_family
from clusteraudit.engine.reading.runs import Goal, Mark, Runs
from clusteraudit.engine.reading.steering import Steering
from clusteraudit.subjects.code.outline import bypass

Pool = tuple[Recipe, ...]


class Pools:
    def __init__(self, runs: Runs, steering: Steering, common: set[Mark], rng: Rng) -> None:
        """The `common` marks need no pool."""
        self.runs, self.steering, self.common, self.rng = runs, steering, common, rng

    def _is_main(self, mark: Mark) -> bool:
        """A branch, or a way for a fork to go."""
        return isinstance(mark, int) or bool(
            self.runs.outline.comparisons[mark.site].fork and not mark.wants_all
        )

    def _rare(self) -> Iterator[tuple[Mark, list[Recipe]]]:
        """Branches first and forks next, each with the inputs that take it and get an answer."""
        runs = self.runs
        for mark in sorted(runs.taking, key=lambda each: (isinstance(each, Goal), not self._is_main(each))):
            recipes = [] if mark in self.common else runs.taking[mark]
            if isinstance(mark, Goal) and recipes and not runs.is_threshold(mark.site):
                recipes = [each for each in recipes if self._is_main(mark) and not runs.is_large(each)]
            if answered := [each for each in recipes if runs.traces[each].ending == "answered"]:
                yield mark, answered

    def _small(self) -> dict[Mark, Pool]:
        pools = (
            (mark, tuple(each for each in all_ if not self.runs.is_large(each)))
            for mark, all_ in self._rare()
        )
        return {mark: pool for mark, pool in pools if pool}

    def _varied(self, pool: Pool) -> Recipe | None:
        """Another input like one of those, steered along the same path."""
        rng, paths = self.rng, self.steering.paths
        recipe = of_any_family(
            [each for each in pool if paths.get(each) or each.family not in PLAIN] or pool, rng
        )
        path = paths.get(recipe, ())
        other = self.runs.fresh(pick(rng, PLAIN) if recipe.family in PLAIN and path else recipe.family, rng)
        if not path and rng.random() < (0.5 if recipe.n <= tuning.LEAD_OBJECTS else 0.9):
            nudged = replace(recipe, nudges=(*recipe.nudges, other.seed))
            wider = self.runs.plan.survey.features(other.features + between(rng, 1, tuning.FEW_SPARE))
            reseeded = replace(recipe.reseeded(rng), features=pick(rng, (recipe.features, wider)))
            other = nudged if recipe.nudges else reseeded
        for goal, knob in path:
            start = knob.at(other, knob.of(recipe)) if knob.is_count else other
            if (solved := self.steering.solved(start, goal, knob)) is None:
                return None
            other = solved
        paths.setdefault(other, path)
        return other if self.runs.run(other) else None

    def fill(self) -> None:
        tries: dict[Mark, int] = {}
        while self.runs.calls > 0:
            pools = self._small()
            wanting = [
                mark
                for mark, pool in pools.items()
                if len(pool) < tuning.POOL and tries.get(mark, 0) < tuning.TRIES_PER_POOL
            ]
            if not wanting:
                return
            mark = min(wanting, key=lambda each: tries.get(each, 0) * (1 if self._is_main(each) else 3))
            tries[mark] = tries.get(mark, 0) + 1
            self._varied(pools[mark])

    def _is_decided_by(self, goal: Goal, recipe: Recipe) -> bool:
        """Whether the answer is another if the fork lets every value pass."""
        trace = self.runs.traces[recipe]
        if trace.partition is None or not goal.is_met(trace):
            return False
        return self.runs.aside(recipe, frozenset({bypass(goal.site)})).partition != trace.partition

    def _deciding(self, goal: Goal, pool: Pool, calls: int) -> Pool:
        """A fork may touch a value and leave the answer alone. These are the inputs on which it does not."""
        runs, most = self.runs, self.runs.plan.survey.most
        runs.calls, work = 0 if runs.has_given_up else calls, 0.0
        found = [each for each in pool[: calls // 4] if self._is_decided_by(goal, each)]
        for _ in range(calls):
            if runs.calls <= 0 or len(found) >= tuning.POOL or work > 2 * calls * tuning.WORK_PER_SMALL_CALL:
                break
            if (other := self._varied(pick(self.rng, (tuple(found) or pool, (*found, *pool))))) is None:
                continue
            if not found:  # among more objects, more values go its way
                other = replace(other, n=between(self.rng, other.n, max(other.n, most)))
            if runs.run(other):
                work += runs.work(other)
                found += [other] if other not in found and self._is_decided_by(goal, other) else []
        return tuple(found)

    def _with_named_rows(self) -> Iterator[Pool]:
        """For each pair of rows that the code names, inputs with neighbours there."""
        runs, rng = self.runs, self.rng
        pairs = [
            pair for pair in runs.outline.row_pairs if tuning.FEW_SPARE < pair[1] < runs.plan.survey.most
        ]
        for pair in pairs[: tuning.MOST_ROW_PAIRS]:
            past_guards = [
                each.n for each in self.steering.paths if pair[1] < each.n and not runs.is_large(each)
            ]
            sizes = sorted({pair[1] + 1, *past_guards})
            recipes = (runs.fresh(family, rng) for family in PLAIN * tuning.LARGER_SAMPLES)
            yield tuple(replace(each, n=max(each.n, pick(rng, sizes)), neighbours=pair) for each in recipes)

    def small(self, calls_per_fork: int) -> tuple[list[Pool], list[Pool]]:
        """The main ones, and those that only turn a comparison or leave the answer as it is."""
        main, others, forks = list(self._with_named_rows()), list[Pool](), 0
        for mark, pool in self._small().items():
            if isinstance(mark, Goal) and self._is_main(mark) and forks < tuning.MOST_DECIDING:
                forks += 1
                main += filter(None, [self._deciding(mark, pool, calls_per_fork)])
            (main if isinstance(mark, int) else others).append(pool)
        return list(dict.fromkeys(main)), [pool for pool in dict.fromkeys(others) if pool not in main]

    def large(self) -> list[Pool]:
        """For each path that only large inputs take, the cheapest of them and the dearest."""
        found: list[Pool] = []
        for _, recipes in self._rare():
            if all(map(self.runs.is_large, recipes)) and not any(set(pool) <= set(recipes) for pool in found):
                found.append(tuple(sorted(recipes, key=self.runs.work)[:: max(1, len(recipes) - 1)]))
        return found

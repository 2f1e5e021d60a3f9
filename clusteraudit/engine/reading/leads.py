"""What reading a subject gives the search of every law: its constants, and inputs that take rare paths."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clusteraudit.core.chance import Rng, pick
from clusteraudit.core.inputs import Input
from clusteraudit.engine import tuning
from clusteraudit.engine.reading.recipes import PLAIN, Recipe, of_any_family
from clusteraudit.subjects.code.outline import Fork, Outline


@dataclass(frozen=True)
class LargeLead:
    """Inputs beyond the usual sizes. Each law can afford only a few."""

    recipes: tuple[Recipe, ...]
    inputs: int
    trials: int = tuning.TRIALS_PER_LARGE_LEAD
    """On each input, under a law whose changes differ in strength."""

    def variants(self, rng: Rng, two_features: int) -> Iterator[Recipe]:
        """Families take turns, since a fault may show on one sort of shape alone.

        Points on a line have no rotation and no other column order, so most get `two_features`.
        """
        names = [PLAIN[place] for place in rng.permutation(len(PLAIN))]
        for turn in range(self.inputs):
            recipe = self.recipes[-1 - turn % len(self.recipes)]
            if recipe.features == 1 and turn >= min(len(self.recipes), self.inputs - 1):
                recipe = replace(recipe, features=two_features)
            if turn < len(self.recipes) and (recipe.offset or recipe.scale != 1 or recipe.outlier):
                yield recipe  # other values may miss what these were steered to
            elif recipe.family in PLAIN:
                yield replace(recipe.reseeded(rng), family=names[turn % len(names)])
            else:
                yield recipe.reseeded(rng)


@dataclass(frozen=True)
class Leads:
    outline: Outline = Outline(unread="it was not read")  # noqa: RUF009
    reached: frozenset[int] = frozenset()
    """The branches that ran before any law was searched."""
    pools: tuple[tuple[Recipe, ...], ...] = ()
    """For each rare path, inputs that take it."""
    main_pools: int = 0
    """So many of them, at the front, take a rare branch or fork."""
    large: tuple[LargeLead, ...] = ()
    untried: tuple[str, ...] = ()
    """The sizes that its code calls for, and that were beyond the limits."""
    dearest: tuple[int, float] = (0, 0)
    """The most objects that were tried, and what that call cost, in calls on a small input."""
    one_way: tuple[Fork, ...] = ()
    only_on_ties: tuple[int, ...] = ()
    """The branches that no input without ties was seen to take."""

    @property
    def unreached(self) -> frozenset[int]:
        return frozenset(range(len(self.outline.branches))) - self.reached

    @property
    def share(self) -> float:
        """Of a law's inputs, those that come from the pools. A main one counts twice."""
        return min(tuning.MOST_LEAD_SHARE, tuning.LEAD_SHARE * (len(self.pools) + self.main_pools))

    def is_large(self, x: Input, usual_objects: int) -> bool:
        """Whether it has the shape of a large lead."""
        shapes = ((recipe.n, recipe.features) for lead in self.large for recipe in lead.recipes)
        return any(x.n == n and (n > usual_objects or x.features >= features) for n, features in shapes)

    def trials_on(self, variant: Recipe) -> int:
        return max(lead.trials for lead in self.large for each in lead.recipes if each.n == variant.n)

    def calls_for(self, n: int) -> float:
        """What a call on that many objects costs the shrinker, beyond what their values do."""
        most, calls = self.dearest
        return min(calls * (n / most) ** 2, tuning.MOST_CALLS_PER_CALL) if tuning.WIDE[1] < n <= most else 0

    def recipe(self, rng: Rng) -> Recipe:
        main, others = self.pools[: self.main_pools], self.pools[self.main_pools :]
        pools = main if main and (not others or rng.random() < tuning.MAIN_POOL_SHARE) else others
        return of_any_family(pick(rng, pools), rng)

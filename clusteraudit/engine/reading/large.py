"""How many inputs beyond the usual sizes each law gets.

Most guards on size only save time or memory. Where the code behind one is seen to do what the code before it
does, the laws' small trials speak for both, and few large ones are needed.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from clusteraudit.core.chance import Rng, between, decades, pick
from clusteraudit.engine import tuning
from clusteraudit.engine.reading.leads import LargeLead
from clusteraudit.engine.reading.recipes import PLAIN, Recipe, families
from clusteraudit.engine.reading.runs import Runs


def _lead(runs: Runs, recipes: tuple[Recipe, ...], allowance: tuple[int, float]) -> LargeLead:
    fewest, work_per_trial = allowance
    affordable = int(runs.plan.general_trials * work_per_trial / max(map(runs.work, recipes)))
    return LargeLead(recipes, min(max(fewest, affordable), tuning.MOST_LARGE_INPUTS))


def _guards(runs: Runs, recipe: Recipe) -> dict[int, int]:
    """Each branch that it takes and no small input does, with the other branch of that condition."""
    branches, taken = runs.outline.branches, runs.traces[recipe].branches
    others = {each: each + (1 if branches[each].way == "true" else -1) for each in taken}
    return {
        each: other
        for each, other in others.items()
        if branches[each].code.startswith("if ") and all(map(runs.is_large, runs.taking[each]))
    }


def _small_inputs(runs: Runs, rng: Rng) -> Iterator[Recipe]:
    """At scales and offsets that show a loss of digits, and of every family."""
    plan = runs.plan
    for family in (*PLAIN, *families(plan.kind)):
        yield runs.fresh(family, rng)
    for family in PLAIN * 2:
        recipe = runs.fresh(family, rng)
        yield replace(recipe, n=between(rng, recipe.n, max(recipe.n, plan.survey.most // 3)))
        yield replace(recipe, scale=recipe.scale * decades(rng, 6, 12) ** pick(rng, (1, -1)))
        yield replace(recipe, offset=recipe.scale * decades(rng, 6, 10))


def _agree(runs: Runs, recipe: Recipe, forced: frozenset[int]) -> bool | None:
    """Whether it answers alike if made to take those branches. None if that input says nothing."""
    usual = runs.traces.get(recipe) or runs.aside(recipe, frozenset())
    if usual.partition is None:
        return False if runs.is_large(recipe) else None
    other = runs.aside(recipe, forced).partition
    if other == usual.partition:
        return None if usual.partition.trivial else True
    if other is None or other.count != usual.partition.count or runs.is_large(recipe):
        return False
    return None if recipe.build(runs.plan.kind, runs.plan.k).tied else False


def _first_unlike(runs: Runs, recipes: Iterable[Recipe], forced: frozenset[int]) -> Recipe | None:
    """The first on which the answers differ. If under a third say anything, the first of all."""
    found: dict[Recipe, bool | None] = {}
    for recipe in recipes:
        found[recipe] = _agree(runs, recipe, forced)
        if found[recipe] is False:
            return recipe
    return None if 3 * sum(map(bool, found.values())) >= len(found) else next(iter(found))


def _large_inputs(recipe: Recipe, rng: Rng) -> list[Recipe]:
    others = [family for family in tuning.TELLING_FAMILIES if family != recipe.family]
    return [recipe, *(replace(recipe.reseeded(rng), family=each) for each in others[: tuning.MORE_COMPARED])]


def behind_a_guard(runs: Runs, recipes: tuple[Recipe, ...], rng: Rng) -> list[LargeLead]:
    """Small inputs are forced past it, and large ones are kept from it. The recipes come cheapest first."""
    cheapest, dearest = recipes[0], recipes[-1]
    guards, full = _guards(runs, cheapest), _lead(runs, recipes, tuning.LARGE_UNLIKE)
    is_one_guard = guards and guards == _guards(runs, dearest) and not guards.keys() & guards.values()
    if not is_one_guard or cheapest.family not in PLAIN:
        return [full]
    if unlike := _first_unlike(runs, _small_inputs(runs, rng), frozenset(guards)):
        # If it takes an extreme scale or offset to tell the paths apart, large inputs get that too.
        extreme = replace(cheapest, scale=unlike.scale, offset=unlike.offset)
        return [full] if extreme == cheapest else [full, LargeLead((extreme,), tuning.EXTREME_INPUTS)]
    if _first_unlike(runs, _large_inputs(dearest, rng), frozenset(guards.values())):
        return [full]
    return [replace(_lead(runs, (cheapest,), tuning.LARGE_ALIKE), trials=1)]


def guessed(runs: Runs, recipes: tuple[Recipe, ...]) -> LargeLead:
    return _lead(runs, recipes, tuning.LARGE_GUESSED)

"""What ran, and yet may hide a fault: forks that went one way, and branches that only ties led to."""

from clusteraudit.engine.reading.runs import Goal, Runs
from clusteraudit.subjects.code.outline import Fork


def _sides(runs: Runs, site: int) -> set[int]:
    """Of the left operand: -1 for below the right, 1 for above, 0 for equal."""
    pairs = (pair for trace in runs.traces.values() for pair in trace.seen.get(site, ()))
    equal_side = runs.outline.comparisons[site].equal_side
    return {(left > right) - (left < right) or equal_side for left, right in pairs}


def other_ways(runs: Runs) -> list[Goal]:
    """For each fork that ran, the ways that no value went."""
    found = []
    for site, comparison in enumerate(runs.outline.comparisons):
        if not comparison.fork or not (sides := _sides(runs, site)):
            continue
        if comparison.is_equality:
            found += [] if 0 in sides else [Goal(site, "nearest", 0)]
        else:
            ways = Goal(site, "highest", 1), Goal(site, "lowest", -1)
            found += [goal for goal in ways if goal.side not in sides]
    return found


def one_way(runs: Runs) -> tuple[Fork, ...]:
    forks = (runs.outline.comparisons[goal.site].fork for goal in other_ways(runs))
    return tuple(dict.fromkeys(fork for fork in forks if fork))


def only_on_ties(runs: Runs) -> tuple[int, ...]:
    """There the judge may have to take a fault for a way of breaking them."""
    plan, found = runs.plan, []
    for branch in range(len(runs.outline.branches)):
        recipes = runs.taking.get(branch, ())
        if recipes and all(
            not runs.is_large(each) and each.build(plan.kind, plan.k).tied for each in recipes
        ):
            found.append(branch)
    return tuple(found)

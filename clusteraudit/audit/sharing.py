"""Fewer calls that prove as much: which laws are searched together, and which wait for another's witness."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from clusteraudit.audit.tasks import Cell, ConditionsTask, ScreenTask
from clusteraudit.engine import tuning
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.screen import can_screen
from clusteraudit.laws import SCREENED
from clusteraudit.laws.law import MOST_TELLING_FIRST, ChangeLaw, Law
from clusteraudit.laws.repeat import DETERMINISM
from clusteraudit.results.result import Result, Via
from clusteraudit.results.verdict import SCOPES, Excuse, Scope, Verdict


def most_telling_first(cells: Sequence[Cell], laws: Mapping[str, Law]) -> list[Cell]:
    """A law that may settle an axiom counts as one.

    The data comes first, as its searches are the longest. There, so does any law for which another waits.
    """
    awaited = {
        cell
        for name, scope in cells
        if scope == "data" or laws[name].group == "axiom"
        for cell in narrower(laws[name], scope, cells)
    }

    def rank(cell: Cell) -> tuple[int, bool]:
        name, scope = cell
        return MOST_TELLING_FIRST.index("axiom" if cell in awaited else laws[name].group), scope != "data"

    return sorted(cells, key=rank)


def screens(cells: Sequence[Cell], plan: Plan) -> list[ScreenTask]:
    """They do not depend on the number of workers, so neither does the report."""
    tasks: list[ScreenTask] = []
    for scope in SCOPES:
        laws = [law for law in SCREENED if (law.name, scope) in cells and can_screen(law, scope, plan)]
        if len(laws) > 1:
            trials = max(plan.trials_of(law, scope) for law in laws)
            parts = min(tuning.SCREEN_PARTS, max(1, trials // tuning.TRIALS_PER_PART[scope]))
            tasks += [
                ScreenTask(tuple(law.name for law in laws), scope, part, parts) for part in range(parts)
            ]
    return tasks


def conditions(tasks: Sequence[ScreenTask]) -> list[ConditionsTask]:
    scopes = tuple(task.scope for task in tasks if task.part == 0 and DETERMINISM.name in task.laws)
    return [ConditionsTask(scopes)] if scopes else []


def held_in_all(shares: Sequence[Result]) -> Result | None:
    """The whole result, unless some part has left the law in doubt."""
    if any(each.verdict != Verdict.HELD for each in shares):
        return None
    excused = sum((Counter(each.excused) for each in shares), Counter[Excuse]())
    return replace(
        max(shares, key=lambda each: each.trials),
        trials=sum(each.trials for each in shares),
        calls=sum(each.calls for each in shares),
        excused={excuse: excused[excuse] for excuse in Excuse if excused[excuse]},
        via=None,
    )


def after_screen(own: Result, shares: Sequence[Result]) -> Result:
    """The result of a law's own search. It stands, unless it has missed a failure that the screen met."""
    failures = (each for each in shares if each.verdict in (Verdict.VIOLATED, Verdict.ERROR))
    gravest = min([own, *failures], key=lambda each: list(Verdict).index(each.verdict))
    return replace(gravest, calls=own.calls + sum(each.calls for each in shares))


def narrower(law: Law, scope: Scope, cells: Collection[Cell]) -> list[Cell]:
    if not isinstance(law, ChangeLaw):
        return []
    names = (*law.includes, *(law.includes_on_data if scope == "data" else ()))
    return [(name, scope) for name in names if (name, scope) in cells]


def _rank(result: Result) -> int:
    """The most objects moved on the data, or the smallest witness in general."""
    if result.impact:
        return -result.impact.moved
    return result.witness.trial.objects if result.witness else 0


def carried_over(law: Law, found: Iterable[Result]) -> Result | None:
    """A narrower law's violation. Its trials are this law's too, with the same conclusion and judge."""
    for other in sorted(found, key=_rank):
        witness = other.witness
        if other.verdict != Verdict.VIOLATED or not witness or not witness.first:
            continue
        assert isinstance(law, ChangeLaw)
        if (law.pair_by_pair or law.affords(witness.trial)) and law.premise(witness.trial, witness.first):
            change = law.tell(witness.trial, witness.first, witness.names)
            witness, via = replace(witness, law=law.name, change=change), Via((other.law,), other.scope)
            return replace(other, law=law.name, calls=0, witness=witness, via=other.via or via)
    return None

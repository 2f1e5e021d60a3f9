"""Makes a comparison go another way, by turning one number of a recipe and following the operands."""

import math
from dataclasses import dataclass, replace
from typing import Any

from clusteraudit.core.chance import Rng, decades
from clusteraudit.engine import tuning
from clusteraudit.engine.reading.recipes import Recipe
from clusteraudit.engine.reading.runs import Goal, Runs
from clusteraudit.subjects.code.outline import Operands

_Point = tuple[float, Operands]


@dataclass(frozen=True)
class Knob:
    field: str
    step: float
    """The first turn, which shows whether the operands follow it. For a scale, it is a factor."""
    low: float
    high: float

    @property
    def is_count(self) -> bool:
        return self.field in ("n", "features")

    def of(self, recipe: Recipe) -> float:
        return float(getattr(recipe, self.field))

    def at(self, recipe: Recipe, value: float) -> Recipe:
        turned: dict[str, Any] = {self.field: int(value) if self.is_count else value}
        return replace(recipe, **turned)

    def after(self, value: float) -> float:
        return value * self.step if self.field == "scale" else value + self.step


def knobs(has_features: bool) -> list[Knob]:
    """Steps of a dozen objects keep clusters equal in size. Matrices move by factors of e**turn."""
    farthest = tuning.FARTHEST_OFFSET if has_features else 8
    return [
        Knob("scale", 2, 1e-15, 1e15),
        Knob("offset", 1, -1e12 if has_features else 0, 1e12),
        Knob("n", 1, 2, 1e12),
        *([Knob("features", 1, 1, 1e12)] if has_features else []),
        Knob("n", 12, 2, 1e12),
        Knob("outlier", 0.5, -farthest, farthest),
        Knob("blend", 0.2, -4, 4),
    ]


def further_than(count: float) -> float:
    return min(count * tuning.FURTHER, count + tuning.MOST_FURTHER)


def _gap(operands: Operands) -> float:
    return operands[0] - operands[1]


def remoteness(operands: Operands) -> float:
    """From 0 for equal operands to 2, or their difference if that is all there is to go by."""
    left, right = operands
    return abs(left - right) / max(abs(left), abs(right)) if left and right else abs(left - right)


def _root(one: _Point, other: _Point, knob: Knob) -> float | None:
    """Where the operands would be equal: by a power law for sizes and scales, else by a line."""
    (start, first), (end, second) = one, other
    if math.isclose(_gap(first), _gap(second), rel_tol=1e-12) and math.isclose(first[0], second[0]):
        return None
    if (knob.is_count or knob.field == "scale") and first[0] * first[1] > 0 < second[0] * second[1]:
        before, after = math.log(first[0] / first[1]), math.log(second[0] / second[1])
        if abs(after - before) < 1e-9:
            return None
        return end * math.exp(max(-80, min(80, math.log(end / start) * after / (before - after))))
    if _gap(first) == _gap(second):
        return None
    return end + (end - start) * _gap(second) / (_gap(first) - _gap(second))


class Steering:
    def __init__(self, runs: Runs, rng: Rng) -> None:
        self.runs, self.rng = runs, rng
        self.paths: dict[Recipe, tuple[tuple[Goal, Knob], ...]] = {}
        """The goals that each input was steered to, in order."""

    def _is_steady(self, start: Recipe, goal: Goal, knob: Knob, points: list[_Point], root: float) -> bool:
        """Another size is another sample. Before a costly leap, a second step must point the same way."""
        turn = knob.after(points[-1][0])
        operands = goal.operands(self.runs.run(knob.at(start, turn)))
        again = operands and _root(points[-1], (turn, operands), knob)
        if not again or min(again, root) <= 0:
            return False
        return abs(math.log(again / root)) <= 0.1 * abs(math.log(root / points[0][0]))

    def solved(self, start: Recipe, goal: Goal, knob: Knob) -> Recipe | None:
        """By secants. Past a turn at which the comparison no longer runs, as in a band, by bisection."""
        runs, margin = self.runs, decades(self.rng, *tuning.MARGIN_DECADES)
        if goal.is_met(trace := runs.run(start)):
            return start
        if (first := goal.operands(trace)) is None:
            return None
        points, turn, too_far = [(knob.of(start), first)], knob.after(knob.of(start)), None
        for _ in range(tuning.SECANT_STEPS):
            trace = runs.run(recipe := knob.at(start, turn))
            if goal.is_met(trace):
                return recipe
            if trace is None:
                return None
            if (operands := goal.operands(trace)) is None:
                too_far, margin = turn, max(margin / 30, 1e-8)
            elif len(points) > 2 and abs(_gap(operands)) >= max(abs(_gap(each)) for _, each in points[-2:]):
                return None
            else:
                points.append((turn, operands))
            last = points[-1][0]
            root = _root(points[-2], points[-1], knob) if len(points) > 1 else (last + turn) / 2
            if root is None:
                return None
            if knob.is_count and len(points) == 2 and not self._is_steady(start, goal, knob, points, root):
                return None
            turn = self._beyond(root, last, margin if goal.side else 0, knob)
            if too_far is not None and (turn - too_far) * (last - too_far) <= 0:
                turn = self._beyond((last + too_far) / 2, last, 0, knob)
            if not knob.low <= turn <= knob.high or turn in (too_far, *(each for each, _ in points)):
                return None
        return None

    @staticmethod
    def _beyond(root: float, last: float, margin: float, knob: Knob) -> float:
        if not knob.is_count:
            return root + math.copysign(margin * abs(root), root - last)
        if not margin:
            return round(root)
        return math.floor(root + 1e-6) + 1 if root > last - 1e-6 else math.ceil(root - 1e-6) - 1

    def further(self, start: Recipe, solved: Recipe, knob: Knob) -> Recipe:
        """Just past a guard, the code behind it may have little to do."""
        was, now = knob.of(start), knob.of(solved)
        factor = further_than(now) / now if knob.is_count else decades(self.rng, 0.1, 2)
        if knob.is_count or knob.field == "scale":
            turn = now * factor if now > was else now / factor
        else:
            turn = was + (now - was) * factor
        return knob.at(solved, min(knob.high, max(knob.low, turn)))

    def climbed(self, start: Recipe, goal: Goal) -> Recipe | None:
        """Small random steps, each kept if the operands are no further apart."""
        best, operands = start, goal.operands(self.runs.run(start))
        for _ in range(tuning.CLIMBING_STEPS):
            trace = self.runs.run(step := replace(best, nudges=(*best.nudges, int(self.rng.integers(2**32)))))
            if goal.is_met(trace):
                return step
            if operands and (new := goal.operands(trace)) and remoteness(new) <= remoteness(operands):
                best, operands = step, new
        return None

"""Traced calls of a subject, within a budget of calls and work, and within limits that keep memory safe."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from clusteraudit.core.chance import Rng
from clusteraudit.engine import tuning
from clusteraudit.engine.plan import Plan
from clusteraudit.engine.reading.recipes import PLAIN, Recipe, fresh
from clusteraudit.subjects.code.outline import Operands, Outline, Trace
from clusteraudit.subjects.code.probes import VALUES_PER_OPERATION
from clusteraudit.subjects.subject import Subject, SubjectFailure


class Goal(NamedTuple):
    """That at one end of what a comparison sees, its left operand is below, at or above its right."""

    site: int
    end: Literal["lowest", "highest", "nearest"]
    side: int

    def operands(self, trace: Trace | None) -> Operands | None:
        seen = trace and trace.seen.get(self.site)
        return getattr(seen, self.end) if seen else None

    @property
    def wants_all(self) -> bool:
        """Whether every value must go that way, and not just one."""
        return (self.end, self.side) in (("lowest", 1), ("highest", -1))

    def is_met(self, trace: Trace | None) -> bool:
        if (operands := self.operands(trace)) is None:
            return False
        left, right = operands
        return (left - right) * self.side > 0 if self.side else math.isclose(left, right, rel_tol=1e-12)


Mark = int | Goal
"""A branch, or a way for a comparison to go."""


def goals(outline: Outline, site: int) -> list[Goal]:
    if outline.comparisons[site].is_equality:
        return [Goal(site, "nearest", 0)]
    return [
        Goal(site, "highest", 1),
        Goal(site, "lowest", -1),
        Goal(site, "lowest", 1),
        Goal(site, "highest", -1),
    ]


def _power(small: float, double: float) -> float:
    return max(0.0, math.log2(max(1, double) / max(1, small)))


class Runs:
    def __init__(self, subject: Subject, plan: Plan, outline: Outline, calls: int) -> None:
        self.subject, self.plan, self.outline, self.calls = subject, plan, outline, calls
        self.traces: dict[Recipe, Trace] = {}
        self.taking: dict[Mark, list[Recipe]] = {}
        """The inputs on which each mark was reached."""
        self.failures: list[SubjectFailure] = []
        self.untried: list[Recipe] = []
        self.allows_large = True
        self.has_given_up = False
        """Whether a small input has cost the subject's process, or all the work that a call may do."""
        self._large_work = 0.0

    def is_large(self, recipe: Recipe) -> bool:
        return recipe.n > self.plan.survey.most or recipe.features > tuning.WIDE[1]

    def fresh(self, family: str, rng: Rng) -> Recipe:
        return fresh(family, self.plan.survey, self.plan.kind, rng)

    def is_threshold(self, site: int) -> bool:
        """Whether that comparison is written out, and one of its operands is always the same."""
        seen = [pair for trace in self.traces.values() for pair in trace.seen.get(site, ())]
        is_fixed = any(len({pair[side] for pair in seen}) == 1 for side in (0, 1))
        return is_fixed and self.outline.comparisons[site].is_written

    def work(self, recipe: Recipe) -> float:
        """Compiled code cannot be watched, so it is taken to look at every pair."""
        trace = self.traces[recipe]
        pairs = 0 if self.plan.kind.sparse else recipe.n**2 * (1 + recipe.features / 8)
        return max(pairs, trace.operations * VALUES_PER_OPERATION + trace.values)

    def _give_up(self) -> None:
        self.calls, self.has_given_up = 0, True

    def _traced(self, recipe: Recipe, allowed_work: float, forced: frozenset[int] = frozenset()) -> Trace:
        plan = self.plan
        self.calls -= 1
        x = recipe.build(plan.kind, plan.k)
        try:
            trace = self.subject.trace(x, plan.k, allowed_work, forced)
        except SubjectFailure as failure:
            trace = Trace(ending="stopped" if failure.how == "hung" else "failed")
        if trace.ending == "stopped":
            self.subject.close()  # it may have been in the middle of filling a cache
        if forced:  # what goes wrong on a path that it would not take is no fault of its own
            return trace
        if trace.ending == "failed" or (trace.ending == "stopped" and not self.is_large(recipe)):
            try:
                self.subject.call(x, plan.k)
            except SubjectFailure as failure:
                self.failures.append(failure)
                if failure.fatal:
                    self._give_up()
        return trace

    def aside(self, recipe: Recipe, forced: frozenset[int]) -> Trace:
        """A call that counts for no branch, on a small input or one of a shape that has been run."""
        if self.has_given_up:
            return Trace(ending="stopped")
        return self._traced(recipe, tuning.WORK_PER_CALL, forced)

    @cached_property
    def _growth(self) -> tuple[Recipe, Trace, float, float, float, float]:
        """From three small inputs: how its largest array grows, and the lines that libraries run for it."""
        survey, kind, k = self.plan.survey, self.plan.kind, self.plan.k
        n = min(survey.most, max(tuning.GROWTH_OBJECTS, 2 * survey.fewest_clustered))
        whole = Recipe(PLAIN[0], 0, n, survey.features(4), survey.scale)
        half = replace(whole, n=max(survey.fewest, n // 2))
        wide = replace(whole, features=survey.features(2 * whole.features))
        traces = [self._traced(each, tuning.WORK_PER_CALL) for each in (whole, half, wide)]
        try:
            lines = [self.subject.steps(each.build(kind, k), k, 10**6) for each in (whole, half)]
        except SubjectFailure:
            lines = [0, 0]
        own, by_n, by_width = traces[0], traces[1].largest, traces[2].largest
        hidden = lines[0] if lines[0] > 5 * own.operations else 0
        powers = _power(by_n, own.largest), _power(own.largest, by_width)
        return whole, own, *powers, hidden, _power(lines[1], lines[0])

    def _is_within_limits(self, recipe: Recipe) -> bool:
        cells = recipe.n * recipe.features
        if max(recipe.n, recipe.features) > tuning.MOST_OBJECTS or cells > tuning.MOST_COORDINATES:
            return False
        small, trace, by_n, by_width, lines, lines_by_n = self._growth
        longer, wider = recipe.n / small.n, recipe.features / small.features
        fits = trace.largest * longer**by_n * wider**by_width <= tuning.LARGEST_ARRAY
        return bool(fits and lines * longer**lines_by_n * VALUES_PER_OPERATION <= tuning.WORK_PER_CALL)

    def _is_taken(self, recipe: Recipe) -> bool:
        survey = self.plan.survey
        if recipe.family not in PLAIN and self.plan.kind.sparse and recipe.n > tuning.MOST_DENSE_NODES:
            return False
        in_range = survey.fewest_clustered <= recipe.n <= (survey.limits.max_objects or recipe.n)
        return in_range and recipe.features == survey.features(recipe.features)

    def run(self, recipe: Recipe, allowed_work: float = tuning.WORK_PER_CALL) -> Trace | None:
        """None if it cannot be afforded."""
        if recipe in self.traces:
            return self.traces[recipe]
        if self.calls <= 0 or not self._is_taken(recipe):
            return None
        is_large = self.is_large(recipe)
        if is_large and not self.allows_large:
            return None
        if is_large and (self._large_work >= tuning.LARGE_WORK or not self._is_within_limits(recipe)):
            self.untried.append(recipe)
            return None
        trace = self.traces[recipe] = self._traced(recipe, allowed_work)
        self._large_work += self.work(recipe) if is_large else 0
        if trace.ending == "stopped":
            self.untried.append(recipe)
            if not is_large:
                self._give_up()
        met = [goal for site in trace.seen for goal in goals(self.outline, site) if goal.is_met(trace)]
        marks: list[Mark] = [*sorted(trace.branches), *met]
        for mark in marks:
            self.taking.setdefault(mark, []).append(recipe)
        return trace

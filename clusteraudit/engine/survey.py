"""Finds the sizes, features and scale at which a subject answers, and answers non-trivially."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from clusteraudit.core.answers import Answer
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input, Points
from clusteraudit.core.manners import PRECOMPUTED, PREDICT, REFERENCE, WEIGHTED
from clusteraudit.core.wording import sentence
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.families import blobs
from clusteraudit.engine.tuning import BUDGETS, HEAVY_LINES, LIGHT_LINES, WIDE, Budget
from clusteraudit.laws.no_crash import awkward
from clusteraudit.results.result import Limits
from clusteraudit.subjects.subject import Cost, Subject, SubjectFailure

_SIZES_ABOVE_K = (*range(1, 11), 13, 17, 23, 31, 45, 61, 101)
_FIRST_SIZES_ABOVE_K = (3, 23, 101)


@dataclass(frozen=True)
class Survey:
    """Its defaults are what is assumed of a subject until a survey has succeeded."""

    k: int | None = None
    fewest: int = 2
    """The fewest objects for which it answers."""
    fewest_clustered: int = 2
    """The fewest objects that it was seen to cluster non-trivially."""
    most: int = 2
    """The most objects to generate."""
    scale: float = 1.0
    """The distance between neighbours at which it did."""
    limits: Limits = Limits()  # noqa: RUF009
    budget: Budget = BUDGETS["light"]
    notes: tuple[str, ...] = ()
    failures: tuple[SubjectFailure, ...] = ()
    """All that the survey met, refusals too."""
    refused_manners: Mapping[str, str] = field(default_factory=dict)
    fixed_features: int | None = None
    ignores_scale: bool = False
    """Whether it has no k, and yet answered a plain input alike at scales far apart."""

    def features(self, wanted: int) -> int:
        """The nearest number that the subject takes."""
        return self.fixed_features or max(
            self.limits.min_features or 1, min(wanted, self.limits.max_features or wanted)
        )

    def is_beyond_limits(self, x: Input, k: int | None) -> bool:
        if x.n < self.fewest or (x.features and x.features != self.features(x.features)):
            return True
        if k is None or self.k is None or k == self.k:
            return False
        # The survey saw only one k, and the subject's least size may grow with it.
        return k >= x.n - 1 or (self.fewest > self.k + 1 and x.n * self.k < self.fewest * k)

    def is_refusal(self, failure: SubjectFailure) -> bool:
        """Whether it only turned down, in the agreed way, an input that it need not take."""
        x, k = failure.x, failure.k
        if x is None or failure.fatal:
            return False
        if (k or 0) > x.told_apart or not x.is_valid:
            return True
        # The survey looks for a most of features only among the usual widths.
        return failure.how == "objected" and (self.is_beyond_limits(x, k) or is_too_wide(x))


def is_too_wide(x: Input) -> bool:
    return x.ids is None and x.features > max(WIDE[1], 2 * x.n)


def rescaled(
    answer_to: Callable[[Input], Answer], x: Input, steps: int, decades: float
) -> tuple[Input, float] | None:
    """x, spread or squeezed by up to so many decades until its answer is not trivial; and the factor."""
    low, high, power, scaled = -decades, decades, 0.0, x
    for _ in range(steps):
        answer = answer_to(scaled)
        if not answer.trivial:
            return scaled, 10**power
        low, high = (power, high) if answer.count == 1 else (low, power)
        power = (low + high) / 2
        scaled = x.spread(10**power)
    return None


def plain_input(kind: type[Input], n: int, features: int, k: int | None, rng: Rng) -> Input:
    """Clear clusters of equal size."""
    return kind.from_points(blobs(rng.permutation(n) % (k or 2), features, 8.0, rng))


def _declines(manner: str, failure: SubjectFailure) -> bool:
    """Whether a failure on a plain input says that it has no such manner, and is no crash in one."""
    if failure.fatal:
        return False
    if manner == PRECOMPUTED:  # having a `metric` never promised this one
        return True
    if failure.error_name == "NotImplementedError":
        return True
    if manner == PREDICT:  # as under scikit-learn's available_if
        return failure.error_name == "AttributeError" and "predict" in failure.cause
    return failure.how == "objected" and "weight" in failure.cause.casefold()


class _Surveyor:
    def __init__(self, subject: Subject, kind: type[Input], k: int | None, rng: Rng) -> None:
        self.caller, self.kind, self.k, self.rng = Caller(subject), kind, k, rng
        self.failures: list[SubjectFailure] = []
        self.notes: list[str] = []

    def probe(self, n: int, features: int) -> Input:
        return plain_input(self.kind, n, features, self.k, self.rng)

    def works(self, n: int, features: int) -> bool:
        try:
            self.caller.run(self.probe(n, features), self.k)
        except SubjectFailure as failure:
            self.failures.append(failure)
            return False
        return True

    def first_working(self, sizes: Sequence[int], widths: Sequence[int]) -> tuple[int, int]:
        """A size and a number of features that the subject takes. Gives up early on one that always fails."""
        for features in dict.fromkeys(widths):
            for n in dict.fromkeys(sizes):
                if self.works(n, features):
                    return n, features
                if sum(2 if each.how == "hung" else each.fatal for each in self.failures) >= 4:
                    raise self.failures[0]
        raise self.failures[0]

    def feature_limits(self, n: int, working: int) -> tuple[int | None, int | None]:
        """The fewest and the most features, where it has such limits."""

        def last_working(good: int, bad: int) -> int:
            while abs(bad - good) > 1:
                middle = (good + bad) // 2
                good, bad = (middle, bad) if self.works(n, middle) else (good, middle)
            return good

        high = None
        low = self.caller.subject.spec.min_features
        if working > (low or 1) and not self.works(n, low or 1):
            low = last_working(working, low or 1)
            self.notes.append(
                f"Generated points have at least {low} features. With fewer, {self.failures[-1]}"
            )
        if not self.works(n, wide := working + WIDE[0]) and self.failures[-1].how == "objected":
            high = last_working(working, wide)
        elif not self.works(n, working + 1) and not self.works(n, working + 2):
            high = working
        if high:
            self.notes.append(
                f"Generated points have at most {high} features. With more, {self.failures[-1]}"
            )
        return low, high

    def first_clustered(self, sizes: Sequence[int], features: int) -> tuple[int, float] | None:
        """A size and a scale. An extreme scale comes last: there, rounding alone may part a few objects."""
        extreme = None
        for n in sizes:
            try:
                found = rescaled(lambda x: self.caller.run(x, self.k), self.probe(n, features), 9, 24)
            except SubjectFailure as failure:
                self.failures.append(failure)
                if failure.fatal:
                    break
                continue
            if found and 1e-7 < found[1] < 1e7:
                return n, found[1]
            extreme = extreme or (found and (n, found[1]))
        return extreme

    def refused_manners(self, x: Input) -> dict[str, str]:
        """Those that it seems to offer and yet turns down on a plain input, each with its words."""
        refused = {}
        offered = self.caller.subject.traits.manners
        for manner in filter(offered.__contains__, (PRECOMPUTED, PREDICT, WEIGHTED, REFERENCE)):
            try:
                self.caller.run(replace(x, manner=manner, weights=np.ones(x.n, dtype=np.intp)), self.k)
            except SubjectFailure as failure:  # any but a refusal is for that manner's law to meet again
                if manner == REFERENCE:
                    self.notes.append(sentence(f"On a plain input of {x.n} objects, {failure}"))
                elif _declines(manner, failure):
                    refused[manner] = failure.cause
        return refused

    def ignores_scale(self, x: Input) -> bool:
        try:
            answers = {self.caller.run(x.spread(factor), self.k) for factor in (1e-3, 1, 1e3)}
        except SubjectFailure as failure:
            self.failures.append(failure)
            return False
        return len(answers) == 1 and not answers.pop().trivial

    def try_awkward(self, x: Input) -> None:
        """Every gate heeds crashes, so a few likely ones are looked for whatever laws were named."""
        for each in awkward(x, self.rng):
            try:
                self.caller.run(each, self.k)
            except SubjectFailure as failure:
                self.failures.append(failure)
                if failure.fatal:
                    return


def cost_of(subject: Subject, x: Input, k: int | None, met: list[SubjectFailure]) -> Cost:
    """A failure on the way is added to `met`."""
    if subject.traits.cost:
        return subject.traits.cost
    try:
        lines = subject.steps(x, k, HEAVY_LINES)
    except SubjectFailure as failure:
        if failure.how != "hung":  # tracing slows it
            met.append(failure)
        return "medium"
    return "light" if lines < LIGHT_LINES else "medium" if lines < HEAVY_LINES else "heavy"


def beyond_three(k: int | None) -> int:
    """How many more objects a generated input needs than at k = 3."""
    return max(0, (k or 0) - 3)


def survey(
    subject: Subject,
    kind: type[Input],
    k: int | None,
    features: int | None,
    rng: Rng,
    *,
    thorough: bool = False,
) -> Survey:
    """Raises SubjectFailure if the subject fails on everything. `features` is the user's data's.

    A `thorough` survey also tries awkward inputs.
    """
    surveyor, declared, largest = _Surveyor(subject, kind, k, rng), subject.spec, subject.largest(k)
    base, limit = max(k or 2, (declared.min_objects or 0) - 1), largest or 10**9
    sizes = [base + more for more in _SIZES_ABOVE_K if base + more <= limit]
    has_features, least_width = (
        issubclass(kind, Points) and not kind.fixed_features,
        declared.min_features or 1,
    )
    widths = [
        max(least_width, each)
        for each in ([features or 2, 2, 3, 8] if has_features else [kind.fixed_features or 2])
    ]
    n, width = surveyor.first_working([min(base + more, sizes[-1]) for more in _FIRST_SIZES_ABOVE_K], widths)

    fewest = next(size for size in sizes if size == n or surveyor.works(size, width))
    if fewest > sizes[0]:
        while fewest - 1 not in sizes and surveyor.works(fewest - 1, width):
            fewest -= 1
        surveyor.notes.append(
            f"Generated inputs have at least {fewest} objects. On fewer, {surveyor.failures[-1]}"
        )
    low, high = surveyor.feature_limits(n, width) if has_features else (None, None)
    limits = Limits(fewest if fewest > (k or 2) + 1 else None, largest, low, high)

    sizes = [fewest, *(size for size in sizes if size > fewest)]
    clustered, scale = surveyor.first_clustered(sizes, width) or (fewest, 1.0)
    cost = cost_of(
        subject, surveyor.probe(min(max(clustered, 20), limit), width).spread(scale), k, surveyor.failures
    )
    plain = surveyor.probe(min(clustered + 9, limit), width).spread(scale)
    manners = surveyor.refused_manners(plain)
    if thorough:
        surveyor.try_awkward(plain)
    ignores_scale = thorough and k is None and not declared.is_measure and surveyor.ignores_scale(plain)
    affordable = subject.traits.quick_up_to or BUDGETS[cost].most_objects + beyond_three(k)
    most = min(limit, max(affordable, base + 4, 2 * clustered if clustered > (k or 2) + 1 else 0))
    return Survey(
        k,
        fewest,
        clustered,
        most,
        scale,
        limits,
        BUDGETS[cost],
        tuple(surveyor.notes),
        tuple(surveyor.failures),
        manners,
        kind.fixed_features,
        ignores_scale,
    )

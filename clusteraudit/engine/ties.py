"""Whether a partition is the one right answer to its input. Tiny changes, which break ties, tell."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from clusteraudit.core.answers import Answer
from clusteraudit.core.inputs import Input
from clusteraudit.core.manners import NARROW_FORMS, PREDICT
from clusteraudit.core.pairwise import pdist
from clusteraudit.engine.caller import Caller
from clusteraudit.engine.components import only_regroups_components
from clusteraudit.engine.memory import Firmness
from clusteraudit.engine.steps import category_steps, is_whole, whole_steps
from clusteraudit.laws.law import ChangeLaw, Symmetry
from clusteraudit.laws.trial import Trial
from clusteraudit.results.verdict import Excuse

FINE = 1e-10
"""Jitter far above float64 rounding, and far below any margin that a user could care about."""
COARSE = 3e-7
"""Jitter that even float32 notices."""

QUICK, THOROUGH = 2, 16
"""Jittered runs per input. Two inputs that share their possible answers look firm and different
with a chance of at most 4**-runs, so only a thorough ruling is ever reported."""

ON_CONTINUOUS_DATA = 8
"""Enough for one ruling, where no two values of the data are equal and no trial has needed an excuse."""

_UNTIED, _MOST_UNTIED = 1e-7, 100
"""The share of the largest by which all distances must differ, which among more objects they seldom do."""

_STEPS_PER_JITTER = 3
"""Steps come in no opposite pairs, so it takes more of them to be as sure."""

Steps = Callable[[Input, int], Iterator[Input] | None]


def is_continuous_data(x: Input) -> bool:
    return x.ids is not None and len(np.unique(x.values)) == x.values.size


def is_blind_to_jitter(metric: Any, x: Input) -> bool:
    """Whether distinct points tie even after a jitter, as under Jaccard's or Hamming's metric."""
    if not x.features or metric is None:
        return False
    distinct = x.take(np.flatnonzero(x.twins == np.arange(x.n))[:200])
    points = next(distinct.jittered(2, 1e-4, zeros_too=True)).values
    if distinct.n < 3:  # too few pairs to tell by
        points = np.random.default_rng(0).random((6, x.features))
    try:
        distances = pdist(points, metric)
    except ValueError:  # SciPy does not know it, or not by that name
        return False
    shares = distances / (distances.max(initial=0) or 1)
    return len(np.unique(shares.round(14))) < 0.99 * len(shares)


def _steps_under(metric: Any, x: Input, count: int) -> Iterator[Input] | None:
    """Hamming's metric matches codes. The others of few values read bits."""
    is_binary = np.isin(x.values, (0, 1)).all()
    return whole_steps(x, count, as_codes=True) if is_binary or metric == "hamming" else None


def _with_one_cell_moved(x: Input, count: int, amount: float) -> Iterator[Input]:
    rng = np.random.default_rng(0)
    for copy in x.jittered(count, amount, zeros_too=True):
        values, cell = x.values.copy(), rng.integers(x.values.size)
        values.flat[cell] = copy.values.flat[cell]
        yield x.with_values(values)


def _is_far_from_tied(x: Input) -> bool:
    return not x.tied and bool(
        x.distinct == x.n and (np.diff(x.ranked) > _UNTIED * np.abs(x.ranked).max(initial=0)).all()
    )


class Ties:
    """Tests inputs by jitter. The caller remembers what was found."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller

    def excuse(self, law: ChangeLaw, trial: Trial, jitter_runs: int, strict: bool) -> Excuse | None:
        """Why the two answers break the law, if that is no fault of the subject's.

        `strict` excuses a first input with ties that matter, even where the violation stands anyway.
        """
        caller, before, after = self.caller, trial.before, trial.after
        assert after is not None
        if after.manner == PREDICT:
            return self._excuse_within_one_fit(trial, jitter_runs)
        amount = max(FINE, before.resolution, after.resolution)
        # No jitter fits a form that holds few values. Its numbers are the first input's, which can have some.
        is_narrow = after.manner in NARROW_FORMS
        if is_narrow:
            amount *= max(1.0, NARROW_FORMS[str(after.manner)] / FINE)
        tie = Excuse.TIE if amount == FINE and (trial.map is None or trial.map.exact) else Excuse.ROUNDING
        metric = caller.subject.traits.metric
        if any(is_blind_to_jitter(metric, x) for x in (before, after)):
            return None if self._both_survive(partial(_steps_under, metric), trial, jitter_runs) else tie
        if not isinstance(law, Symmetry):  # which leaves the ties between categories as they are
            amount = max(amount, before.jitter_beside_the_rest, after.jitter_beside_the_rest)
        if amount == math.inf:  # it reads categories alone
            return None if self._both_survive(category_steps, trial, jitter_runs) else tie
        if amount > 1 and before.jitter_beside_the_rest:
            return tie
        old = self.firmness(before, trial.k, jitter_runs, amount)
        if old == "noise" or (old == "tie" and strict):
            return Excuse.NOISE if old == "noise" else tie
        new = old if is_narrow else self.firmness(after, trial.k_after, jitter_runs, amount)
        if new == "noise":
            return Excuse.NOISE
        if new == "tie" and not (old == "firm" and isinstance(law, Symmetry)):
            return tie
        first, second = caller.answer(before, trial.k), caller.answer(after, trial.k_after)
        if only_regroups_components(law, trial, first, second):
            return Excuse.TIE
        # One side may be shaky, provided that no way of breaking its ties would satisfy the law.
        other_firsts = self._answers_nearby(before, trial.k, jitter_runs, amount) if old == "tie" else ()
        other_seconds = (
            self._answers_nearby(after, trial.k_after, jitter_runs, amount) if new == "tie" else ()
        )
        if any(law.conclusion(trial, other, second) for other in other_firsts):
            return tie
        if any(law.conclusion(trial, first, other) for other in other_seconds):
            return tie
        times = 3 if jitter_runs > ON_CONTINUOUS_DATA else 1
        if jitter_runs > QUICK and not (
            caller.repeats(before, trial.k, times) and caller.repeats(after, trial.k_after, times)
        ):
            return Excuse.NOISE if old == new == "firm" and not (before.has_zeros or after.has_zeros) else tie
        return None

    def _survives(self, steps: Steps, x: Input, k: int | None, jitter_runs: int) -> bool:
        copies, answer = steps(x, _STEPS_PER_JITTER * jitter_runs), self.caller.answer(x, k)
        return copies is not None and all(self.caller.run(copy, k) == answer for copy in copies)

    def _both_survive(self, steps: Steps, trial: Trial, jitter_runs: int) -> bool:
        assert trial.after is not None
        runs = (trial.before, trial.k), (trial.after, trial.k_after)
        return all(self._survives(steps, x, k, jitter_runs) and self.caller.repeats(x, k) for x, k in runs)

    def _excuse_within_one_fit(self, trial: Trial, jitter_runs: int) -> Excuse | None:
        """Both answers come from one fit, so a tie that decides which fit it is excuses nothing.

        An object on a boundary of that fit is a coincidence, which inputs nearby do not share.
        """
        caller, k, broken = self.caller, trial.k, 0
        for copy in trial.before.jittered(
            max(4, jitter_runs), max(trial.before.untying[-1], trial.before.resolution), zeros_too=True
        ):
            broken += caller.answer(copy, k) != caller.answer(replace(copy, manner=PREDICT), k)
        if not all(caller.repeats(x, k, jitter_runs) for x in (trial.before, trial.after) if x):
            return Excuse.NOISE
        return None if 4 * broken > max(4, jitter_runs) else Excuse.TIE

    def _answers_nearby(self, x: Input, k: int | None, jitter_runs: int, amount: float) -> Iterator[Answer]:
        known = self.caller.memory.of(x).nearby.setdefault((k, jitter_runs, amount), [])
        yield from list(known)
        if not known:
            answers = []
            for zeros_too in (False, True) if x.has_zeros else (False,):
                for copy in x.jittered(jitter_runs, amount, zeros_too=zeros_too):
                    answers.append(self.caller.run(copy, k))
                    yield answers[-1]
            known.extend(answers)

    def firmness(
        self, x: Input, k: int | None, jitter_runs: int = THOROUGH, amount: float = FINE
    ) -> Firmness:
        """Whether the subject's answer owes anything to a tie or rounding, or to chance."""
        known, key = self.caller.memory.of(x).firmness, (k, jitter_runs, max(amount, x.resolution))
        if key not in known:
            known[key] = self._find_firmness(x, *key)
        return known[key]

    def untied(self, x: Input, k: int | None) -> Input | None:
        """x with its values moved just so far that its answer no longer rests on a tie."""
        for amount in x.untying:
            for zeros_too in (False, True) if x.has_zeros else (False,):
                copies = x.jittered(4, max(amount, 100 * x.resolution), zeros_too=zeros_too)
                if firm := next((copy for copy in copies if self.firmness(copy, k) == "firm"), None):
                    return firm
        return None

    def _find_firmness(self, x: Input, k: int | None, jitter_runs: int, amount: float) -> Firmness:
        run, answer = self.caller.run, self.caller.answer(x, k)
        # A quick ruling has run the first copies already.
        passed = QUICK if self.caller.memory.of(x).firmness.get((k, QUICK, amount)) == "firm" else 0
        for agreed, copy in islice(
            enumerate(x.jittered(jitter_runs, amount, zeros_too=x.has_zeros)), passed, None
        ):
            if (other := run(copy, k)) == answer:
                continue
            firmness = self._tie_or_noise(x, k, copy, amount)
            if firmness == "tie" and not agreed and self._is_a_special_case(x, k, other, jitter_runs, amount):
                return "firm"
            if firmness == "noise" or agreed or not x.has_zeros:
                return firmness
            # A subject may mishandle exact zeros. Then lifting them gives another answer, but always the
            # same one, and neither other values nor row order play a part. Anything else is a tie.
            rng = np.random.default_rng(0)
            orders = (rng.permutation(x.n) for _ in range(jitter_runs))
            only_zeros = (
                all(run(each, k) == other for each in x.jittered(2 * jitter_runs, amount, zeros_too=True))
                and all(run(each, k) == answer for each in x.jittered(jitter_runs, amount, zeros_too=False))
                and all(run(x.take(rows), k) == answer.take(rows) for rows in orders)
            )
            return "firm" if only_zeros else "tie"
        return "firm"

    def _is_a_special_case(
        self, x: Input, k: int | None, nearby: Answer, jitter_runs: int, amount: float
    ) -> bool:
        """Whether the subject has a shortcut for exact values, which any jitter takes it off.

        Then every jittered copy gets one answer, and no tie lies behind the shortcut's own.
        """
        is_untied = (is_whole(x) or amount == FINE) and x.n <= _MOST_UNTIED and _is_far_from_tied(x)
        has_steps = is_whole(x) and x.features
        if not is_untied and not has_steps:
            return False
        run = self.caller.run
        if any(
            run(copy, k) != nearby
            for copy in islice(x.jittered(2 * jitter_runs, amount, zeros_too=True), 1, None)
        ):
            return False
        # A distance may sit exactly on a threshold of the subject's own.
        if run(x.scaled(1 + amount), k) != run(x.scaled(1 - amount), k):
            return False
        if is_untied and self._ignores_row_order(x, k, nearby, jitter_runs, amount):
            return True
        if not has_steps:
            return False
        # To move any one cell undoes a shortcut, but not the ties among the other objects.
        nudged = _with_one_cell_moved(x, jitter_runs, amount)
        return all(run(each, k) == nearby for each in nudged) and self._survives(
            whole_steps, x, k, jitter_runs
        )

    def _ignores_row_order(
        self, x: Input, k: int | None, nearby: Answer, jitter_runs: int, amount: float
    ) -> bool:
        run, answer, rng = self.caller.run, self.caller.answer(x, k), np.random.default_rng(0)
        for copy in x.jittered(2 * jitter_runs, amount, zeros_too=True):
            rows = rng.permutation(x.n)
            if run(copy.take(rows), k) != nearby.take(rows) or run(x.take(rows), k) != answer.take(rows):
                return False
        return True

    def _tie_or_noise(self, x: Input, k: int | None, copy: Input, amount: float) -> Firmness:
        """A jittered copy got another answer. At a tie, inputs nearby get several answers, each for sure."""
        caller = self.caller
        times = 1 if caller.seems_steady else 3
        if not caller.repeats(copy, k, times):
            return "noise"
        if caller.repeats(x, k, times):
            return "tie"
        for third in x.jittered(THOROUGH, amount, zeros_too=True):  # it may break ties at random
            if caller.run(third, k) != caller.answer(copy, k):
                return "tie" if caller.repeats(third, k, times=6) else "noise"
        return "noise"

"""The subject's runs as source text, whatever sort of subject it is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from clusteraudit.audit.script.external import ProgramCalls, RCalls
from clusteraudit.audit.script.inputs import assignment
from clusteraudit.audit.script.python import Calls, EstimatorCalls, FunctionCalls, Steps, imported
from clusteraudit.audit.script.source import Source, indented
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Input
from clusteraudit.core.inputs.base import fitted_before
from clusteraudit.core.manners import REFERENCE, REFITS
from clusteraudit.results.witness import Crash, Witness
from clusteraudit.subjects.calling import Calling
from clusteraudit.subjects.objects import specs_of_object
from clusteraudit.subjects.paired import Paired
from clusteraudit.subjects.sandbox import Sandbox
from clusteraudit.subjects.subject import Subject, SubjectFailure

_PLAIN_OBJECTS = 30


def _samples(x: Input, is_crash: bool) -> Iterator[Input]:
    """Inputs on which to see what an answer looks like."""
    if not is_crash:
        yield x
    points = np.random.default_rng(0).normal(size=(max(_PLAIN_OBJECTS, x.n), x.features or 2))
    yield type(x).from_points(points) if x.n < 1000 else x.take(np.arange(_PLAIN_OBJECTS))


def _calling(subject: Sandbox, x: Input, k: int | None, is_crash: bool) -> Calling:
    if subject.spec.command:
        return Calling()
    for sample in () if subject.spec.is_measure else _samples(replace(x, manner=None), is_crash):
        with suppress(SubjectFailure):
            if (calling := subject.calling(sample, k, run=True)).shape:
                return calling
    return subject.calling(x, k, run=False)


def _calls(source: Source, subject: Subject, given: object, x: Input, k: int | None, is_crash: bool) -> Calls:
    """`given` is the subject, if it was handed over in Python."""
    if not isinstance(subject, Sandbox):
        raise UsageError(
            f"{subject.spec.name} is built in, so it has no code outside clusteraudit. "
            "Name other code with --algo"
        )
    spec, traits, calling = subject.spec, subject.traits, _calling(subject, x, k, is_crash)
    if spec.command or spec.is_r:
        return (ProgramCalls if spec.command else RCalls)(source, spec, traits, calling)
    is_instance = calling.made in ("cloned", "copied") and hasattr(given, "get_params")
    if spec.pickled and not is_instance:  # which is written out with its parameters
        _, spec = specs_of_object(given, replace(spec, pickled=None))
    calls = (EstimatorCalls if calling.made else FunctionCalls)(source, spec, traits, calling)
    calls.target = source.value(given) if spec.pickled else imported(source, spec, calling, subject.sources())
    return calls


class Runs:
    def __init__(
        self, source: Source, witness: Witness, subject: Subject, given: tuple[object, object]
    ) -> None:
        """`given` are the subject and its reference, as they were named or handed over."""
        self.source, self.witness, self.trial = source, witness, witness.trial
        self.subject, self._paired = subject, subject if isinstance(subject, Paired) else None
        own = self._paired.subject if self._paired else subject
        self.calls = _calls(
            source, own, given[0], self.trial.before, self.trial.k, isinstance(witness, Crash)
        )
        self._given_reference = given[1]
        self.versions = list(self.calls.calling.versions)

    @property
    def rows(self) -> str:
        """The argument that says where the second input's objects came from."""
        return "" if self.trial.rows is None else ", rows"

    @property
    def has_built_in_reference(self) -> bool:
        after, reference = self.trial.after, self.witness.subject.same_as
        return bool(after and after.manner == REFERENCE and reference and reference.is_built_in)

    def as_given(self, x: Input) -> Input:
        return self._paired.for_reference(x) if self._paired and x.manner == REFERENCE else x

    def inputs(self, *, second: bool = True) -> list[str]:
        """Statements that make x, y and all else that calls on them need."""
        source, trial = self.source, self.trial
        lines = assignment(source, "x", self.as_given(trial.before))
        after = trial.after if second and not self.has_built_in_reference else None
        if after and trial.rows is not None:
            lines.append(f"rows = {source.value(trial.rows.tolist())}")
        if after:
            lines += assignment(source, "y", self.as_given(after), trial.before, trial.rows)
        if (last := after or trial.before).manner in REFITS:
            lines += assignment(source, "earlier", replace(fitted_before(last), manner=None), trial.before)
        if trial.before.weights is not None:
            lines.append(f"weights = {source.value(trial.before.weights)}")
        return lines

    def answer(self, name: str, x: Input, k: int | None) -> Steps:
        return self.calls.steps(name, x, k)

    def labels(self, name: str, x: Input, k: int | None) -> Steps:
        calls = self.calls
        if self._paired and x.manner == REFERENCE:
            reference, x = self._paired.reference, self.as_given(x)
            calls = _calls(self.source, reference, self._given_reference, x, reference.k_taken(k), False)
            self.versions += calls.calling.versions
        lines, answer = calls.steps(name, x, k if calls.traits.has_k is not False else None)
        return lines, calls.labels(answer, k)

    def partition(self, to: str, name: str, x: Input, k: int | None, rows: str = "") -> list[str]:
        """`to` is the start of the last statement, as in `found =` or `return`."""
        lines, labels = self.labels(name, x, k)
        return [*lines, f"{to} {self.source.helper('partition')}({labels}{rows})"]

    def earlier(self) -> list[str]:
        """The calls that must come first. Like calls in a row become a loop."""
        runs: list[tuple[Input, int | None, int]] = []
        for x, k in self.witness.earlier:
            is_again = runs and runs[-1][1] == k and runs[-1][0].manner == x.manner and runs[-1][0].equals(x)
            runs.append((x, k, runs.pop()[2] + 1 if is_again else 1))
        lines = []
        for x, k, times in runs:
            lines += assignment(self.source, "other", x)
            if x.manner in REFITS:
                lines += assignment(self.source, "earlier", replace(fitted_before(x), manner=None))
            if x.weights is not None:
                lines.append(f"weights = {self.source.value(x.weights)}")
            before, answer = self.answer("other" if times == 1 else "other.copy()", x, k)
            call = [*before, answer]
            lines += call if times == 1 else [f"for _ in range({times}):", *indented(call)]
        return lines

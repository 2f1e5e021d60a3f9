"""Built-in algorithms as subjects. They are trusted to return, so they need no process of their own."""

import inspect
from typing import Any

import numpy as np

from clusteraudit.builtin.algorithms.algorithm import Algorithm
from clusteraudit.core.answers import Answer, Tree
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Graph, Input
from clusteraudit.subjects.spec import SubjectSpec, check_params
from clusteraudit.subjects.subject import Subject, SubjectFailure, Traits

_LARGEST_TREE = 1000
"""No law reads a larger one, and a cut alone may be quicker to find."""


class BuiltIn(Subject):
    def __init__(self, algorithm: Algorithm, spec: SubjectSpec) -> None:
        self.algorithm, self.spec = algorithm, spec
        kinds = (algorithm.kind_for(spec.params),) if algorithm.kind_for else tuple(algorithm.runs)
        parameters = inspect.signature(algorithm.runs[kinds[0]]).parameters
        options = [name for name, value in parameters.items() if value.kind is value.KEYWORD_ONLY]
        check_params(spec.params, options, algorithm.name)
        if algorithm.form == "sparse" and "similarity" in kinds:
            kinds = (*kinds, Graph.kind)
        self.traits = Traits(
            "built-in",
            kinds,
            has_k="k" in parameters,
            seed_param="seed" if "seed" in options else None,
            cost="in-process",
            quick_up_to=algorithm.quick_up_to,
            neighbour_graph=algorithm.neighbour_graph,
            nonnegative=algorithm.nonnegative,
            notes=(algorithm.note,) if algorithm.note else (),
        )

    def largest(self, k: int | None) -> int | None:
        return min(filter(None, (self.algorithm.largest(k or 2), self.spec.max_objects)), default=None)

    @property
    def gives_trees(self) -> bool:
        return bool(self.algorithm.trees)

    def _answer(self, x: Input, given: Any, k: int | None) -> Answer:
        algorithm = self.algorithm
        largest_tree = x.n if algorithm.cuts_its_tree else algorithm.largest(2) or _LARGEST_TREE
        if k and x.kind in algorithm.trees and k <= x.n <= largest_tree:
            return Tree(algorithm.trees[x.kind](given), k)
        return Answer(algorithm.runs[x.holds](given, *([] if k is None else [k]), **self.spec.params))

    def call(self, x: Input, k: int | None, *, watch: bool = False) -> Answer:
        if x.n > ((k and self.algorithm.largest(k)) or x.n):
            raise SubjectFailure("refused", f"{x.n} objects are too many for it at k = {k}", x, k)
        given = x.values if self.algorithm.form == "condensed" else x.argument()
        kept = given.copy() if watch and not x.sparse else given
        try:
            answer = self._answer(x, given, k)
        except UsageError:
            raise
        except Exception as error:
            raise SubjectFailure("raised", f"it raised {type(error).__name__}: {error}", x, k) from error
        answer.wrote = watch and not (x.matches(given) if x.sparse else np.array_equal(given, kept))
        return answer

"""A subject together with the reference that --same-as names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from clusteraudit.core.answers import Answer
from clusteraudit.core.inputs import Graph, Input, Points
from clusteraudit.core.manners import REFERENCE
from clusteraudit.data.graph import neighbour_graph
from clusteraudit.subjects.code.outline import Outline, Trace
from clusteraudit.subjects.subject import History, Reached, Subject, SubjectFailure

_MOST_FILLED = 3000
"""Nodes of a graph that a reference may get as a full matrix."""


class ReferenceFailure(SubjectFailure):
    """The reference gave no answer to an input that it was given."""


def _as_graph(kind: type[Graph], x: Input) -> Graph:
    if isinstance(x, Graph):
        return kind.from_edges(x.n, *x.ends, x.values)
    return kind.of(neighbour_graph(x.array(), x.holds).maximum(0))


class Paired(Subject):
    """It is the subject, but for inputs in the manner `reference`."""

    def __init__(self, subject: Subject, reference: Subject) -> None:
        self.subject, self.reference, self.spec = subject, reference, subject.spec
        self.traits = replace(subject.traits, manners=(*subject.traits.manners, REFERENCE))

    def for_reference(self, x: Input) -> Input:
        """The same objects, as the kind of input that the reference takes."""
        x, reference = replace(x, manner=None), self.reference
        if not reference.spec.takes and (not reference.traits.kinds or x.kind in reference.traits.kinds):
            return x
        kind = reference.kind_taken(x.holds)
        if kind.kind == x.kind:
            return x
        if kind.kind == "frame":
            raise SubjectFailure("refused", "the reference takes a frame, and the subject does not", x)
        if issubclass(kind, Points) and isinstance(x, Points):
            return kind.of(x.array())
        if issubclass(kind, Graph):
            return _as_graph(kind, x)
        if isinstance(x, Graph):
            if x.n > _MOST_FILLED:
                raise SubjectFailure("refused", "the reference takes no graph, and this one is large", x)
            if kind.holds == x.holds:
                return kind.of(x.matrix().toarray())
            x = x.filled
        converted = kind.from_distances(x.distances, x.n)
        if issubclass(kind, Points) and abs(converted.pairs - x.distances).max() > converted.slack:
            raise SubjectFailure("refused", "the reference takes points, and none are that far apart", x)
        return converted

    def call(self, x: Input, k: int | None, *, watch: bool = False) -> Answer:
        if x.manner != REFERENCE:
            return self.subject.call(x, k, watch=watch)
        if x.n > (self.reference.largest(k) or x.n):
            raise SubjectFailure("refused", f"{x.n} objects are too many for the reference", x, k)
        given = self.for_reference(x)
        try:
            return self.reference.call_at(given, k)
        except SubjectFailure as failure:  # no fault of the subject's
            raise ReferenceFailure(
                failure.how if failure.fatal else "refused", f"the reference failed: {failure.cause}", x, k
            ) from None

    @property
    def gives_trees(self) -> bool:
        return self.subject.gives_trees

    @property
    def history(self) -> History:
        return self.subject.history

    def largest(self, k: int | None) -> int | None:
        return self.subject.largest(k)

    def steps(self, x: Input, k: int | None, enough: int) -> int:
        return self.subject.steps(x, k, enough)

    def outline(self) -> Outline:
        return self.subject.outline()

    def trace(self, x: Input, k: int | None, allowed_work: float, forced: frozenset[int]) -> Trace:
        return self.subject.trace(x, k, allowed_work, forced)

    def follow(self, reached: frozenset[int] | None) -> None:
        self.subject.follow(reached)

    def newly_reached(self) -> Reached:
        return self.subject.newly_reached()

    def set_params(self, params: Mapping[str, Any]) -> None:
        self.subject.set_params(params)
        self.spec = self.subject.spec

    def reseed(self, seed: int) -> None:
        self.subject.reseed(seed)
        self.reference.reseed(seed)

    def restart(self, variant: int = 0, *, threads: bool = False, anew: bool = False) -> None:
        self.subject.restart(variant, threads=threads, anew=anew)

    def close(self) -> None:
        self.subject.close()
        self.reference.close()

    def __exit__(self, *_: object) -> None:
        with self.subject, self.reference:
            pass

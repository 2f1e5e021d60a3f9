"""The first inputs of a search in general, one for each trial."""

from clusteraudit.core.chance import pick
from clusteraudit.core.inputs import Input
from clusteraudit.engine.generate import Generator
from clusteraudit.engine.reading.recipes import Recipe
from clusteraudit.engine.tally import Tally
from clusteraudit.subjects.subject import SubjectFailure


class Starts:
    """Of those sizes, or of any. The large ones wait until a third of the search has found nothing."""

    def __init__(self, generator: Generator, large: list[Recipe], sizes: range | None = None) -> None:
        self._generator, self._large, self._sizes = generator, large, sizes
        self._waiting: list[Input] = []

    def next(self, tally: Tally) -> Input:
        """Raises SubjectFailure, as finding one takes calls."""
        generator = self._generator
        if not self._waiting and self._large and tally.effective >= tally.wanted // 3:
            self._waiting = generator.large_starts(self._large.pop(0))
        if not self._waiting:
            self._waiting = list(generator.starts(pick(generator.rng, self._sizes) if self._sizes else None))
        return self._waiting.pop()

    def put_first(self, x: Input) -> None:
        self._waiting.append(x)

    def heed(self, failure: SubjectFailure) -> None:
        """A subject that refuses one large input gets no more."""
        if failure.how == "refused" and failure.x and failure.x.n > self._generator.survey.most:
            self._waiting, self._large = [], []

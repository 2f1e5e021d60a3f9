"""The engine's one way to a subject. It keeps account, so that no search can pass over a failure."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from clusteraudit.core.answers import Answer
from clusteraudit.core.inputs import Input
from clusteraudit.engine.memory import Memory
from clusteraudit.engine.tuning import STEADY_REPEATS, VALUES_PER_CALL
from clusteraudit.runtime.deadline import seconds_left
from clusteraudit.subjects.subject import History, Subject, SubjectFailure


@dataclass(frozen=True)
class Incident:
    """A crash, or a second answer to one input, with the calls that came before it."""

    x: Input
    k: int | None
    history: History
    failure: SubjectFailure | None = None

    @property
    def rank(self) -> tuple[bool, int]:
        """Small inputs make the best witnesses, if they leave the subject something to cluster."""
        return self.x.n <= (self.k or 2), self.x.n


class Caller:
    """Counts the calls, and remembers the first answer to each input."""

    def __init__(
        self,
        subject: Subject,
        is_refusal: Callable[[SubjectFailure], bool] = lambda failure: False,
        calls_for: Callable[[int], float] = lambda n: 0,
        *,
        recognises: bool = False,
    ) -> None:
        """It `recognises` inputs where a call costs more than to compare one with all before it."""
        self.subject, self._is_refusal, self._calls_for = subject, is_refusal, calls_for
        self.memory, self._recognises = Memory(), recognises
        self.calls = 0
        self.effort = 0.0
        """Calls, with a large input counted as several."""
        self.crash: Incident | None = None
        """The failure on the smallest input, of those that were no refusal."""
        self.disagreement: Incident | None = None
        """On the smallest input that got two answers."""
        self._repeated = 0
        self.lost_process = False
        """Whether the subject has hung or died. More calls may each cost a timeout."""
        self.observer: Callable[[Input, int | None, Answer], None] | None = None
        """It is told the first answer to each input. Every call is then watched."""

    @property
    def seems_steady(self) -> bool:
        """Whether several inputs have been run again, and none got a second answer."""
        return self._repeated >= STEADY_REPEATS and not self.disagreement

    def knows(self, x: Input, k: int | None) -> bool:
        return k in self.memory.of(x).answers

    def recognise(self, *inputs: Input | None) -> None:
        """Spares the calls on those that are equal to earlier ones. The effort counts, so that loops end."""
        if self._recognises:
            self.effort += sum(map(self.memory.recognise, filter(None, inputs)))

    def answer(self, x: Input, k: int | None, *, watch: bool = False) -> Answer:
        known = self.memory.of(x).answers
        return known[k] if k in known else self.run(x, k, watch=watch)

    def run(self, x: Input, k: int | None, *, watch: bool = False) -> Answer:
        """A new call, whatever is remembered."""
        seconds_left()
        spec = self.subject.spec
        if x.n < (spec.min_objects or 0) or 0 < x.features < (spec.min_features or 0):
            raise SubjectFailure("refused", "the input is below its declared limits", x, k)
        if not x.is_possible:
            raise SubjectFailure("refused", "a frame cannot gain or lose a column", x, k)
        self.calls += 1
        self.effort += 1 + max(x.values.size / VALUES_PER_CALL, self._calls_for(x.n))
        try:
            answer = self.subject.call(x, k, watch=watch or bool(self.observer))
        except SubjectFailure as failure:
            if failure.how == "refused" or self._is_refusal(failure):
                raise type(failure)("refused", failure.cause, failure.x, k) from None
            self.lost_process |= failure.fatal
            if x.manner is None:  # in another manner, it is that law's to report
                self.crash = self._better(self.crash, Incident(failure.x or x, k, (), failure))
            raise
        known = self.memory.of(x).answers
        if k in known:
            self._repeated += 1
            if known[k] != answer and x.manner is None:
                self.disagreement = self._better(self.disagreement, Incident(x, k, ()))
        else:
            known[k] = answer
            if self.observer:
                self.observer(x, k, answer)
        return answer

    def _better(self, known: Incident | None, new: Incident) -> Incident:
        if known and known.rank <= new.rank:
            return known
        return replace(new, x=new.x.again(), history=self.subject.history)

    def repeats(self, x: Input, k: int | None, times: int = 3) -> bool:
        """Whether that many more runs give the first answer."""
        answer = self.answer(x, k)
        return all(self.run(x, k) == answer for _ in range(times))

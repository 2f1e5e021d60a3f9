"""The tasks of one round of an audit: which may start, and which wait for a witness that may settle them."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from clusteraudit.audit import sharing
from clusteraudit.audit.tasks import AnyTask, Cell, Done, Task, cells_of
from clusteraudit.laws.law import Law
from clusteraudit.results.result import Result


class Agenda:
    """Each task has a place, which does not depend on which worker was quicker."""

    def __init__(self, laws: Mapping[str, Law], tasks: Iterable[AnyTask] = ()) -> None:
        self._laws = laws
        self._tasks: list[AnyTask] = []
        self._waiting: dict[int, tuple[Task, Sequence[Cell]]] = {}
        self._results: dict[Cell, Result] = {}
        self._finished: dict[int, Done] = {}
        self.queue = deque[tuple[int, AnyTask]]()
        """Those that may start, with their places."""
        self.unfinished = Counter[Cell]()
        """How many tasks each cell is waiting for."""
        for task in tasks:
            self.add(task)

    def _place(self, task: AnyTask) -> int:
        self._tasks.append(task)
        self.unfinished.update(cells_of(task))
        return len(self._tasks) - 1

    def add(self, task: AnyTask, narrower: Sequence[Cell] = ()) -> None:
        """It waits for the `narrower` cells, and runs only if no violation of theirs carries over."""
        place = self._place(task)
        if narrower and isinstance(task, Task):
            self._waiting[place] = task, narrower
        else:
            self.queue.append((place, task))

    def put_first(self, tasks: Sequence[AnyTask]) -> None:
        self.queue.extendleft(reversed([(self._place(task), task) for task in tasks]))

    def finish(self, place: int, done: Done) -> Iterator[Done]:
        """That, and then what it settles."""
        self._finished[place] = done
        self.unfinished.subtract(cells_of(self._tasks[place]))
        if done.result:
            self._results[done.result.law, done.result.scope] = done.result
        yield done
        while (ready := self._next_ready()) is not None:
            task, narrower = self._waiting.pop(ready)
            if found := sharing.carried_over(self._laws[task.law], map(self._results.__getitem__, narrower)):
                yield from self.finish(ready, Done(found))
            else:
                self.queue.appendleft((ready, task))

    def _next_ready(self) -> int | None:
        ready = (place for place, (_, cells) in self._waiting.items() if self._results.keys() >= set(cells))
        return next(ready, None)

    @property
    def finished(self) -> Iterable[Done]:
        """What has not been handed over."""
        return self._finished.values()

    def has_finished(self, first: int) -> bool:
        return self._finished.keys() >= set(range(first))

    def hand_over(self, first: int | None = None) -> list[Done]:
        """What the first so many, or all, have come to, in the order of their places."""
        return [self._finished.pop(place) for place in sorted(self._finished)[:first]]

"""Runs one function over many items, on as many processes as asked for, or on a cluster."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

from clusteraudit.runtime.processes import ONE_THREAD

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")
Value = TypeVar("Value")
_SECONDS_BETWEEN_LOOKS = 2
"""At a cluster, which may have lost its workers."""

Submit = Callable[[object], "Future[bytes]"]
"""Starts the work on an item. The future holds its pickled value."""


class Cluster(Protocol):
    def threads(self) -> int:
        """Raises UsageError once it has long had none."""

    def submitter(self, function: Callable[[Any], Any], release: Callable[[], None] | None) -> Submit: ...


CLUSTER: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_scheduler(address: str | None) -> AbstractContextManager[None]:
    """Within the block, workers for which no number of jobs is given are that Dask cluster's, if any."""
    if address is None:
        return nullcontext()
    from clusteraudit.runtime.dask import on_cluster

    return on_cluster(address)


def one_thread() -> AbstractContextManager[object]:
    """Limits BLAS, unless the environment already has, as it does under the command line."""
    if all(os.environ.get(name) == value for name, value in ONE_THREAD.items()):
        return nullcontext()
    import scipy.linalg  # noqa: F401  # its BLAS can be limited only once it is loaded
    from threadpoolctl import threadpool_limits

    limits: AbstractContextManager[object] = threadpool_limits(1)
    return limits


class Workers(Generic[Item, Value]):
    """Processes start when there is first more than one item, and none outlives the `with` block."""

    def __init__(
        self,
        function: Callable[[Item], Value],
        jobs: int | None,
        release: Callable[[], None] | None = None,
        *,
        crowd: bool = False,
    ) -> None:
        """`release` lets go of what the function holds and a copy of this process must not share.

        With `crowd`, and no number of jobs, a few more items than cores all start at once and share the
        cores, where the last would otherwise run alone. It is not for work that has a timeout.
        """
        self._crowd = crowd and not jobs
        self._function, self._jobs, self._release = function, jobs or cores(), release
        self._cluster = None if jobs else CLUSTER.get()
        self._submit: Submit | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _submitter(self, count: int) -> Submit | None:
        """None if the work is best done in this process."""
        if self._submit is None and self._cluster and count:
            self._submit = self._cluster.submitter(self._function, self._release)
        elif self._submit is None and min(self._jobs, count) > 1:
            from clusteraudit.runtime.pool import Pool

            if self._release:
                self._release()
            pool = Pool(
                self._function, count if self._crowd and count < 2 * self._jobs else min(self._jobs, count)
            )
            self._stack.callback(pool.close)
            self._submit = pool.submit
        return self._submit

    def _do_here(self, item: Item) -> Value:
        with one_thread():
            return self._function(item)

    def drain(
        self, queue: deque[tuple[int, Any]], pack: Callable[[Any], Item] = lambda item: item, *, here: int = 0
    ) -> Iterator[tuple[int, Value]]:
        """Each item's number and value, as they finish. Between two of them, more may join the queue.

        `pack` makes an item ready just before it is sent. Few are under way at once, which bounds memory.
        The first so many are done `here`, in this process, while the workers start on the others.
        """
        if (submit := self._submitter(len(queue) - here)) is None:
            while queue:
                number, item = queue.popleft()
                yield number, self._do_here(pack(item))
            return
        from concurrent.futures import FIRST_COMPLETED, wait

        own, numbers = [queue.popleft() for _ in range(here)], dict["Future[bytes]", int]()
        while queue or numbers or own:
            most = 2 * (self._cluster.threads() if self._cluster else self._jobs) + 2
            while queue and len(numbers) < most:
                number, item = queue.popleft()
                numbers[submit(pack(item))] = number
            while own:
                number, item = own.pop(0)
                yield number, self._do_here(pack(item))
            for future in wait(numbers, _SECONDS_BETWEEN_LOOKS, return_when=FIRST_COMPLETED).done:
                yield numbers.pop(future), pickle.loads(future.result())

    def map(
        self, items: Sequence[Any], pack: Callable[[Any], Item] = lambda item: item
    ) -> Iterator[tuple[int, Value]]:
        """Each item's place and value, as they finish. Items start in the order given."""
        return self.drain(deque(enumerate(items)), pack)

    def in_order(
        self, items: Sequence[Item], progress: Callable[[int, int], None] | None = None
    ) -> list[Value]:
        values = {}
        for place, value in self.map(items):
            values[place] = value
            if progress:
                progress(len(values), len(items))
        return [values[place] for place in range(len(items))]

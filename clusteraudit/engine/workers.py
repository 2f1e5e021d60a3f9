"""Runs one function over many items, on as many processes as asked for."""

import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from clusteraudit.processes import ONE_THREAD, follow_parent, kill_tree

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Item = TypeVar("Item")
Value = TypeVar("Value")

_function: Callable[[Any], Any]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def one_thread() -> AbstractContextManager[object]:
    """Limits BLAS, unless the environment already has, as it does under the command line."""
    if all(os.environ.get(name) == value for name, value in ONE_THREAD.items()):
        return nullcontext()
    from threadpoolctl import threadpool_limits

    limits: AbstractContextManager[object] = threadpool_limits(1)
    return limits


def _start_worker(function: Callable[[Any], Any] | bytes, parent: int, scratch: str) -> None:
    global _function
    follow_parent(parent)
    tempfile.tempdir = scratch
    _function = pickle.loads(function) if isinstance(function, bytes) else function


def _work(item: object) -> object:
    with one_thread():
        return _function(item)


class Workers(Generic[Item, Value]):
    """Processes start when there is first more than one item, and none outlives the `with` block."""

    def __init__(
        self, function: Callable[[Item], Value], jobs: int | None, release: Callable[[], None] | None = None
    ) -> None:
        """`release` lets go of what the function holds and a copy of this process must not share."""
        self._function, self._jobs, self._release = function, jobs or cores(), release
        self._pool: ProcessPoolExecutor | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _start(self, count: int) -> "ProcessPoolExecutor":
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        import cloudpickle

        if self._release:
            self._release()
        fork = sys.platform == "linux"  # a fork has SciPy and the data already
        scratch = self._stack.enter_context(
            tempfile.TemporaryDirectory(prefix="clusteraudit-", ignore_cleanup_errors=True)
        )
        function = self._function if fork else cloudpickle.dumps(self._function)
        context = multiprocessing.get_context("fork" if fork else "spawn")
        pool = ProcessPoolExecutor(count, context, _start_worker, (function, os.getpid(), scratch))
        others = set(multiprocessing.active_children())

        @self._stack.callback
        def stop() -> None:
            for worker in set(multiprocessing.active_children()) - others:
                if worker.pid:
                    kill_tree(worker.pid)
            pool.shutdown(cancel_futures=True)

        return pool

    def map(self, items: Sequence[Item]) -> Iterator[tuple[int, Value]]:
        """Each item's place and value, as they finish. Items start in the order given."""
        if self._pool is None and min(self._jobs, len(items)) > 1:
            self._pool = self._start(min(self._jobs, len(items)))
        if self._pool is None:
            for place, item in enumerate(items):
                with one_thread():
                    value = self._function(item)
                yield place, value
            return
        from concurrent.futures import as_completed

        places: dict[Any, int] = {self._pool.submit(_work, item): place for place, item in enumerate(items)}
        for future in as_completed(places):
            yield places.pop(future), future.result()

"""Worker processes on this machine. The work of one that is killed goes to a new one.

The standard library's pools cannot do that, cannot start inside one of their own workers, and either fork
a process that has threads or run the user's script again.
"""

import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

import cloudpickle

from clusteraudit.core.errors import UsageError
from clusteraudit.core.pairwise import scipy_distance
from clusteraudit.runtime.child import reaper
from clusteraudit.runtime.modules import dumps
from clusteraudit.runtime.processes import (
    USAGE_LOG,
    follow_parent,
    keep_freed_memory,
    kill_tree,
    python_command,
)
from clusteraudit.runtime.workers import one_thread

Function = Callable[[Any], Any]
_ATTEMPTS = 3


def apply(function: Function, item: bytes) -> bytes:
    """What every worker does, here or on a cluster. Trials of users' laws hold lambdas, hence cloudpickle."""
    with one_thread():
        value: bytes = cloudpickle.dumps(function(pickle.loads(item)))
    return value


def _serve(function: Function, items: IO[bytes], replies: IO[bytes], parent: int, scratch: str) -> None:
    follow_parent(parent)
    keep_freed_memory()
    tempfile.tempdir = scratch
    while True:
        item = pickle.load(items)
        reply: bytes | Exception
        try:
            reply = apply(function, item)
        except Exception as error:
            if not isinstance(error, UsageError):
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
            reply = error
        cloudpickle.dump(reply, replies)
        replies.flush()


def serve_afresh(parent: int, scratch: str, usage_log: str | None) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a law of the user's may print
    USAGE_LOG.set(usage_log)
    with suppress(EOFError):
        _serve(pickle.loads(pickle.load(sys.stdin.buffer)), sys.stdin.buffer, replies, parent, scratch)


class _Worker:
    def __init__(self, pid: int, items: IO[bytes], replies: IO[bytes], reap: Callable[[], object]) -> None:
        self.pid, self._items, self._replies, self._reap = pid, items, replies, reap
        self.unsent: list[bytes] = []

    def ask(self, item: bytes) -> bytes | Exception | None:
        """None if it has died."""
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            for message in (*self.unsent, item):
                pickle.dump(message, self._items)
            self.unsent = []
            self._items.flush()
            reply: bytes | Exception = pickle.load(self._replies)
            return reply
        return None

    def close(self) -> None:
        with suppress(OSError), self._replies, self._items:
            self._reap()


class Pool:
    def __init__(self, function: Function, count: int) -> None:
        self._function, self._usage_log = function, USAGE_LOG.get()
        self._scratch = tempfile.TemporaryDirectory(prefix="clusteraudit-", ignore_cleanup_errors=True)
        self._stack = ExitStack()
        self._threads, self._lock, self._closed = ThreadPoolExecutor(count), threading.Lock(), False
        self._workers: list[_Worker] = []
        self._idle = queue.SimpleQueue[_Worker]()
        # A fork has SciPy and the data already, but also every lock that another thread holds.
        start = self._forked if sys.platform == "linux" and threading.active_count() == 1 else self._fresh
        scipy_distance()
        try:
            for _ in range(count):
                self._workers.append(start())
                self._idle.put(self._workers[-1])
            self._stack.enter_context(reaper(Path(self._scratch.name)))  # no fork may hold its pipe open
        except BaseException:
            self.close()
            raise

    def _forked(self) -> _Worker:
        parent, (their_items, items), (replies, their_replies) = os.getpid(), os.pipe(), os.pipe()
        if not (pid := os.fork()):
            try:
                pipes = os.fdopen(their_items, "rb"), os.fdopen(their_replies, "wb")
                _serve(self._function, *pipes, parent, self._scratch.name)
            finally:
                os._exit(1)
        os.close(their_items)
        os.close(their_replies)
        return _Worker(pid, os.fdopen(items, "wb"), os.fdopen(replies, "rb"), lambda: os.waitpid(pid, 0))

    def _fresh(self) -> _Worker:
        try:
            function = dumps(self._function)
        except Exception as error:  # objects raise what they like
            raise UsageError(f"Cannot send the work to another process: {error}. Set jobs to 1.") from error
        arguments = os.getpid(), self._scratch.name, self._usage_log
        words = python_command(__name__, "serve_afresh", *arguments, watched=False)
        process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout  # noqa: PT018
        worker = _Worker(process.pid, process.stdin, process.stdout, process.wait)
        worker.unsent.append(function)
        return worker

    def _run(self, item: bytes) -> bytes:
        worker = self._idle.get()
        try:
            for _ in range(_ATTEMPTS):
                if isinstance(reply := worker.ask(item), bytes):
                    return reply
                if reply is not None:
                    raise reply
                with self._lock:
                    if self._closed:
                        break
                    self._workers.append(worker := self._fresh())
            raise UsageError(
                f"A worker was killed {_ATTEMPTS} times at one task, most likely for want of memory. "
                "Use fewer --jobs, or less data."
            )
        finally:
            self._idle.put(worker)

    def submit(self, item: object) -> Future[bytes]:
        return self._threads.submit(self._run, cloudpickle.dumps(item))

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._workers:
            kill_tree(worker.pid)
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._scratch.cleanup()
        self._stack.close()

"""A process for a subject: its start, which may come ahead of the need, and its end with all that it made.

The command line imports this before NumPy.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from clusteraudit.runtime.forks import CAN_FORK, Fork, socket_pair
from clusteraudit.runtime.processes import kill_tree, python_command, subjects_environment

_SERVER = "clusteraudit.subjects.host", "serve"


@contextmanager
def reaper(scratch: Path, leader: int | None = None) -> Iterator[None]:
    """If this process dies within the block, a shell removes that folder and ends that leader's group.

    C code would not notice the death by itself.
    """
    if os.name != "posix":
        yield
        return
    script, quiet = 'read _; [ -z "$2" ] || kill -9 "-$2"; rm -rf "$1"', subprocess.DEVNULL
    words = ["/bin/sh", "-c", script, "sh", str(scratch), str(leader or "")]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    ) as shell:
        try:
            yield
        finally:
            shell.kill()


def _end(owner: int, stack: ExitStack) -> None:
    if os.getpid() == owner:  # and not a worker that was forked from it
        with suppress(OSError):
            stack.close()


class Child:
    """A new Python with an environment, or a fork of another child that was started `for_forks`."""

    def __init__(self, origin: "Mapping[str, str] | Child", *, for_forks: bool = False) -> None:
        self._stack, self._owner = ExitStack(), os.getpid()
        self.close = weakref.finalize(self, _end, self._owner, self._stack)
        try:
            self._start(origin, for_forks)
        except BaseException:
            self.close()
            raise

    def _start(self, origin: "Mapping[str, str] | Child", for_forks: bool) -> None:
        stack, self.scratch = self._stack, Path(tempfile.mkdtemp(prefix="clusteraudit-"))
        stack.callback(shutil.rmtree, self.scratch, ignore_errors=True)
        self.errors = self.scratch / "stderr"
        with self.errors.open("ab") as errors:
            self.process = (
                Fork(origin._forks, errors)
                if isinstance(origin, Child)
                else self._new_python(origin, errors.fileno(), for_forks)
            )
        stack.enter_context(self.process)  # leaving it closes the pipes and reaps it
        try:
            stack.enter_context(reaper(self.scratch, self.process.pid))
        finally:
            stack.callback(kill_tree, self.process.pid)

    def _new_python(
        self, environment: Mapping[str, str], errors: int, for_forks: bool
    ) -> "subprocess.Popen[bytes]":
        with ExitStack() as lent:
            passed = []
            if for_forks:
                ours, theirs = socket_pair()
                self._forks: socket.socket = self._stack.enter_context(ours)
                passed.append(lent.enter_context(theirs).fileno())
            return subprocess.Popen(
                python_command(*_SERVER, os.getpid(), *passed),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
                pass_fds=passed,
                start_new_session=True,
            )

    @property
    def is_ours(self) -> bool:
        """Whether this very process started it, and has not ended it."""
        return self.close.alive and os.getpid() == self._owner


_ahead: dict[object, Child] = {}
"""By all that went into its start."""


def _start_of(environment: Mapping[str, str], for_forks: bool) -> object:
    return tuple(python_command(*_SERVER, os.getpid(), for_forks)), frozenset(environment.items())


def new_python(environment: Mapping[str, str], *, for_forks: bool = False) -> Child:
    return _ahead.pop(_start_of(environment, for_forks), None) or Child(environment, for_forks=for_forks)


@contextmanager
def head_start() -> Iterator[None]:
    """A subject's first process starts now, and imports NumPy and SciPy while this one does."""
    environment = subjects_environment()
    _ahead[_start_of(environment, CAN_FORK)] = Child(environment, for_forks=CAN_FORK)
    try:
        yield
    finally:
        while _ahead:
            _ahead.popitem()[1].close()

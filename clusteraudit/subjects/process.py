"""Our end of a process in which a subject runs: its requests, their deadlines, and its end."""

import math
import os
import pickle
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import weakref
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import cloudpickle

from clusteraudit.runtime.deadline import seconds_left
from clusteraudit.runtime.forks import Fork, socket_pair
from clusteraudit.runtime.processes import kill_tree, python_command
from clusteraudit.subjects.subject import SubjectFailure

_WITH_USERS_OBJECTS = ("prepare", "load", "set_params")


def _reaper(pid: int, scratch: Path) -> "subprocess.Popen[bytes]":
    """It ends the subject and removes its files if this process dies: C code would not notice by itself."""
    script = 'read _; kill -9 "-$1"; rm -rf "$2"'
    quiet = subprocess.DEVNULL
    words = ["/bin/sh", "-c", script, "sh", str(pid), str(scratch)]
    return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)


def _end(owner: int, stack: ExitStack) -> None:
    if os.getpid() == owner:  # and not a worker that was forked from it
        with suppress(OSError):
            stack.close()


class HostProcess:
    """It runs `host.serve`: as a new Python with an environment, or as a fork of another that is prepared."""

    def __init__(self, origin: "Mapping[str, str] | HostProcess", *, for_forks: bool = False) -> None:
        self._deadline, self.is_late = math.inf, False
        self.took: set[int] = set()
        """The branches that its latest answer told of."""
        self._stack, self._stop = ExitStack(), threading.Event()
        self._close = weakref.finalize(self, _end, os.getpid(), self._stack)
        try:
            self._start(origin, for_forks)
        except BaseException:
            self.close()
            raise

    def _start(self, origin: "Mapping[str, str] | HostProcess", for_forks: bool) -> None:
        stack, self.scratch = self._stack, Path(tempfile.mkdtemp(prefix="clusteraudit-"))
        stack.callback(shutil.rmtree, self.scratch, ignore_errors=True)
        with (self.scratch / "stderr").open("ab") as errors:
            self._process = (
                Fork(origin._forks, errors)
                if isinstance(origin, HostProcess)
                else self._new_python(origin, errors.fileno(), for_forks)
            )
        stack.enter_context(self._process)  # leaving it closes the pipes and reaps it
        try:
            if os.name == "posix":
                stack.callback(stack.enter_context(_reaper(self._process.pid, self.scratch)).kill)
        finally:
            stack.callback(kill_tree, self._process.pid)
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._watchdog.start()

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
                python_command("clusteraudit.subjects.host", "serve", os.getpid(), *passed),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
                pass_fds=passed,
                start_new_session=True,
            )

    def _watch(self) -> None:
        log = self.scratch / "stderr"
        while not self._stop.wait(0.05):
            if time.monotonic() > self._deadline:
                self.is_late = True
                kill_tree(self._process.pid)
                return
            with suppress(OSError):
                if log.stat().st_size > 1_000_000:  # only its last words are ever read
                    os.truncate(log, 0)

    def stop_watching(self) -> None:
        """For one that gets no more requests. A pool forks its workers only while there is no thread."""
        self._stop.set()
        with suppress(AttributeError, RuntimeError):  # it was never started
            self._watchdog.join()

    def ask(self, method: str, arguments: tuple[Any, ...], seconds: float, told: float) -> Any:
        """If it has not answered in those seconds, it is said to have hung for those `told`."""
        self._deadline = time.monotonic() + min(seconds, seconds_left())
        self.send(method, arguments)
        return self.answer(seconds, told)

    def send(self, method: str, arguments: tuple[Any, ...]) -> None:
        requests, pickler = self._process.stdin, cloudpickle if method in _WITH_USERS_OBJECTS else pickle
        assert requests
        with suppress(OSError):  # the missing answer will tell why
            pickler.dump((method, arguments), requests, protocol=5)
            requests.flush()

    def answer(self, seconds: float, told: float) -> Any:
        process = self._process
        assert process.stdout
        self._deadline = time.monotonic() + min(seconds, seconds_left())
        try:
            outcome, value, self.took = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            is_late, cause = self.is_late, self._ending(process.returncode or 0)
            self.close()
            if is_late:
                seconds_left()  # it may have been the audit's time that ran out
                raise SubjectFailure("hung", f"it gave no answer in {told:g} s (--timeout)") from None
            raise SubjectFailure("died", cause) from None
        self._deadline = math.inf
        if outcome == "usage":
            raise value
        if outcome == "exited":
            raise SubjectFailure("objected", self._ending(value))
        if outcome != "done":
            raise SubjectFailure(outcome, " ".join(value.split())[:300].rstrip(":"))
        return value

    def _ending(self, code: int) -> str:
        how = (
            f"it was ended by a signal ({signal.strsignal(-code)})"
            if code < 0
            else f"it exited with code {code}"
        )
        last_line = (self.scratch / "stderr").read_text(errors="replace").strip().rpartition("\n")[2]
        return f"{how}: {last_line[:200]}" if last_line else how

    @property
    def is_usable(self) -> bool:
        return self._close.alive and not self.is_late

    def close(self) -> None:
        self.stop_watching()
        self._close()

"""Our end of a process in which a subject runs: its requests and their deadlines."""

import math
import os
import pickle
import signal
import subprocess
import threading
import time
from contextlib import suppress
from typing import Any

import cloudpickle

from clusteraudit.runtime.child import Child
from clusteraudit.runtime.deadline import seconds_left
from clusteraudit.runtime.processes import kill_tree
from clusteraudit.subjects.subject import SubjectFailure

_WITH_USERS_OBJECTS = ("prepare", "load", "set_params")


class HostProcess:
    """It talks to `host.serve` in the child."""

    def __init__(self, child: Child) -> None:
        self._child, self._process, self.scratch = child, child.process, child.scratch
        self._deadline, self.is_late = math.inf, False
        self.took: set[int] = set()
        """The branches that its latest answer told of."""
        self._stop, self._watchdog = threading.Event(), threading.Thread(target=self._watch, daemon=True)

    def fork(self) -> "HostProcess":
        """Of one that is prepared for that. Raises OSError if none comes."""
        return HostProcess(Child(self._child))

    def _watch(self) -> None:
        log = self._child.errors
        while not self._stop.wait(0.05):
            if time.monotonic() > self._deadline:
                self.is_late = True
                kill_tree(self._process.pid)
                return
            with suppress(OSError):
                if log.stat().st_size > 1_000_000:  # only its last words are ever read
                    os.truncate(log, 0)

    def _allow(self, seconds: float) -> None:
        """Until this is first done, there is no thread that would keep a pool from forking."""
        self._deadline = time.monotonic() + min(seconds, seconds_left())
        if self._watchdog.ident is None:
            self._watchdog.start()

    def stop_watching(self) -> None:
        """For one that gets no more requests. A pool forks its workers only while there is no thread."""
        self._stop.set()
        with suppress(RuntimeError):  # it was never started
            self._watchdog.join()

    def ask(self, method: str, arguments: tuple[Any, ...], seconds: float, told: float) -> Any:
        """If it has not answered in those seconds, it is said to have hung for those `told`."""
        self._allow(seconds)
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
        self._allow(seconds)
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
        last_line = self._child.errors.read_text(errors="replace").strip().rpartition("\n")[2]
        return f"{how}: {last_line[:200]}" if last_line else how

    @property
    def is_usable(self) -> bool:
        return self._child.is_ours and not self.is_late

    def close(self) -> None:
        self.stop_watching()
        self._child.close()

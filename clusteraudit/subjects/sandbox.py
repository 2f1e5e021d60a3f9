"""Calls a user's subject in a process of its own, so that whatever it does costs a verdict at most."""

import math
import os
import pickle
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from clusteraudit.core.answers import Answer, Tree
from clusteraudit.core.inputs import Input
from clusteraudit.runtime.processes import ONE_THREAD, kill_tree, python_command, users_environment
from clusteraudit.subjects.calling import Calling
from clusteraudit.subjects.code.outline import Outline, Trace
from clusteraudit.subjects.sources import Sources
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import History, Reached, Subject, SubjectFailure, UncutTree

_LEAST_TIME_TO_LOAD = 15.0
_WARM_UP = 3.0
"""Extra seconds for a process's first call, which may import libraries."""


_REMEMBERED_VALUES, _REMEMBERED_CALLS = 1_000_000, range(8, 5000)
_MOST_REMEMBERED_VALUES = 40_000_000
_TRACING = 4
"""A traced call may take this many times the timeout."""


def _reaper(pid: int, scratch: Path) -> "subprocess.Popen[bytes] | None":
    """It ends the subject and removes its files if this process dies: C code would not notice by itself."""
    if os.name != "posix":
        return None
    script = 'read _; kill -9 "-$1"; rm -rf "$2"'
    quiet = subprocess.DEVNULL
    words = ["/bin/sh", "-c", script, "sh", str(pid), str(scratch)]
    return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)


class Sandbox(Subject):
    _note_reads: bool
    _seed: int
    _gave_a_tree: bool

    def __init__(self, spec: SubjectSpec, *, note_reads: bool = False) -> None:
        self.__setstate__({"spec": spec, "_note_reads": note_reads, "_seed": 0, "_gave_a_tree": False})
        self._start()

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("spec", "traits", "_seed", "_note_reads", "_gave_a_tree")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy starts a process of its own when it is first called."""
        vars(self).update(state)
        self._process: subprocess.Popen[bytes] | None = None
        self._variant, self._threads = 0, False
        self._history: deque[tuple[Input, int | None]] = deque()
        self._history_size = 0
        self._following: frozenset[int] | None = None
        self._is_read = False
        self._took: set[int] = set()
        self._reached: Reached = {}

    def _environment(self) -> dict[str, str]:
        """A fixed hash seed makes the audit repeatable. A program draws its own on each call."""
        hashing = {} if self.spec.command else {"PYTHONHASHSEED": str(1 + self._variant)}
        return {**hashing, **users_environment(), **({} if self._threads else ONE_THREAD)}

    def _start(self) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="clusteraudit-"))
        self._deadline, self._late, self._extra = math.inf, False, _WARM_UP
        with (self._scratch / "stderr").open("ab") as errors:
            self._process = subprocess.Popen(
                python_command("clusteraudit.subjects.host", "serve", os.getpid()),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=self._environment(),
                start_new_session=True,
            )
        self._reaper = _reaper(self._process.pid, self._scratch)
        self._stop = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, args=(self._process.pid,), daemon=True)
        self._watchdog.start()
        try:
            seconds = max(self.spec.timeout, _LEAST_TIME_TO_LOAD)
            self.traits = self._ask("load", (self.spec, self._scratch, self._note_reads), seconds)
            self._is_read = self._following is not None
            if self._is_read:
                self._ask("follow", (self._following,), seconds)
            self.reseed(self._seed)
        except BaseException:
            self.close()
            raise

    def _watch(self, pid: int) -> None:
        log = self._scratch / "stderr"
        while not self._stop.wait(0.05):
            if time.monotonic() > self._deadline:
                self._late = True
                kill_tree(pid)
                return
            with suppress(OSError):
                if log.stat().st_size > 1_000_000:  # only its last words are ever read
                    os.truncate(log, 0)

    def _ask(self, method: str, arguments: tuple[Any, ...], seconds: float) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout  # noqa: PT018
        self._deadline = time.monotonic() + seconds
        try:
            (cloudpickle if method in ("load", "set_params") else pickle).dump(
                (method, arguments), process.stdin, protocol=5
            )
            process.stdin.flush()
            outcome, value, self._took = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            late, cause = self._late, self._ending(process.returncode or 0)
            self.close()
            if late:
                allowed = seconds if method == "load" else self.spec.timeout
                raise SubjectFailure(
                    "hung",
                    f"it gave no answer in {allowed:g} s (--timeout)",
                ) from None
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
        last_line = (self._scratch / "stderr").read_text(errors="replace").strip().rpartition("\n")[2]
        return f"{how}: {last_line[:200]}" if last_line else how

    def _run(self, method: str, x: Input, k: int | None, *more: object, time_factor: float = 1.0) -> Any:
        self._took.clear()
        try:
            if self._process is None or self._late:
                self.close()
                self._start()
            seconds, self._extra = self.spec.timeout * time_factor + self._extra, 0.0
            return self._ask(method, (x.again(), None if self.traits.has_k is False else k, *more), seconds)
        except SubjectFailure as failure:
            raise SubjectFailure(failure.how, failure.cause, x, k) from None
        finally:
            for branch in self._took:
                self._reached.setdefault(branch, (x, k))

    def call(self, x: Input, k: int | None, *, watch: bool = False) -> Answer:
        found, wrote = self._run("call", x, k, watch)
        if isinstance(found, bytes):
            answer = Answer(np.frombuffer(found, dtype=np.intp))
        else:
            self._gave_a_tree = True
            if k is None:
                raise UncutTree(f"{self.spec.name} gives a tree. Say where to cut it, as in -k 3.")
            answer = Tree(found, min(k, x.n))
        answer.wrote = wrote
        self._remember(x.again(), k)
        return answer

    def _remember(self, x: Input, k: int | None) -> None:
        history = self._history
        history.append((x, k))
        self._history_size += x.values.size
        while len(history) > _REMEMBERED_CALLS[0 if self._history_size > _REMEMBERED_VALUES else -1]:
            self._history_size -= history.popleft()[0].values.size
        while len(history) > 2 and self._history_size > _MOST_REMEMBERED_VALUES:
            self._history_size -= history.popleft()[0].values.size

    @property
    def gives_trees(self) -> bool:
        return self._gave_a_tree

    @property
    def history(self) -> History:
        return tuple(self._history)

    def set_params(self, params: Mapping[str, Any]) -> None:
        super().set_params(params)
        if self._process is not None:
            self._ask("set_params", (params,), _LEAST_TIME_TO_LOAD)

    def restart(self, variant: int = 0, *, threads: bool = False) -> None:
        self.close()
        # Witnesses are made again after a restart, and so by code that has no probe in it.
        self._variant, self._threads, self._following = variant, threads, None

    def outline(self) -> Outline:
        if self._process is None:
            self._start()
        self._is_read = True
        outline: Outline = self._ask("outline", (), max(self.spec.timeout, _LEAST_TIME_TO_LOAD))
        return outline

    def trace(self, x: Input, k: int | None, allowed_work: float, forced: frozenset[int]) -> Trace:
        trace: Trace = self._run("trace", x, k, allowed_work, forced, time_factor=_TRACING)
        return trace

    def follow(self, reached: frozenset[int] | None) -> None:
        if reached == self._following:
            return
        self._following = reached
        if not self._is_read:  # its code must be read before any call, to come out the same in every process
            self.close()
        elif self._process is not None:
            self._ask("follow", (reached,), _LEAST_TIME_TO_LOAD)

    def newly_reached(self) -> Reached:
        reached, self._reached = self._reached, {}
        return reached

    def steps(self, x: Input, k: int | None, enough: int) -> int:
        return int(self._run("steps", x, k, enough, time_factor=3))  # two calls, one of them traced

    def reseed(self, seed: int) -> None:
        self._seed = seed
        if self._process is not None:
            self._ask("reseed", (seed,), _LEAST_TIME_TO_LOAD)
            self._seed += 1  # a restarted subject must not repeat the draws that killed it

    def calling(self, x: Input, k: int | None, *, run: bool) -> Calling:
        """With `run`, it is run on x to see what its answer looks like."""
        calling: Calling = self._run("calling", x, k, run)
        return calling

    def sources(self) -> Sources:
        sources: Sources = self._ask("sources", (), _LEAST_TIME_TO_LOAD)
        return sources

    def close(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        self._stop.set()
        kill_tree(process.pid)
        with suppress(OSError), process:  # leaving the block closes the pipes and reaps it
            self._watchdog.join()
        shutil.rmtree(self._scratch, ignore_errors=True)
        if self._reaper:
            with self._reaper:
                self._reaper.kill()

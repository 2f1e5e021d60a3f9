"""Calls a user's subject in a process of its own, so that whatever it does costs a verdict at most."""

from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import Any

import numpy as np

from clusteraudit.core.answers import Answer, Tree
from clusteraudit.core.inputs import Input
from clusteraudit.core.pairwise import scipy_distance
from clusteraudit.runtime.child import new_python
from clusteraudit.runtime.forks import CAN_FORK
from clusteraudit.runtime.processes import subjects_environment
from clusteraudit.subjects.calling import Calling
from clusteraudit.subjects.code.outline import Outline, Trace
from clusteraudit.subjects.packing import packed
from clusteraudit.subjects.process import HostProcess
from clusteraudit.subjects.sources import Sources
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import FIRST_VARIANT, History, Reached, Subject, SubjectFailure, UncutTree

_LEAST_TIME_TO_LOAD = 15.0
_WARM_UP = 3.0
"""Extra seconds for a process's first call, which may import libraries."""


_REMEMBERED_VALUES, _REMEMBERED_CALLS = 1_000_000, range(8, 5000)
_MOST_REMEMBERED_VALUES = 40_000_000
_TRACING = 4
"""A traced call may take this many times the timeout."""


@lru_cache(maxsize=8)
def _answer_of(labels: bytes, wrote: bool) -> Answer:
    """Most calls repeat a recent answer, of which all has been worked out."""
    answer = Answer(np.frombuffer(labels, dtype=np.intp))
    answer.wrote = wrote
    return answer


class Sandbox(Subject):
    """Where that is safe, its processes are forks of one template, which has imported its libraries."""

    _note_reads: bool
    _seed: int
    _gave_a_tree: bool
    _spare: HostProcess | None

    def __init__(self, spec: SubjectSpec, *, note_reads: bool = False, with_spare: bool = False) -> None:
        """A spare is the process of `FIRST_VARIANT`. It starts now, on a core that would otherwise wait."""
        self.__setstate__({"spec": spec, "_note_reads": note_reads, "_seed": 0, "_gave_a_tree": False})
        self._is_copy = False
        try:
            if with_spare and not (spec.command or spec.is_r):
                self._spare = HostProcess(new_python(subjects_environment(*FIRST_VARIANT)))
                self._spare.send("prepare", (spec, self._spare.scratch, note_reads, True))
            self._running()
        except BaseException:
            self.__exit__()
            raise

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("spec", "traits", "_seed", "_note_reads", "_gave_a_tree")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy starts a process of its own when it is first called."""
        vars(self).update(state)
        self._is_copy = True
        self._process: HostProcess | None = None
        self._template: HostProcess | None = None
        self._spare = None
        self._prepared_params = self._spare_params = self.spec.params
        self._variant, self._threads, self._anew = 0, False, False
        self._history: deque[tuple[Input, int | None]] = deque()
        self._history_size = 0
        self._following: frozenset[int] | None = None
        self._is_read = False
        self._reached: Reached = {}

    @property
    def _time_to_load(self) -> float:
        return max(self.spec.timeout, _LEAST_TIME_TO_LOAD)

    def _prepared(self) -> tuple[HostProcess, Mapping[str, Any]]:
        """A process that is about to load the subject, and the parameters with which it will."""
        spec, seconds = self.spec, self._time_to_load
        is_plain = not (self._variant or self._threads or self._anew)
        for_forks, self._anew = CAN_FORK and is_plain and not (spec.command or spec.is_r), False
        if self._spare and self._spare.is_usable and (self._variant, self._threads) == FIRST_VARIANT:
            self._process, self._spare = self._spare, None
            self._process.answer(seconds, seconds)
            return self._process, self._spare_params
        if for_forks and self._template:
            with suppress(OSError):  # it was killed, and another takes its place
                return self._template.fork(), self._prepared_params
            self._end_template()
        # A program draws its own hash seed on each call.
        environment = subjects_environment(None if spec.command else self._variant, self._threads)
        process = self._process = HostProcess(new_python(environment, for_forks=for_forks))
        process.send("prepare", (spec, process.scratch, self._note_reads, False))
        scipy_distance()
        if not process.answer(seconds, seconds):
            return process, spec.params
        process.stop_watching()
        self._template, self._prepared_params = process, spec.params
        try:
            return process.fork(), spec.params
        except OSError:
            self._anew = True
            self._end_template()
            return self._prepared()

    def _running(self) -> HostProcess:
        if self._process and self._process.is_usable:
            return self._process
        self._end_process()
        seconds, self._extra = self._time_to_load, _WARM_UP
        try:
            self._process, params = self._prepared()
            self.traits = self._process.ask("load", (), seconds, seconds)
            if params is not self.spec.params:
                self.traits = self._ask("set_params", self.spec.params)
            self._is_read = self._following is not None
            if self._is_read:
                self._ask("follow", self._following)
            self.reseed(self._seed)
        except BaseException:
            self._end_process()
            raise
        return self._process

    def _ask(self, method: str, *arguments: object) -> Any:
        return self._running().ask(method, arguments, self._time_to_load, self.spec.timeout)

    @property
    def _is_running(self) -> bool:
        return self._process is not None and self._process.is_usable

    def _run(self, method: str, x: Input, k: int | None, *more: object, time_factor: float = 1.0) -> Any:
        process = None
        try:
            process = self._running()
            process.took.clear()
            seconds, self._extra = self.spec.timeout * time_factor + self._extra, 0.0
            sent = packed(x) if method == "call" else x.again()
            arguments = sent, None if self.traits.has_k is False else k, *more
            return process.ask(method, arguments, seconds, self.spec.timeout)
        except SubjectFailure as failure:
            raise SubjectFailure(failure.how, failure.cause, x, k) from None
        finally:
            for branch in process.took if process else ():
                self._reached.setdefault(branch, (x, k))

    def call(self, x: Input, k: int | None, *, watch: bool = False) -> Answer:
        found, wrote = self._run("call", x, k, watch)
        if isinstance(found, bytes):
            answer = _answer_of(found, wrote)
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
        if self._is_running:
            self._ask("set_params", params)

    def restart(self, variant: int = 0, *, threads: bool = False, anew: bool = False) -> None:
        self._end_process()
        # Witnesses are made again after a restart, and so by code that has no probe in it.
        self._variant, self._threads, self._anew, self._following = variant, threads, anew, None

    def outline(self) -> Outline:
        outline: Outline = self._ask("outline")
        self._is_read = True
        return outline

    def trace(self, x: Input, k: int | None, allowed_work: float, forced: frozenset[int]) -> Trace:
        trace: Trace = self._run("trace", x, k, allowed_work, forced, time_factor=_TRACING)
        return trace

    def follow(self, reached: frozenset[int] | None) -> None:
        if reached == self._following:
            return
        self._following = reached
        if not self._is_read:  # its code must be read before any call, to come out the same in every process
            self._end_process()
        elif self._is_running:
            self._ask("follow", reached)

    def newly_reached(self) -> Reached:
        reached, self._reached = self._reached, {}
        return reached

    def steps(self, x: Input, k: int | None, enough: int) -> int:
        return int(self._run("steps", x, k, enough, time_factor=3))  # two calls, one of them traced

    def reseed(self, seed: int) -> None:
        self._seed = seed
        if self._is_running:
            self._ask("reseed", seed)
            self._seed += 1  # a restarted subject must not repeat the draws that killed it

    def calling(self, x: Input, k: int | None, *, run: bool) -> Calling:
        """With `run`, it is run on x to see what its answer looks like."""
        calling: Calling = self._run("calling", x, k, run)
        return calling

    def sources(self) -> Sources:
        sources: Sources = self._ask("sources")
        return sources

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def _end_template(self) -> None:
        template, self._template = self._template, None
        if template:
            template.close()

    def close(self) -> None:
        self._end_process()
        if self._is_copy:  # which no `with` block will end
            self._end_template()

    def __exit__(self, *_: object) -> None:
        with ExitStack() as ends:
            ends.callback(self._end_template)
            if self._spare:
                ends.callback(self._spare.close)
            self.close()

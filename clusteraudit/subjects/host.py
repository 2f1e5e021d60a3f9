"""The process in which a user's subject runs. It answers pickled requests from a Sandbox."""

import gc
import os
import pickle
import random
import socket
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Input
from clusteraudit.core.kinds import input_class
from clusteraudit.core.manners import ESTIMATOR_MANNERS
from clusteraudit.core.pairwise import scipy_distance
from clusteraudit.runtime.forks import footprint, serve_forks
from clusteraudit.runtime.modules import local_modules
from clusteraudit.runtime.processes import follow_parent, kill_tree
from clusteraudit.subjects import program, python
from clusteraudit.subjects.calling import Calling, calling_of
from clusteraudit.subjects.code.outline import Outline, Trace
from clusteraudit.subjects.code.own import OwnCode
from clusteraudit.subjects.code.probes import PROBES
from clusteraudit.subjects.estimator import EstimatorCall, adapt_estimator, is_estimator
from clusteraudit.subjects.function import adapt_function, adapt_measure
from clusteraudit.subjects.labels import Nonsense, as_labels, as_merges, as_score
from clusteraudit.subjects.packing import Packed, unpacked_input
from clusteraudit.subjects.r.function import RFunction
from clusteraudit.subjects.sources import Sources, unpacked
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import Traits


@contextmanager
def _importing() -> Iterator[None]:
    """Libraries make many objects and little garbage. No collection need go through them, now or later."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*usual)


class Host:
    """Each method is a request."""

    def __init__(self, for_forks: bool) -> None:
        self._for_forks = for_forks

    def prepare(self, spec: SubjectSpec, scratch: Path, note_reads: bool, ahead: bool) -> bool:
        """Whether forks of this process will do. If so, it has libraries, and none of the user's code.

        One that is started `ahead` of its use imports the libraries too.
        """
        self.spec, self.scratch = unpacked(spec, scratch), scratch
        self.read: list[str] = []
        os.chdir(self.spec.folder)
        self._path_without_user = sys.path.copy()
        if spec.takes and input_class(spec.takes).sparse:
            self._import_scipy()
        sys.path[:0] = [self.spec.folder, *self.spec.roots]
        if note_reads:
            sys.addaudithook(self._note_read)
        if not (self._for_forks or ahead):
            return False
        before = footprint()
        try:
            with _importing():
                python.import_libraries(self.spec)
        except BaseException:  # the load will tell of it
            return False
        return self._for_forks and footprint() == before and not local_modules()

    def load(self) -> Traits:
        spec = self.spec
        self.r = RFunction(spec, self.scratch) if spec.is_r else None
        with _importing():
            self.found = None if spec.command or self.r else python.find(spec)
            if self.found is not None and is_estimator(self.found):  # it may be given its own distances
                self._import_scipy()
        return self.set_params(spec.params)

    def _import_scipy(self) -> None:
        """Not in a call, and not from among the user's files: its failure is no fault of the subject's."""
        path, sys.path[:] = sys.path.copy(), self._path_without_user
        try:
            scipy_distance()
            import_module("scipy.sparse")
        finally:
            sys.path[:] = path

    def set_params(self, params: Mapping[str, Any]) -> Traits:
        if self.r:
            return self.r.set_params(params)
        spec = replace(self.spec, params=params)
        if spec.command:
            self.subject, traits = program.adapt(spec, self.scratch)
        elif spec.is_measure:
            self.subject, traits = adapt_measure(self.found, spec)
        else:
            adapt = adapt_estimator if is_estimator(self.found) else adapt_function
            self.subject, traits = adapt(self.found, spec)
        return traits

    def _note_read(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path, _, flags = os.fsdecode(arguments[0]), *arguments[1:]
            if not flags & (os.O_WRONLY | os.O_RDWR) and "__pycache__" not in path:
                self.read.append(os.path.abspath(path))

    def sources(self) -> Sources:
        return Sources.of_loaded(self.spec, self.r.files() if self.r else list(self.read))

    def reseed(self, seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        if self.r:
            self.r.reseed(seed)

    def _run(self, argument: object, x: Input, k: int | None) -> object:
        return self.subject(argument, x.clustering.index.copy() if x.clustering else k)

    def call(self, sent: Packed, k: int | None, watch: bool) -> object:
        x = unpacked_input(sent)
        argument, wrote = None if x.manner or self.r else x.argument(), False
        if self.r:
            returned, wrote = self.r.call(x, k)
        elif x.manner is None:
            returned = self._run(argument, x, k)
            wrote = watch and not x.matches(argument)
        elif x.manner in ESTIMATOR_MANNERS and isinstance(self.subject, EstimatorCall):
            returned = self.subject.in_manner(x, k)
        else:
            returned = self._run(x.in_form(x.manner), x, k)
        merges = as_merges(returned, x.n)
        answer = as_labels(returned, x.n).tobytes() if merges is None else merges
        return answer, wrote

    def calling(self, x: Input, k: int | None, run: bool) -> Calling:
        given = x if run else None
        return self.r.calling(given, k) if self.r else calling_of(self.found, self.subject, given, k)

    def score(self, x: Input, k: None) -> float:
        return as_score(self._run(x.argument(), x, k))

    @cached_property
    def _own(self) -> OwnCode:
        return OwnCode(self.found, self.spec.params)

    def outline(self) -> Outline:
        if self.found is None:
            return Outline(unread="it is written in R" if self.r else "it is a program")
        return self._own.outline

    def follow(self, reached: frozenset[int] | None) -> None:
        self._own.follow(reached)

    def trace(self, x: Input, k: int | None, allowed_work: float, forced: frozenset[int]) -> Trace:
        argument = x.argument()
        return self._own.trace(lambda: self._run(argument, x, k), x.n, allowed_work, forced)

    def steps(self, x: Input, k: int | None, enough: int) -> int:
        if self.r:
            return self.r.steps(x, k)
        if "_own" in vars(self):
            return self._own.plainly(lambda: self._lines(x, k, enough))
        return self._lines(x, k, enough)

    def _lines(self, x: Input, k: int | None, enough: int) -> int:
        count = 0

        def trace(*_: object) -> Any:
            nonlocal count
            count += 1
            if count > enough:
                sys.settrace(None)
            return trace

        self._run(x.argument(), x, k)  # the first call also imports, and fills caches
        sys.settrace(trace)
        try:
            self._run(x.argument(), x, k)
        finally:
            sys.settrace(None)
        return count


def serve(parent: int, forks: int | None = None) -> None:
    """`forks` is the socket on which it may be asked for those."""
    follow_parent(parent)
    # The pipes move out of the subject's reach: it may read and print as it likes, from C too.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    warnings.simplefilter("ignore")
    asks_for_forks = None if forks is None else socket.socket(fileno=forks)
    host = Host(asks_for_forks is not None)
    while requests.peek(1):
        method, arguments = pickle.load(requests)
        reply: tuple[str, object]
        try:
            reply = "done", getattr(host, method)(*arguments)
        except Nonsense as error:
            reply = "nonsense", str(error)
        except program.ProgramFailed as error:
            reply = "exited", error.args[0]
        except BaseException as error:  # sys.exit and Rust's panics too
            usage = method in ("prepare", "load") and isinstance(error, UsageError)
            how = "objected" if isinstance(error, ValueError) else "raised"
            reply = ("usage", error) if usage else (how, f"it raised {type(error).__name__}: {error}")
        pickle.dump((*reply, PROBES.branches), replies)
        PROBES.branches.clear()
        replies.flush()
        if method == "prepare" and asks_for_forks:
            with asks_for_forks:
                if reply == ("done", True):
                    serve_forks(asks_for_forks, (requests.fileno(), replies.fileno(), 2))
    kill_tree(os.getpid())

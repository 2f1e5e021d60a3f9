"""The process in which a user's subject runs. It answers pickled requests from a Sandbox."""

import os
import pickle
import random
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from clusteraudit.errors import UsageError
from clusteraudit.inputs import Input
from clusteraudit.processes import follow_parent
from clusteraudit.subjects import program, python
from clusteraudit.subjects.labels import Nonsense, as_labels
from clusteraudit.subjects.spec import SubjectSpec


class Host:
    """Each method is a request."""

    def load(self, spec: SubjectSpec, scratch: Path) -> object:
        os.chdir(spec.folder)
        sys.path.insert(0, spec.folder)
        self.subject, traits = (
            program.adapt(spec, scratch) if spec.command else python.adapt(python.find(spec), spec)
        )
        return traits

    def reseed(self, seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002

    def call(self, x: Input, k: int | None, watch: bool) -> object:
        given = x.array()
        labels = as_labels(self.subject(given, k), x.n)
        return labels.tobytes(), watch and not np.array_equal(given, x.array())

    def steps(self, x: Input, k: int | None) -> int:
        count = 0

        def trace(*_: object) -> Any:
            nonlocal count
            count += 1
            return trace

        self.subject(x.array(), k)  # the first call also imports, and fills caches
        sys.settrace(trace)
        try:
            self.subject(x.array(), k)
        finally:
            sys.settrace(None)
        return count


def serve(parent: int) -> None:
    follow_parent(parent)
    # The pipes move out of the subject's reach: it may read and print as it likes, from C too.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    warnings.simplefilter("ignore")
    host = Host()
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
            usage = method == "load" and isinstance(error, UsageError)
            reply = (
                ("usage", str(error)) if usage else ("raised", f"it raised {type(error).__name__}: {error}")
            )
        pickle.dump(reply, replies)
        replies.flush()
    os._exit(0)

"""Child processes: how they start, and what keeps them from outliving the audit."""

import errno
import gc
import importlib
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., object])

ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "RAYON_NUM_THREADS",
    ),
    "1",
)
"""Parallel sums round differently, and would compete with the other workers for cores.

NUMBA_NUM_THREADS is not among them: code that asks Numba for more than it says would raise.
"""
_SLEEPING_THREADS = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_THREAD_TIMEOUT": "4"}
"""Threads that wait would otherwise spin, on cores that other workers need."""
_USERS = "CLUSTERAUDIT_USERS_"
_CHOICES = (*ONE_THREAD, "PYTHONHASHSEED")
"""Before the name of such a variable, it keeps the user's own value for every child. Empty for unset."""

USAGE_LOG: ContextVar[str | None] = ContextVar("usage_log", default=None)
"""The file in which the Pythons that are started now note what they use."""
ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def shortage(error: BaseException) -> str | None:
    """A message, if the error says that the machine has run out of something."""
    lacks = (errno.ENOMEM, errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.EAGAIN, errno.EFBIG)
    if isinstance(error, OSError) and error.errno in lacks:
        return f"{error.strerror}. Make room, or use fewer --jobs."
    signs = ("can't start new thread", "failed to map segment")
    if isinstance(error, MemoryError) or any(sign in str(error) for sign in signs):
        return "There is not enough memory. Use fewer --jobs, less data or --max-objects."
    return None


def use_one_thread() -> None:
    """For this process and its children. It has to come before NumPy is imported."""
    for name in ONE_THREAD:
        os.environ.setdefault(_USERS + name, os.environ.get(name, ""))
    os.environ.update(ONE_THREAD)


def keep_freed_memory() -> None:
    """For this process. glibc would give each trial's arrays back to the system, and fault them in anew."""
    import ctypes

    trim_threshold, mmap_threshold = -1, -3  # from malloc.h
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(trim_threshold, 256 << 20)
        mallopt(mmap_threshold, 32 << 20)  # the most that it allows


def with_room_for_frames(function: Function) -> Function:
    """Its own frame is so large that all those below it fit into the rest of one block of memory.

    CPython maps and unmaps a block of 16 KB whenever a call crosses the end of one (its issue 142183).
    That can happen 12,000 times while scikit-learn is imported.
    """
    function.__code__ = function.__code__.replace(co_stacksize=70_000)
    return function


def users_choices() -> dict[str, str]:
    """Variables that make `users_environment` give this user's settings in another process."""
    environment = users_environment()
    return {_USERS + name: environment.get(name, "") for name in _CHOICES}


def users_environment() -> dict[str, str]:
    """The environment with the numbers of threads and the hash seed that the user set, or left unset."""
    environment = dict(os.environ)
    for name in _CHOICES:
        current = environment.pop(name, "")
        if value := environment.pop(_USERS + name, current):
            environment[name] = value
    return environment


def subjects_environment(variant: int | None = 0, threads: bool = False) -> dict[str, str]:
    """Each variant has a fixed hash seed, which makes an audit repeatable. With None, it is left open."""
    hashing = {} if variant is None else {"PYTHONHASHSEED": str(1 + variant)}
    return {**hashing, **_SLEEPING_THREADS, **users_environment(), **({} if threads else ONE_THREAD)}


def kill_tree(pid: int) -> None:
    """Kill a process, all that it started, and what is left of the group that it leads."""
    import psutil

    family = []
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        family = [*root.children(recursive=True), root]
    for process in family if pid == os.getpid() else reversed(family):
        with suppress(psutil.Error):
            process.kill()
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        kill_tree(os.getpid())

    if os.name == "posix":  # elsewhere an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, lambda *_: None)
    for number in ENDING_SIGNALS:
        if callable(signal.getsignal(number)):  # a fork has the handler of the command line
            signal.signal(number, signal.SIG_DFL)


def python_command(module: str, function: str, *arguments: object, watched: bool = True) -> list[str]:
    """A fresh Python that finds the same modules as this one, and calls a function of that module."""
    path = [os.path.abspath(entry) for entry in sys.path]
    steps = ["import sys", f"sys.path[:] = {path!r}"]
    if watched and (log := USAGE_LOG.get()):
        steps += ["from clusteraudit.runtime.usage import watch", f"watch({log!r})"]
    steps += [f"from {__name__} import start", f"start{(module, function, *arguments)!r}"]
    return [sys.executable, "-c", "; ".join(steps)]


@with_room_for_frames
def start(module: str, function: str, *arguments: object) -> None:
    gc.disable()  # importing makes many objects and no garbage
    found = getattr(importlib.import_module(module), function)
    gc.freeze()
    gc.enable()
    found(*arguments)


def in_child(function: Callable[..., T], *arguments: object) -> T:
    """What it returns or raises. If it crashes the process, ChildProcessError."""
    import subprocess

    request = pickle.dumps((function, arguments))
    done = subprocess.run(python_command(__name__, "answer_parent"), input=request, capture_output=True)
    if done.returncode:
        raise ChildProcessError("its reader crashed")
    value: T | Exception = pickle.loads(done.stdout)
    if isinstance(value, Exception):
        raise value
    return value


def answer_parent() -> None:
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        value = function(*arguments)
    except Exception as error:
        value = error
    pickle.dump(value, sys.stdout.buffer)

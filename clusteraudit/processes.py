"""Keeps child processes single-threaded, and from outliving the audit."""

import os
import signal
import threading
import time
from contextlib import suppress

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""Parallel sums round differently, and would compete with the other workers for cores."""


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

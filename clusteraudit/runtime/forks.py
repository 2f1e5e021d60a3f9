"""A process that has imported libraries hands out forks of itself, so that none need import them again.

It is asked through a socket that has no address. Only the process that started it, and the forks of that
one, such as a pool's workers, hold the other end.
"""

import os
import random
import signal
import socket
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NoReturn

from clusteraudit.runtime.processes import kill_tree

CAN_FORK = sys.platform == "linux" and os.path.exists("/proc/thread-self/children")
_SECONDS_TO_FORK = 60
_SAFE_THREAD = "jemalloc_bg_thd\n"
"""PyArrow's allocator starts it when pandas is imported, and looks after it in a fork."""


def socket_pair() -> tuple[socket.socket, socket.socket]:
    """Each message arrives whole, however many processes write."""
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def footprint() -> object:
    """What forks would lose, or would have to share. While it stays the same, they are like new processes."""
    import numpy as np

    threads = [each for each in Path("/proc/self/task").iterdir() if _read(each / "comm") != _SAFE_THREAD]
    children = {thread.name: _read(thread / "children") for thread in threads}
    mapped = _read(Path("/proc/self/maps")).splitlines()
    shared_memory = [line for line in mapped if line.split()[1] in ("rw-s", "rwxs")]
    # Forks seed the global generators anew. After a first draw, their keys change only if they are seeded.
    random.random(), np.random.random()  # noqa: NPY002
    keys = random.getstate()[1][:-1], np.random.get_state(legacy=False)["state"]["key"].tobytes()  # noqa: NPY002
    return children, os.listdir("/proc/self/fd"), shared_memory, tempfile.tempdir, keys


def _read(file: Path) -> str:
    with suppress(OSError):  # its thread has just ended
        return file.read_text(errors="replace")
    return ""


def serve_forks(requests: socket.socket, streams: Sequence[int]) -> None:
    """Returns in each fork, in which those descriptors lead to the one who asked for it."""
    import numpy as np

    while descriptors := socket.recv_fds(requests, 1, 1 + len(streams))[1]:
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if not os.fork():
            requests.close()
            os.setsid()
            if pid := os.fork():
                _keep(pid, socket.socket(fileno=descriptors[0]), descriptors[1:])
            os.setsid()
            for given, stream in zip(descriptors[1:], streams, strict=True):
                os.dup2(given, stream, os.get_inheritable(stream))
            _close(descriptors)
            np.random.seed()  # noqa: NPY002  # Python does so for `random`
            return
        _close(descriptors)
    os._exit(0)


def _close(descriptors: Sequence[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def _keep(pid: int, line: socket.socket, streams: Sequence[int]) -> NoReturn:
    """As the fork's parent, tells how it ended when asked, and ends it if the one who could ask has died."""
    try:
        _close(streams)
        is_asked = False
        with suppress(OSError):
            line.send(b"%d" % pid)
            is_asked = bool(line.recv(1))
        if not is_asked:
            kill_tree(pid)
        line.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


class Fork:
    """One that was asked for, with as much of Popen's interface as we need. Raises OSError if none comes."""

    def __init__(self, requests: socket.socket, stderr: IO[bytes]) -> None:
        (self._line, line), (reads, stdin), (stdout, writes) = socket_pair(), os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(stdin, "wb"), os.fdopen(stdout, "rb")
        self.returncode: int | None = None
        theirs = [line.detach(), reads, writes]
        try:
            try:
                socket.send_fds(requests, [b"!"], [*theirs, stderr.fileno()], socket.MSG_NOSIGNAL)
            finally:
                _close(theirs)
            self._line.settimeout(_SECONDS_TO_FORK)
            if not (pid := self._line.recv(16)):
                raise ChildProcessError("the process that was to be forked has ended")
        except BaseException:
            with self._line, self.stdin, self.stdout:
                raise
        self.pid = int(pid)

    def wait(self, timeout: float | None = None) -> None:
        if self.returncode is None:
            self._line.settimeout(timeout)
            with suppress(TimeoutError):
                self.returncode = self._ending()

    def _ending(self) -> int:
        with suppress(ConnectionError):  # it was asked before
            self._line.send(b"?")
        with suppress(ConnectionError, ValueError):
            return int(self._line.recv(16))
        return -signal.SIGKILL  # its keeper is gone too

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        with self._line, self.stdin, self.stdout:
            self.wait()

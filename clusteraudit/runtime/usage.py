"""Notes all that a subject's process takes from outside, so that a later run can tell if any has changed."""

import _ctypes
import _imp
import functools
import importlib
import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

Use = tuple[str, str]
"""Its sort and its name: a `file`, a `listing` of a folder, a `module` that was looked for at a path, a
`variable` (all of them, if the name is empty), a file that was only `written`, or something `opaque`."""

_OPAQUE = ("os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "socket.connect", "socket.sendto")
_OUR_FORKS = "clusteraudit.runtime.forks"
"""They go on noting what they use."""
_ABOUT_THE_MACHINE = ("lscpu", "ldconfig", "uname", "sysctl")
"""Programs by which numerical libraries count cores and find one another."""


class _Watcher:
    def __init__(self, log: str) -> None:
        self._log, self._noted = os.open(log, os.O_WRONLY | os.O_APPEND), set[Use]()

    def note(self, sort: str, name: str) -> None:
        """At once, as the process is ended without warning."""
        if (sort, name) not in self._noted:
            self._noted.add((sort, name))
            os.write(self._log, f"{json.dumps([sort, name])}\n".encode())

    def path(self, sort: str, path: object) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            whole = os.path.join(os.getcwd(), os.fsdecode(path))
            changes_by_itself = whole.startswith(("/proc/", "/sys/", "/dev/")) and "/shm/" not in whole
            if not changes_by_itself and "__pycache__" not in whole and "\0" not in whole:
                self.note(sort, whole)

    def program(self, words: Sequence[str | bytes]) -> None:
        if os.path.basename(os.fsdecode(words[0])) not in _ABOUT_THE_MACHINE:
            self.note("opaque", os.fsdecode(words[0]))

    def libraries(self) -> None:
        with suppress(FileNotFoundError), open("/proc/self/maps", "rb") as maps:
            for file in {line.split(maxsplit=5)[-1].strip() for line in maps if b".so" in line}:
                self.path("file", file)

    def event(self, name: str, arguments: tuple[Any, ...]) -> None:
        if name == "open":
            self.path("written" if arguments[2] & os.O_WRONLY else "file", arguments[0])
        elif name == "sqlite3.connect":
            self.path("file", arguments[0])
        elif name in ("os.listdir", "os.scandir"):
            # The import system lists whole folders, of which `find_spec` notes what matters.
            if "importlib" not in sys._getframe(1).f_code.co_filename:
                self.path("listing", arguments[0] or ".")
        elif name == "subprocess.Popen":
            self.program(arguments[:1] if arguments[0] else arguments[1])
        elif name in _OPAQUE and sys._getframe(1).f_globals.get("__name__") != _OUR_FORKS:
            self.note("opaque", name)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        """Also where a module is not: a new file there would be imported in its place."""
        for folder in path or sys.path:
            self.path("module", os.path.join(folder, name.rpartition(".")[2]))
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec and spec.has_location:
            self.path("file", spec.origin)
        return spec


def _after(owner: object, name: str, then: Callable[..., None]) -> None:
    """For what raises no audit event: `then` gets the arguments of each call, even of one that fails."""
    if original := getattr(owner, name, None):

        @functools.wraps(original)
        def watched(*arguments: Any, **keywords: Any) -> Any:
            try:
                return original(*arguments, **keywords)
            finally:
                then(*arguments, *keywords.values())

        setattr(owner, name, watched)


def watch(log: str) -> None:
    """From now on, this process adds a line of JSON to the log for each new use."""
    watcher = _Watcher(log)
    for module in list(sys.modules.values()):
        watcher.path("file", getattr(module, "__file__", None))
    sys.meta_path.insert(0, watcher)
    for name in ("stat", "lstat", "access"):
        _after(os, name, lambda path, *_: watcher.path("file", path))
    _after(type(os.environ), "__getitem__", lambda _, name: watcher.note("variable", os.fsdecode(name)))
    _after(type(os.environ), "__iter__", lambda _: watcher.note("variable", ""))
    _after(_imp, "create_dynamic", lambda *_: watcher.libraries())
    _after(_ctypes, "dlopen", lambda *_: watcher.libraries())
    if os.name == "posix":  # multiprocessing and joblib start their children here
        _after(
            importlib.import_module("_posixsubprocess"), "fork_exec", lambda words, *_: watcher.program(words)
        )
    sys.addaudithook(watcher.event)

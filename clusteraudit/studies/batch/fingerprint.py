"""Digests, by content, of all that decides a job's findings. The gate is judged anew, so it is no part."""

import ast
import hashlib
import json
import os
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.machinery import all_suffixes
from importlib.metadata import distributions
from pathlib import Path
from types import ModuleType

from clusteraudit.audit.job import Job
from clusteraudit.results.gate import Gated
from clusteraudit.runtime.modules import code_digest, is_local
from clusteraudit.runtime.processes import USAGE_LOG, users_environment
from clusteraudit.runtime.usage import Use
from clusteraudit.subjects.sources import Sources, runs_users_code

_READ_BY_C = ("LD_", "DYLD_", "PYTHON", "OMP_", "OPENBLAS_", "MKL_", "NPY_", "RAYON_")
"""Variables that count though no Python code asks for them."""
_NUMERICAL = ("numpy", "scipy", "fastcluster")
_ENDINGS = (*all_suffixes(), *(f"/__init__{suffix}" for suffix in all_suffixes()), "")


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


@lru_cache(maxsize=20_000)
def _file_digest(path: str, stamp: tuple[int, ...]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content(path: str | Path, since: float = float("inf")) -> str | None:
    """A pipe, or a file that was changed after `since`, has a content that is equal to no other."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return "folder"
        if not stat.S_ISREG(status.st_mode) or status.st_ctime > since:
            return os.urandom(16).hex()
        return _file_digest(os.path.abspath(path), (status.st_ino, status.st_mtime_ns, status.st_ctime_ns))
    except OSError:
        return None


def own_code() -> str:
    variables = sorted(each for each in users_environment().items() if each[0].startswith(_READ_BY_C))
    # A package's RECORD has a hash of each of its files, also of those that only a worker imports.
    records = [each.read_text("RECORD") for name in _NUMERICAL for each in distributions(name=name)]
    return digest((sys.version, variables, records, code_digest()))


def fingerprint(job: Job, sources: Sources, code: str) -> str:
    """Of what is known before the job runs. With built-ins alone, a checkout may move."""
    request = job.request
    files = [*sources.files, *(file for file, *_ in job.replays), *filter(None, [request.data])]
    places = (request.subject.folder, sys.path) if runs_users_code(request.subject) else None
    settings = replace(
        request, subject=replace(request.subject, folder=""), laws=(), also=(), cwd="", deadline=0
    )
    laws = [law.name for law in request.laws], [law.name for law in request.also]
    contents = [(str(file), _content(str(file))) for file in files]
    return digest((code, settings, places, laws, job.arguments, contents))


def state_of(uses: Iterable[Use], since: float = float("inf")) -> str:
    """One digest for all, from which no variable's value can be read."""
    environment, states = users_environment(), list[object]()
    for sort, name in uses:
        if sort == "variable":
            states.append(environment.get(name) if name else sorted(environment.items()))
        elif sort == "module":  # only what is there: the content of the one that was found is a `file`
            states.append([ending for ending in _ENDINGS if os.path.exists(name + ending)])
        elif sort == "listing" and os.path.isdir(name) and os.access(name, os.R_OK):
            states.append((sorted(set(os.listdir(name)) - {"__pycache__"}), os.stat(name).st_ctime > since))
        else:
            states.append(_content(name, since))
    return digest(states)


def _mentioned(file: str, folder: str) -> Iterator[str]:
    """The files that a module's strings name. Compiled code, such as HDF5's, opens them unseen."""
    with suppress(SyntaxError, ValueError, OSError):
        for node in ast.walk(ast.parse(Path(file).read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                places = (os.path.join(each, node.value) for each in (folder, os.path.dirname(file)))
                yield from filter(os.path.isfile, places)


@dataclass(frozen=True)
class Used:
    """What an audit took from outside, and the state in which it found all that."""

    uses: tuple[Use, ...]
    state: str


def watched(run: Callable[[Job], Gated], job: Job) -> tuple[Gated, Used | None]:
    """None if it ran code that cannot be seen into: a program, a child process, or a law of the user's."""
    start = time.time()
    with tempfile.TemporaryDirectory(prefix="clusteraudit-") as scratch:
        (log := Path(scratch, "uses")).touch()
        token = USAGE_LOG.set(str(log))
        try:
            gated = run(job)
        finally:
            USAGE_LOG.reset(token)
        uses = {(sort, name) for sort, name in map(json.loads, log.read_text().splitlines())}
    if job.request.law_file or job.request.subject.command or any(sort == "opaque" for sort, _ in uses):
        return gated, None
    written = {name for sort, name in uses if sort == "written"}
    own = [name for sort, name in uses if sort == "file" and name.endswith(".py") and is_local(name)]
    files = {each for file in own for each in _mentioned(file, job.request.subject.folder)} - written
    # The libraries that the built-ins and the search have used in this process.
    modules = (each for each in list(sys.modules.values()) if isinstance(each, ModuleType))
    files |= {file for each in modules if (file := vars(each).get("__file__")) and not is_local(file)}
    kept = sorted({use for use in uses if use[0] != "written"} | {("file", file) for file in files})
    return gated, Used(tuple(kept), state_of(kept, start))

"""Finds a user's function, class or instance by its name, and imports ahead the libraries it starts with."""

import ast
import importlib
import io
import pickle
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

from clusteraudit.core.errors import UsageError, unknown
from clusteraudit.core.short_names import GRAPH_NAMES
from clusteraudit.runtime.modules import is_local
from clusteraudit.subjects.spec import SubjectSpec


def _place_and_name(spec: SubjectSpec) -> tuple[str, str]:
    place, _, name = (GRAPH_NAMES[spec.name][0] if spec.name in GRAPH_NAMES else spec.name).rpartition(":")
    return place, name


def find(spec: SubjectSpec) -> Any:
    """The object that the spec names. This runs the user's code."""
    place, name = _place_and_name(spec)
    try:
        if spec.pickled is not None:
            return pickle.loads(spec.pickled)
        found = _import_file(Path(place)) if place.endswith(".py") else importlib.import_module(place)
    except UsageError:
        raise
    except BaseException as error:
        fix = "Fix that, and try again."
        if isinstance(error, ModuleNotFoundError):
            fix = (
                "Install it where clusteraudit is installed, or name the folder that holds it with --folder."
            )
            if error.name == "sklearn":
                fix = "Install scikit-learn where clusteraudit is installed."
        raise UsageError(f"Cannot load {spec.name}: {type(error).__name__}: {error}. {fix}") from error
    for part in name.split("."):
        if not hasattr(found, part):
            public = [key for key in dir(found) if key[0] != "_" and callable(getattr(found, key, None))]
            raise unknown(f"name in {place}", part, public)
        found = getattr(found, part)
    return found


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise UsageError(f"There is no file {path} in {Path.cwd()}. Check the path in --algo.")
    sys.path.insert(0, str(path.resolve().parent))
    name = f"{path.stem}_subject" if path.stem in sys.modules else path.stem
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path.resolve())
    if packages := list(takewhile(lambda folder: (folder / "__init__.py").is_file(), path.resolve().parents)):
        sys.path.append(str(packages[-1].parent))  # for its relative imports
        module.__package__ = ".".join(folder.name for folder in reversed(packages))
        module.__spec__ = ModuleSpec(f"{module.__package__}.{path.stem}", None)
    # Not through the import system, whose cache misses an edit of the same size in the same second.
    exec(compile(path.read_bytes(), module.__file__, "exec", dont_inherit=True), vars(module))
    return module


class _OwnCode(Exception):
    """The load has come to code of the user's that does more than import."""


def import_libraries(spec: SubjectSpec) -> None:
    """Makes the imports with which `find` would begin, in its order, and runs no module of the user's."""
    place, _ = _place_and_name(spec)
    with suppress(_OwnCode):
        if spec.pickled is not None:
            _LibrariesOnly(io.BytesIO(spec.pickled)).load()
        elif place.endswith(".py"):
            sys.path.insert(0, folder := str(Path(place).resolve().parent))
            try:
                _import_opening_of(place, None, set())
            finally:
                sys.path.remove(folder)
        else:
            _import_ahead(place, set())


class _LibrariesOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if not _import_ahead(module, set()):
            raise _OwnCode
        return super().find_class(module, name)


def _import_ahead(name: str, seen: set[str]) -> bool:
    """Whether it is a library, which is then imported. Of the user's own module, only the opening is."""
    first, *rest = name.split(".")
    found = None if first in sys.modules else find_spec(first)
    if first in sys.modules or (found and found.origin and not is_local(found.origin)):
        importlib.import_module(name)
        return True
    while found:
        if found.origin and found.name not in seen:
            seen.add(found.name)
            _import_opening_of(found.origin, found.parent, seen)
        if not rest:
            return False
        found = PathFinder.find_spec(
            f"{found.name}.{rest.pop(0)}", list(found.submodule_search_locations or ())
        )
    raise _OwnCode


def _import_opening_of(file: str, package: str | None, seen: set[str]) -> None:
    """Up to its first other statement, which may bear on later imports, as setting a variable would."""
    for node in ast.parse(Path(file).read_bytes()).body:
        if isinstance(node, ast.Import):
            for alias in node.names:
                _import_ahead(alias.name, seen)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            if _import_ahead(module, seen):
                __import__(module, fromlist=[alias.name for alias in node.names])
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):  # a docstring
            raise _OwnCode

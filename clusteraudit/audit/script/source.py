"""A Python program under construction: its imports, helpers and statements, and values as source text."""

import functools
import inspect
import keyword
import math
import os
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusteraudit.audit.script.helpers import HELPERS
from clusteraudit.core.errors import UsageError
from clusteraudit.core.wording import plain
from clusteraudit.runtime.modules import is_local, root_of

_WIDTH = 100
_INLINE_VALUES = 5_000
"""Further arrays go to a file beside the program."""
_MODULES = {"np": "numpy", "nx": "networkx", "pd": "pandas"}
_OWN_NAMES = {
    *HELPERS,
    *_MODULES,
    "x",
    "y",
    "rows",
    "edges",
    "weights",
    "model",
    "answer",
    "attempt",
    "first",
}
_OWN_NAMES |= {
    "before",
    "after",
    "found",
    "labels",
    "earlier",
    "other",
    "again",
    "process",
    "expected",
    "part",
}


class Code(str):
    """Source text, among values that are yet to become that."""


def indented(lines: Iterable[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


def comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(plain(text), _WIDTH - 2, break_on_hyphens=False)]


def enclosed(opening: str, items: Sequence[str], closing: str, *, apart: bool = False) -> Code:
    """On one line if that is short, and else with a line for each item."""
    line = f"{opening}{', '.join(items)}{closing}"
    if not items or (len(line) <= _WIDTH - 25 and "\n" not in line and not apart):
        return Code(line)
    return Code("\n".join([opening, *indented(f"{item}," for item in items), closing]))


def is_name(text: str) -> bool:
    return text.isascii() and all(
        part.isidentifier() and not keyword.iskeyword(part) for part in text.split(".")
    )


@dataclass
class Source:
    home: Path | None
    """The folder that it will be in. None if it goes to a stream, and so can have no file beside it."""
    stem: str
    """Its name as a module, which hides any other of that name."""
    modules: dict[str, str] = field(default_factory=dict)
    """Those that it imports whole, each with the name that it gets."""
    members: dict[str, set[str]] = field(default_factory=dict)
    """What it imports from others."""
    own_imports: list[str] = field(default_factory=list)
    """Those of the user's files, and what makes them possible, in order."""
    definitions: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    _names: dict[str, tuple[str, str]] = field(default_factory=dict)
    _inline: int = 0
    _has_filled_lines: bool = False

    def module(self, name: str) -> str:
        self.modules[_MODULES.get(name, name)] = name
        return name

    def claim(self, wanted: str, origin: tuple[str, str]) -> str:
        """A name for that thing, which hides nothing else."""
        name = wanted
        while (
            name in _OWN_NAMES or name in sys.stdlib_module_names or self._names.get(name, origin) != origin
        ):
            name = f"their_{name}"
        self._names[name] = origin
        return name

    def imported(self, module: str, path: str, *, is_own: bool = False) -> Code:
        head, dot, rest = path.partition(".")
        if not is_name(module) or not is_name(path):
            raise UsageError(f"{module}:{path} is no name that Python can import")
        name = self.claim(head, (module, head))
        if is_own:
            self.set_up(f"from {module} import {_as(head, name)}")
        else:
            self.members.setdefault(module, set()).add(_as(head, name))
        return Code(name + dot + rest)

    def set_up(self, line: str) -> None:
        if line not in self.own_imports:
            self.own_imports.append(line)

    def define(self, text: str) -> None:
        if text not in self.definitions:
            self.definitions.append(text)

    def helper(self, name: str) -> str:
        needs, text = HELPERS[name]
        for each in needs:
            module, _, member = each.partition(":")
            if member:
                self.imported(module, member)
            else:
                self.module(module)
        self.define(text.strip())
        return name

    def path(self, target: str | Path) -> Code:
        """From the program's own place, so that the two can move together."""
        path = self.imported("pathlib", "Path")
        if self.home is None:
            return self.call(path, str(target))
        steps = Path(os.path.relpath(Path(target).resolve(), self.home.resolve())).as_posix()
        here = f"{path}(__file__).resolve().parent"
        return Code(here if steps == "." else f"{here} / {self.value(steps)}")

    def call(self, function: str, /, *arguments: object, **named: object) -> Code:
        items: list[str] = [*map(self.value, arguments)]
        items += [f"{name}={self.value(each)}" for name, each in named.items() if _is_keyword(name)]
        if odd := {name: each for name, each in named.items() if not _is_keyword(name)}:
            items.append(f"**{self.value(odd)}")
        return enclosed(f"{function}(", items, ")")

    def is_too_large(self, size: int) -> bool:
        if self.home is not None and self._inline + size > _INLINE_VALUES:
            return True
        self._inline += size
        return False

    def stored(self, array: NDArray[Any]) -> Code:
        self.arrays[name := f"a{len(self.arrays)}"] = array
        return Code(f'ARRAYS["{name}"]')

    def array(self, array: NDArray[Any]) -> Code:
        if self.is_too_large(array.size):
            return self.stored(array)
        is_whole = array.dtype == float and np.abs(array).max(initial=0) < 1e15 and (array % 1 == 0).all()
        items = [*map(self.value, (array.astype(np.int64) if is_whole else array).tolist())]
        cells = enclosed("[", items, "]", apart=array.shape[1] > 1) if array.ndim > 1 else self._row(items)
        is_default = array.size and array.dtype in (float, int) and not is_whole
        dtype = {} if is_default else {"dtype": Code("float") if array.dtype == float else str(array.dtype)}
        return self.call(f"{self.module('np')}.array", cells, **dtype)

    def _row(self, items: Sequence[str]) -> Code:
        """Numbers fill their lines."""
        lines = textwrap.wrap(", ".join(items), _WIDTH - 25, break_on_hyphens=False)
        self._has_filled_lines |= len(lines) > 1
        return enclosed("[", [line.rstrip(",") for line in lines], "]", apart=len(lines) > 1)

    def value(self, value: Any) -> Code:
        """Text becomes a literal, so that nothing in it can run."""
        if isinstance(value, Code):
            return value
        if isinstance(value, np.generic):
            return self.value(value.item())
        if isinstance(value, str):
            text = repr(str(value))
            return Code(text if '"' in value else f'"{text[1:-1]}"')
        if isinstance(value, float) and not math.isfinite(value):
            return self.call("float", str(value))
        if value is None or type(value) in (bool, int, float):
            return Code(repr(value).replace("e+", "e"))
        if isinstance(value, np.ndarray):
            return self.array(value)
        if isinstance(value, Mapping):
            return enclosed("{", [f"{self.value(key)}: {self.value(value[key])}" for key in value], "}")
        if isinstance(value, list | tuple):
            items = [*map(self.value, value)]
            if isinstance(value, tuple):
                return Code(f"({items[0]},)") if len(items) == 1 else enclosed("(", items, ")")
            return (
                self._row(items)
                if all(type(each) in (int, float) for each in value)
                else enclosed("[", items, "]")
            )
        return self._object(value)

    def _object(self, found: Any) -> Code:
        """One that was handed over in Python."""
        if isinstance(found, functools.partial):
            return self.call(self.imported("functools", "partial"), found.func, *found.args, **found.keywords)
        if not inspect.isclass(found) and hasattr(found, "get_params"):
            own = inspect.signature(type(found)).parameters
            given = found.get_params(deep=False).items()
            changed = {key: each for key, each in given if key not in own or each is not own[key].default}
            return self.call(self._object(type(found)), **changed)
        home, name = getattr(found, "__module__", None) or "", getattr(found, "__name__", "")
        if home == "__main__" or getattr(sys.modules.get(home), name, None) is not found:
            label = name or f"an object of class {type(found).__name__}"
            raise UsageError(f"{label} cannot be imported. Define it in a file, and name it as file.py:name")
        while getattr(sys.modules.get(home.rpartition(".")[0]), name, None) is found:  # its public name
            home = home.rpartition(".")[0]
        if is_local(getattr(module := sys.modules[home], "__file__", None) or ""):
            self.import_from(root_of(module))
            return self.imported(home, name, is_own=True)
        return self.imported(home, name)

    def import_from(self, folder: Path) -> None:
        self.set_up(f"{self.module('sys')}.path.insert(0, str({self.path(folder)}))")

    def text(self, heading: list[str], arrays_file: str) -> str:
        if self._has_filled_lines:  # a formatter would give each number a line
            self.body.insert(0, "# fmt: off")
        if self.arrays:
            place = f"{self.imported('pathlib', 'Path')}(__file__).with_name({self.value(arrays_file)})"
            self.body.insert(0, f"ARRAYS = {self.module('np')}.load({place})")
        ordered = [(module, f"import {_as(module, name)}") for module, name in sorted(self.modules.items())]
        for module, names in sorted(self.members.items()):
            ordered.append((module, f"from {module} import {', '.join(sorted(names))}"))
        if any(module.partition(".")[0] == self.stem for module, _ in ordered):
            raise UsageError(f"it would hide the module {self.stem}, which it imports. Give it another name")
        standard = [line for module, line in ordered if module.partition(".")[0] in sys.stdlib_module_names]
        others = [line for _, line in ordered if line not in standard]
        top = "\n\n".join("\n".join(part) for part in (heading, standard, others, self.own_imports) if part)
        rest = "\n\n\n".join([*self.definitions, "\n".join(self.body).strip()])
        return top + ("\n\n\n" if rest.startswith("def ") else "\n\n") + rest + "\n"


def _is_keyword(name: str) -> bool:
    return is_name(name) and "." not in name


def _as(original: str, name: str) -> str:
    return name if name == original else f"{original} as {name}"

"""A subject's own functions, each with its plain code and with code that reports to the probes.

Modules are loaded as they always are. Only then is a function's code exchanged, and only for code compiled
from a source that gives its plain code too.
"""

import ast
import math
import tokenize
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any, Literal

from clusteraudit.core.partition import Partition
from clusteraudit.subjects.code import constants
from clusteraudit.subjects.code.outline import Outline, Trace
from clusteraudit.subjects.code.probes import PROBES, TooMuchWork
from clusteraudit.subjects.code.reach import Reach, file_of
from clusteraudit.subjects.code.rewrite import Function, Rewriter, compiled
from clusteraudit.subjects.labels import Nonsense, as_labels

_COMPILERS = {"numba", "taichi", "triton"}
"""They compile a function from its code, and would choke on a probe."""
_GENERATED = "<string>"
"""The file of such code as a dataclass's methods."""
_Key = tuple[str, int, int]


def _functions_at(node: ast.AST, places: set[tuple[str, int]]) -> Iterator[Function]:
    """The outermost ones with those names and first lines."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            line = min(each.lineno for each in (child, *getattr(child, "decorator_list", ())))
            if (getattr(child, "name", "<lambda>"), line) in places:
                yield child
                continue
        yield from _functions_at(child, places)


def _shown(file: str) -> str:
    """From the subject's folder, which is the same on any machine."""
    path = Path(file).resolve()
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name


def _partition(returned: object, n: int) -> Partition | None:
    try:
        return Partition(as_labels(returned, n))
    except Nonsense:  # a tree or a score
        return None


class OwnCode:
    def __init__(self, subject: object, params: Mapping[str, Any]) -> None:
        reach = Reach(subject, params)
        self._plain = {function: function.__code__ for function in reach.functions}
        self._files = {function.__code__: file_of(function) for function in reach.functions}
        self._sources: dict[str, str] = {}
        self._keys: dict[CodeType, _Key] = {}
        for file in sorted(set(self._files.values())):
            self._read(file)
        self._shown = {file: _shown(file) for file in self._sources}
        missing = [code for code in self._plain.values() if code not in self._keys]

        unread = None
        if not reach.functions:
            unread = "it is installed or compiled code"
        elif compilers := reach.libraries & _COMPILERS:
            unread = f"it is compiled by {min(compilers)}"
        elif not self._keys:
            unread = "its source is in no file"
        literals = [each for code in self._plain.values() for each in constants.literals(code)]
        numbers = [*literals, *(value for _, value in reach.named)] if reach.functions else []
        functions = [each for file in self._sources for each in self._parsed(file)[1]]
        if unread:
            self._sources.clear()
        self._close, rewriter = self._rewritten(frozenset(), closely=True)
        self._usual, self._in_place = self._plain, self._plain
        self.outline = Outline(
            tuple(rewriter.branches),
            tuple(rewriter.comparisons),
            constants.usable([*numbers, *constants.grains(functions, reach.named)]),
            constants.counts(functions, reach.named),
            unread,
            ()
            if unread
            else tuple(sorted({code.co_qualname for code in missing if code.co_filename != _GENERATED})),
            constants.row_pairs(functions, reach.named),
        )

    def _read(self, file: str) -> None:
        with suppress(OSError, SyntaxError, ValueError), tokenize.open(file) as text:
            source = text.read()
            for key, code in compiled(ast.parse(source), file).items():
                if self._files.get(code) == file:
                    self._keys[code], self._sources[file] = key, source

    def _parsed(self, file: str) -> tuple[ast.Module, list[Function]]:
        tree = ast.parse(self._sources[file])
        places = {(code.co_name, code.co_firstlineno) for code in self._keys if self._files[code] == file}
        return tree, list(_functions_at(tree, places))

    def _rewritten(self, reached: frozenset[int], closely: bool) -> tuple[dict[Any, CodeType], Rewriter]:
        rewriter, codes = Rewriter(reached, closely), dict(self._plain)
        for file, source in self._sources.items():
            tree, functions = self._parsed(file)
            for function in functions:
                rewriter.rewrite(function, self._shown[file], source.encode().split(b"\n"))
            by_key = compiled(tree, file)
            for each, code in self._plain.items():
                if self._files[code] == file and code in self._keys:
                    codes[each] = by_key[self._keys[code]]
        return codes, rewriter

    def _put(self, codes: dict[Any, CodeType]) -> None:
        if codes is not self._in_place:
            for function, code in codes.items():
                function.__code__ = code
            self._in_place = codes

    def follow(self, reached: frozenset[int] | None) -> None:
        """From now on, calls note the branches that are not among those. With None, the plain code runs."""
        self._usual = self._plain if reached is None else self._rewritten(reached, closely=False)[0]
        self._put(self._usual)

    def plainly(self, call: Callable[[], int]) -> int:
        self._put(self._plain)
        try:
            return call()
        finally:
            self._put(self._usual)

    def trace(self, call: Callable[[], object], n: int, allowed_work: float, forced: frozenset[int]) -> Trace:
        ending: Literal["answered", "failed", "stopped"] = "answered"
        partition = None
        self._put(self._close)
        PROBES.begin(allowed_work, forced)
        try:
            partition = _partition(call(), n)
        except (TooMuchWork, MemoryError):
            ending = "stopped"
        except BaseException:  # a plain call will tell how
            ending = "failed"
        self._put(self._usual)
        work = PROBES.operations, PROBES.values, PROBES.largest
        trace = Trace(frozenset(PROBES.branches), PROBES.seen, *work, ending, partition)
        PROBES.begin(math.inf)
        return trace

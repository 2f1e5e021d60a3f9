"""The numbers in a subject's code, and which of them may be a count of objects or features."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from types import CodeType
from typing import Any

import numpy as np

from clusteraudit.subjects.code.rewrite import Function, code_within, name_of

_NO_COUNT = re.compile("iter|seed|random_?state|rng|init|epoch|restart|round|sweep|pass|tries|attempt", re.I)
"""Names of numbers that count something else."""
_TYPE_LIMITS = {"int8": 127, "uint8": 255, "int16": 32_767, "uint16": 65_535, "float16": 2048}
"""The last whole number before each narrow type loses count."""
_LARGEST, _SMALLEST = 1e15, 1e-15


def _flat(constants: Iterable[Any]) -> Iterator[Any]:
    for each in constants:
        yield from _flat(each) if isinstance(each, tuple | frozenset) else [each]


def literals(code: CodeType) -> Iterator[float]:
    """The compiler has already worked out such as 2**12."""
    for each in code_within(code):
        for constant in _flat((*each.co_consts, *each.co_names)):
            if isinstance(constant, int | float):
                yield constant
            elif isinstance(constant, str) and constant in _TYPE_LIMITS:
                yield _TYPE_LIMITS[constant]


def usable(numbers: Iterable[float]) -> tuple[float, ...]:
    return tuple(sorted({float(abs(each)) for each in numbers if _SMALLEST <= abs(each) <= _LARGEST}))


def _may_count(parent: ast.AST) -> bool:
    """For a number that stands right under this node. Comparisons are steered, and need no guess."""
    match parent:
        case ast.BinOp(op=operator):
            return isinstance(operator, ast.FloorDiv | ast.Mod | ast.BitAnd)
        case ast.Call(func=function, args=arguments):
            is_loop = name_of(function) == "range" and len(arguments) == 1
            return not is_loop and not _NO_COUNT.search(name_of(function))
        case ast.keyword(arg=name):
            return not _NO_COUNT.search(name or "")
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            return not isinstance(target, ast.Attribute) and not _NO_COUNT.search(name_of(target))
    return not isinstance(parent, ast.Compare | ast.arguments | ast.Attribute)


def _is_literal(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_literal(node.left) and _is_literal(node.right)
    return isinstance(node, ast.Constant) and isinstance(node.value, int)


def grains(functions: Iterable[Function], named: Sequence[tuple[str, float]]) -> Iterator[float]:
    """`round(x, 2)` holds the constant 0.01."""
    for call in (node for function in functions for node in ast.walk(function)):
        if isinstance(call, ast.Call) and name_of(call.func) in ("round", "around"):
            for last in [*call.args, *(each.value for each in call.keywords)][-1:]:
                digits: list[Any] = [value for known, value in named if known == name_of(last)]
                digits += [last.value] if isinstance(last, ast.Constant) else []
                yield from (10.0**-each for each in digits if isinstance(each, int) and abs(each) < 16)


def _indices(node: ast.AST) -> list[ast.expr]:
    """In `d[31, 64]`, `d[31][64]`, `(i, j) == (31, 64)` and `i == 31 and j == 64`, or so named together."""
    match node:
        case ast.Subscript(value=ast.Subscript(slice=first), slice=second):
            return [first, second]
        case ast.Tuple(elts=[_, _]) | ast.List(elts=[_, _]) | ast.Set(elts=[_, _]):
            return node.elts
        case ast.BoolOp(op=ast.And()):
            tests = [each for each in node.values if isinstance(each, ast.Compare)]
            return [
                side
                for each in tests
                if isinstance(each.ops[0], ast.Eq)
                for side in (each.left, *each.comparators)
            ]
        case ast.Assign() | ast.AugAssign() | ast.Compare():  # `labels[64] = labels[31]`
            return [each.slice for each in ast.walk(node) if isinstance(each, ast.Subscript)]
    return []


def row_pairs(
    functions: Iterable[Function], named: Sequence[tuple[str, float]]
) -> tuple[tuple[int, int], ...]:
    found: set[tuple[int, int]] = set()
    for node in (node for function in functions for node in ast.walk(function)):
        values: list[Any] = []
        for index in _indices(node):
            values += [index.value] if isinstance(index, ast.Constant) else []
            values += [value for known, value in named if known and known == name_of(index)]
        found.update(combinations(sorted({each for each in values if type(each) is int and each >= 0}), 2))
    return tuple(sorted(found))


def counts(functions: Iterable[Function], named: Sequence[tuple[str, float]]) -> tuple[int, ...]:
    found: list[float] = []
    for parent in (node for function in functions for node in ast.walk(function)):
        for node in ast.iter_child_nodes(parent) if _may_count(parent) and not _is_literal(parent) else ():
            if isinstance(node, ast.expr) and _is_literal(node):
                found += literals(compile(ast.Expression(node), "", "eval"))
                found += [node.value] if isinstance(node, ast.Constant) else []  # type: ignore[list-item]
            elif (name := name_of(node)) and not _NO_COUNT.search(name):
                found += [value for known, value in named if known == name]
                found += [_TYPE_LIMITS[name]] if name in _TYPE_LIMITS else []
    whole = (each for each in found if isinstance(each, int | np.integer))
    return tuple(int(each) for each in usable(whole))

"""Puts probes into the syntax tree of a function, and compiles it."""

import ast
from collections.abc import Container, Iterator
from itertools import pairwise
from types import CodeType
from typing import Any

from clusteraudit.subjects.code.outline import Branch, Comparison, Fork
from clusteraudit.subjects.code.probes import PROBES

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

_PLACEHOLDER = "\0probes"
"""The probes become a constant of the code, so that no namespace of the user's gains a name."""
_EQUALITIES = (ast.Eq, ast.NotEq)
_EQUAL_SIDES: dict[type, int] = {ast.Lt: 1, ast.GtE: 1, ast.LtE: -1, ast.Gt: -1}
_CLAMPS = ("minimum", "maximum", "fmin", "fmax")
_BOUNDS = ("a_min", "a_max", "min", "max")
_ROUNDINGS = ("round", "around", "rint", "floor", "ceil", "trunc", "astype")
_MODULES = ("np", "numpy", "math")
_CLOSENESS = ("isclose", "allclose", "array_equal")
_CUBIC = (
    *("eig", "eigh", "eigvals", "eigvalsh", "svd", "inv", "pinv", "solve", "lstsq", "cholesky", "qr", "det"),
    *("expm", "matrix_power", "shortest_path", "floyd_warshall"),
)
_LONGEST_QUOTE = 80


def name_of(node: ast.AST) -> str:
    """The last part of a name such as `np.isclose`."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _probe(name: str, *arguments: ast.expr | int) -> ast.expr:
    values = [ast.Constant(each) if isinstance(each, int) else each for each in arguments]
    return ast.Call(ast.Attribute(ast.Constant(_PLACEHOLDER), name, ast.Load()), values, [])


def _breaks(node: ast.AST) -> bool:
    is_inner_loop = isinstance(node, ast.For | ast.While)
    return isinstance(node, ast.Break) or (
        not is_inner_loop and any(map(_breaks, ast.iter_child_nodes(node)))
    )


class Rewriter(ast.NodeTransformer):
    """It numbers branches and comparisons in the same order, whichever of them get a probe."""

    def __init__(self, reached: Container[int], closely: bool) -> None:
        """Branches that are `reached` get no probe. `closely` also follows comparisons, and counts work."""
        self.reached, self.closely = reached, closely
        self.branches: list[Branch] = []
        self.comparisons: list[Comparison] = []
        self._deciding: tuple[int, ...] = ()
        self._asserting = False

    def rewrite(self, function: Function, file: str, lines: list[bytes]) -> None:
        self._file, self._lines = file, lines
        if isinstance(function, ast.Lambda):
            function.body = self.visit(function.body)
        else:
            function.body = [self.visit(statement) for statement in function.body]

    def _quote(self, keyword: str, node: ast.expr | ast.pattern | None) -> str:
        if node is None:
            return keyword
        if node.lineno == node.end_lineno:
            text = self._lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()
        else:
            text = ast.unparse(node)
        shortened = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
        return f"{keyword} {shortened}".lstrip()

    def _fork_at(self, node: ast.expr) -> Fork | None:
        """An assertion is meant to go one way."""
        return None if self._asserting else Fork(self._file, node.lineno, self._quote("", node))

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self._asserting = True
        self.generic_visit(node)
        self._asserting = False
        return node

    def _condition(self, keyword: str, test: ast.expr) -> ast.expr:
        if isinstance(test, ast.Constant):
            return self._weighed(test)
        first, code = len(self.branches), self._quote(keyword, test)
        self.branches += [Branch(self._file, test.lineno, code, way) for way in ("true", "false")]
        outer, self._deciding = self._deciding, (first, first + 1)
        test, self._deciding = self._weighed(self.visit(test)), outer
        if self.closely and keyword == "if":  # a loop that was forced would never end
            test = _probe("decide", first, ast.IfExp(test, ast.Constant(True), ast.Constant(False)))

        def outcome(branch: int, truth: bool) -> ast.expr:
            if branch in self.reached:
                return ast.Constant(truth)
            return ast.BoolOp(ast.Or(), [_probe("took", branch), ast.Constant(truth)])

        return ast.IfExp(test, outcome(first, True), outcome(first + 1, False))

    def _branching(self, node: ast.If | ast.IfExp | ast.While) -> ast.AST:
        test = self._condition("while" if isinstance(node, ast.While) else "if", node.test)
        node.test = ast.Constant(None)
        self.generic_visit(node)
        node.test = test
        return node

    visit_If = visit_IfExp = visit_While = _branching

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter, node.ifs = self.visit(node.iter), [self._condition("if", each) for each in node.ifs]
        return node

    def _entered(self, line: int, code: str, body: list[ast.stmt]) -> list[ast.stmt]:
        branch = len(self.branches)
        self.branches.append(Branch(self._file, line, code, "entered"))
        body = [self.visit(statement) for statement in body]
        return body if branch in self.reached else [ast.Expr(_probe("took", branch)), *body]

    def visit_For(self, node: ast.For) -> ast.AST:
        """To run out of rounds, as when nothing converges, is a path of its own."""
        if not any(map(_breaks, node.body)):
            return self.generic_visit(node)
        branch = len(self.branches)
        code = self._quote(f"for {ast.unparse(node.target)} in", node.iter)
        self.branches.append(Branch(self._file, node.lineno, code, "ran out"))
        self.generic_visit(node)
        if branch not in self.reached:
            node.orelse.insert(0, ast.Expr(_probe("took", branch)))
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        node.body = self._entered(node.lineno, self._quote("except", node.type), node.body)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.guard = node.guard and self._condition("if", node.guard)
        node.body = self._entered(node.pattern.lineno, self._quote("case", node.pattern), node.body)
        return node

    def _compared(self, left: ast.expr, right: ast.expr, comparison: Comparison) -> tuple[ast.expr, ast.expr]:
        site = len(self.comparisons)
        self.comparisons.append(comparison)
        if not self.closely:
            return left, right
        inner = getattr(left, "weighed", None)
        if comparison.is_equality and isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Mod):
            inner.right = _probe("modulus", site, inner.right)
        if isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.FloorDiv):
            inner.left, inner.right = (
                _probe("dividend", site, inner.left),
                _probe("modulus", site, inner.right),
            )
        return _probe("left", site, left), _probe("right", site, right)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        fork = None if self._deciding else self._fork_at(node)
        operands = [self.visit(each) for each in (node.left, *node.comparators)]
        first = len(self.comparisons)
        for (one, other), operator in zip(pairwise(range(len(operands))), node.ops, strict=True):
            is_equality, side = isinstance(operator, _EQUALITIES), _EQUAL_SIDES.get(type(operator), 0)
            if is_equality or side:
                comparison = Comparison(is_equality, self._deciding, fork, side)
                operands[one], operands[other] = self._compared(operands[one], operands[other], comparison)
        node.left, *node.comparators = operands
        return self._weighed(self._settled("masked", first, node) if fork else node)

    def _settled(self, probe: str, first: int, node: ast.expr) -> ast.expr:
        """The result of a fork passes a probe for each of its comparisons, which may bypass it."""
        for site in range(first, len(self.comparisons)) if self.closely else ():
            node = _probe(probe, site, node)
        return node

    def _weighed(self, node: ast.expr) -> ast.expr:
        if not self.closely:
            return node
        probe = _probe("weigh", node)
        vars(probe)["weighed"] = node
        return probe

    def _clamped(self, node: ast.Call, is_method: bool, implied: Comparison) -> ast.expr:
        """The first operand is compared with each of the others."""
        site = len(self.comparisons)
        method = node.func if is_method and isinstance(node.func, ast.Attribute) else None
        first, start = (method.value, 0) if method else (node.args[0], 1)
        for at in range(start, min(len(node.args), start + (2 if name_of(node.func) == "clip" else 1))):
            first, node.args[at] = self._compared(first, node.args[at], implied)
        for bound in (each for each in node.keywords if each.arg in _BOUNDS):
            first, bound.value = self._compared(first, bound.value, implied)
        if method:
            method.value = first
        else:
            node.args[0] = first
        return self._settled("clamped", site, node)

    def _rounded(self, node: ast.Call, is_method: bool, implied: Comparison) -> ast.expr:
        site = len(self.comparisons)
        self.comparisons.append(implied)
        if not self.closely:
            return node
        if is_method and isinstance(node.func, ast.Attribute):
            node.func.value = _probe("left", site, node.func.value)
        else:
            node.args[0] = _probe("left", site, node.args[0])
        return _probe("rounded", site, node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, arguments = name_of(node.func), node.args
        is_method = isinstance(node.func, ast.Attribute) and name_of(node.func.value) not in _MODULES
        is_of_two = isinstance(node.func, ast.Name) and len(arguments) == 2 and not node.keywords
        is_clamp = (
            name == "clip" or (name in _CLAMPS and not is_method) or (name in ("min", "max") and is_of_two)
        )
        fork = self._fork_at(node) if is_clamp or name in _ROUNDINGS else None
        self.generic_visit(node)
        if name == "len":
            return node
        if isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Name):
            node.func.value = self._weighed(node.func.value)
        arguments[:] = [self._weighed(each) if isinstance(each, ast.Name) else each for each in arguments]
        is_plain = not any(isinstance(each, ast.Starred) for each in arguments)
        if name in _CUBIC and arguments and is_plain and self.closely:
            arguments[0] = _probe("weigh_cubic", arguments[0])
        if name in _CLOSENESS and len(arguments) > 1 and is_plain:
            arguments[:2] = self._compared(arguments[0], arguments[1], Comparison(True, self._deciding))
        if fork and is_plain and (is_method or arguments):
            implied = Comparison(False, fork=fork, is_written=False)
            return self._weighed((self._clamped if is_clamp else self._rounded)(node, is_method, implied))
        return self._weighed(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return self._weighed(node)

    def _as_it_is(self, node: ast.AST) -> ast.AST:
        return node

    visit_JoinedStr = visit_arg = _as_it_is


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from code_within(each)


def _with_probes(constant: Any) -> Any:
    if isinstance(constant, CodeType):
        return constant.replace(co_consts=tuple(map(_with_probes, constant.co_consts)))
    return PROBES if isinstance(constant, str) and constant == _PLACEHOLDER else constant


def compiled(tree: ast.Module, file: str) -> dict[tuple[str, int, int], CodeType]:
    """Each function's code, by its name, its line and its place among those that share both."""
    module = _with_probes(compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True))
    found: dict[tuple[str, int, int], CodeType] = {}
    for code in code_within(module):
        place = 0
        while (code.co_qualname, code.co_firstlineno, place) in found:
            place += 1
        found[code.co_qualname, code.co_firstlineno, place] = code
    return found

"""Calls of a program or an R function as source text. Each gets its input as a CSV file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from clusteraudit.audit.script.python import Calls, Steps
from clusteraudit.audit.script.source import Code, indented
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Input
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.subjects.program import PLACEHOLDER
from clusteraudit.subjects.sources import command_words


class _External(Calls):
    is_apart = True
    watch = False
    """Whether a call asserts that its input stays as it was."""

    @property
    def _name(self) -> str:
        return self.source.claim("cluster", (self.spec.name, repr(self.spec.params)))

    def _define(self, x: Input, inside: list[str], after: list[str]) -> None:
        source = self.source
        write = 'np.savetxt(path, x, fmt="%.17g", delimiter=",")'
        start = [
            f'path = {source.imported("pathlib", "Path")}(folder, "input.csv")',
            "x.to_csv(path, index=False)" if isinstance(x, Frame) else write,
        ]
        block = [
            f"with {source.module('tempfile')}.TemporaryDirectory() as folder:",
            *indented(start + inside),
        ]
        source.define("\n".join([f"def {self._name}(x, k):", *indented(block + after)]))


class ProgramCalls(_External):
    def _word(self, word: str) -> Code:
        """Placeholders are filled in. All else in it stays text."""
        parts, text = PLACEHOLDER.split(word), ""
        pieces: list[str] = []
        for place, part in enumerate(parts):
            if place % 2 and part in ("input", "k"):
                pieces += [
                    *filter(None, [text and self.source.value(text)]),
                    "str(k)" if part == "k" else "str(path)",
                ]
                text = ""
            else:
                text += str(self.spec.params.get(part, f"{{{part}}}")) if place % 2 else part
        return Code(" + ".join([*pieces, self.source.value(text)] if text or not pieces else pieces))

    def steps(self, name: str, x: Input, k: int | None) -> Steps:
        source, words = self.source, [*map(self._word, command_words(self.spec.command))]
        options = {"stdout": Code("subprocess.PIPE"), "check": True, "timeout": self.spec.timeout}
        run = source.call(
            f"{source.module('subprocess')}.run", words, cwd=source.path(self.spec.folder), **options
        )
        inside = [f"done = {run}"]
        if self.watch:
            unchanged = 'assert path.read_bytes() == written, "it changed its input"'
            is_kept = 'assert path.is_file(), "it removed its input"'
            inside = ["written = path.read_bytes()", *inside, is_kept, unchanged]
        read = f'return {source.helper("printed_labels")}(done.stdout.decode(errors="replace"), len(x))'
        self._define(x, inside, [read])
        return [], source.call(self._name, Code(name), k)

    def labels(self, answer: str, k: int | None) -> Code:
        return Code(answer)


def _in_r(value: object) -> str:
    if isinstance(value, str):
        return '"{}"'.format(
            re.sub(r"[^A-Za-z0-9_ ./:,+=-]", lambda match: f"\\U{{{ord(match[0]):x}}}", value)
        )
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
    if isinstance(value, int | float):
        return str(value).replace("inf", "Inf").replace("nan", "NaN")
    if isinstance(value, Mapping):
        return f"list({', '.join(_r_arguments(value))})"
    if isinstance(value, list | tuple):
        sorts = {float if type(each) is int else type(each) for each in value if each is not None}
        if len(sorts) <= 1 and sorts <= {float, str, bool}:
            return f"c({', '.join('NA' if each is None else _in_r(each) for each in value)})"
        return f"list({', '.join(map(_in_r, value))})"
    raise UsageError(f"a {type(value).__name__} cannot be written in R")


def _r_name(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z][A-Za-z0-9_.]*", name) else _in_r(name)


def _r_arguments(values: Mapping[str, object]) -> list[str]:
    return [f"{_r_name(str(name))} = {_in_r(each)}" for name, each in values.items()]


class RCalls(_External):
    """One R process serves all calls, since a fault may need the earlier ones."""

    def _reading(self, x: Input) -> list[str]:
        if not isinstance(x, Frame):
            matrix = 'unname(as.matrix(read.csv(path, header = FALSE, colClasses = "numeric")))'
            return [f"x <- as.dist({matrix})" if x.kind == "distance" else f"x <- {matrix}"]
        sorts = {bool: "logical", int: "numeric", float: "numeric"}
        classes = [
            "numeric"
            if each.changes
            else "character"
            if each.categories
            else sorts.get(type(each.examples[0]), "character")
            for each in x.layout
        ]
        lines = [f"classes <- {_in_r(classes)}"]
        lines.append('x <- read.csv(path, check.names = FALSE, na.strings = "", colClasses = classes)')
        for place, each in enumerate(x.layout, 1):
            if each.categories:
                levels = _in_r([*map(str, each.categories)])
                lines.append(
                    f"x[[{place}]] <- factor(x[[{place}]], {levels}, ordered = {_in_r(each.ordered)})"
                )
        return lines

    def _answering(self) -> list[str]:
        calling = self.calling
        lines = [f"answer <- unclass(answer)[[{_in_r(calling.holder)}]]"] if calling.holder else []
        if calling.shape == "tree":
            return [
                "tree <- as.hclust(answer)",
                "merges <- ifelse(tree$merge < 0, -tree$merge - 1, tree$merge + nrow(tree$merge))",
                'answer <- sprintf("%.17g", t(cbind(merges, tree$height)))',
            ]
        if calling.shape == "groups":
            lines.append("stopifnot(sort(unlist(answer)) == seq_along(unlist(answer)))")
            return [*lines, "answer <- rep(seq_along(answer), lengths(answer))[order(unlist(answer))]"]
        lines += ["answer <- as.vector(unlist(answer))", "stopifnot(!anyNA(answer))"]
        if calling.zero_is_noise:
            lines.append("if (is.null(k) || max(answer) >= k) answer[answer == 0] <- -1")
        return [*lines, "answer <- ifelse(answer == -1, -1, match(answer, answer))"]

    def _program(self, x: Input, k: int | None) -> str:
        place, _, name = self.spec.name.rpartition(":")
        is_package, k_name = place.endswith(":"), self.traits.k_param
        if not is_package and self.source.home and Path(place).is_absolute():
            place = Path(os.path.relpath(place, self.spec.folder)).as_posix()
        arguments = ["x", *([f"{_r_name(k_name)} = k"] if k_name and k else [])]
        arguments += _r_arguments({key: each for key, each in self.spec.params.items() if key != k_name})
        call = [f"answer <- {_r_name(name)}({', '.join(arguments)})"]
        if self.watch:
            call = ["given <- serialize(x, NULL)", *call, "stopifnot(identical(x, unserialize(given)))"]
        body = [*self._reading(x), *call, *self._answering(), 'cat("\\nanswer:", answer, "\\n")']
        load = f"{'library' if is_package else 'source'}({_in_r(place.rstrip(':'))})"
        return "\n".join([load, ".run <- function(path, k) {", *(f"  {line}" for line in body), "}", ""])

    def steps(self, name: str, x: Input, k: int | None) -> Steps:
        source, process = self.source, f"{self._name}_in_r"
        pipe = Code(f"{source.module('subprocess')}.PIPE")
        folder = {} if "::" in self.spec.name else {"cwd": source.path(self.spec.folder)}
        start = source.call(
            "subprocess.Popen", ["Rscript", "-"], stdin=pipe, stdout=pipe, encoding="utf-8", **folder
        )
        source.define(f'{process} = {start}\n{process}.stdin.write(r"""\n{self._program(x, k)}""")')
        timer = source.call(f"{source.module('threading')}.Timer", self.spec.timeout, Code(f"{process}.kill"))
        inside = [
            """request = f".run({str(path)!r}, {f'{k}L' if k else 'NULL'})\"""",
            f"print(request, file={process}.stdin, flush=True)",
            f"timer = {timer}",
            "timer.start()",
            f'line = next((line for line in {process}.stdout if line.startswith("answer:")), "")',
            "timer.cancel()",
        ]
        numbers = f"{source.module('np')}.array(line.split()[1:], dtype=float)"
        shaped = f"{numbers}.reshape(-1, 3)" if self.calling.shape == "tree" else numbers
        self._define(x, inside, ['assert line, "R has stopped"', f"return {shaped}"])
        return [], source.call(self._name, Code(name), k if self.traits.k_param else None)

    def labels(self, answer: str, k: int | None) -> Code:
        return Code(f"{self.source.helper('cut')}({answer}, {k})" if self.calling.shape == "tree" else answer)

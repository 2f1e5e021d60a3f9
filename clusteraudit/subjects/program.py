"""Any program as a subject: it reads a CSV file and prints a label per object. No shell is involved."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from clusteraudit.core.errors import UsageError
from clusteraudit.subjects.function import Call
from clusteraudit.subjects.labels import Nonsense
from clusteraudit.subjects.spec import SubjectSpec, check_params
from clusteraudit.subjects.subject import Traits

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|[-+]?inf", re.IGNORECASE)


class ProgramFailed(Exception):
    pass


def adapt(spec: SubjectSpec, scratch: Path) -> tuple[Call, Traits]:
    try:
        words = shlex.split(spec.name, posix=os.name == "posix")
    except ValueError as error:
        raise UsageError(f"Cannot read --command: {error}. Check its quotes.") from error
    fields = PLACEHOLDER.findall(spec.name)
    if "input" not in fields:
        raise UsageError("--command needs {input} where the CSV file goes, as in 'prog {input} {k}'.")
    if not shutil.which(words[0]):
        raise UsageError(f"There is no program {words[0]!r} to run. Check --command; no shell reads it.")
    check_params(spec.params, set(fields) - {"input", "k"}, "the command (a {name} in it)")
    path = scratch / "input.csv"

    def call(x: Any, k: int | None) -> object:
        if spec.takes == "frame":
            x.to_csv(path, index=False)
        else:
            np.savetxt(path, x, fmt="%.17g", delimiter=",")
        written = path.read_bytes()
        values = {**spec.params, "input": path, "k": k}
        filled = [PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), word) for word in words]
        done = subprocess.run(filled, stdout=subprocess.PIPE, text=True, errors="replace", check=False)
        if done.returncode:
            raise ProgramFailed(done.returncode)
        if not path.is_file() or path.read_bytes() != written:
            # The caller watches x to learn whether the input was changed.
            x[x.columns if spec.takes == "frame" else ...] = np.nan
        return _labels(done.stdout, len(x))

    return call, Traits("program", has_k="k" in fields, cost="process-per-call")


def _labels(output: str, n: int) -> list[float] | list[str]:
    """Labels stand apart by spaces, commas or lines. Among numbers, lines of chatter are passed over."""
    lines = [re.findall(r"""[^\s,;\[\]"']+""", line) for line in output.splitlines()]
    numbers = [float(word) for line in lines if all(map(_NUMBER.fullmatch, line)) for word in line]
    if len(numbers) == n:
        return numbers
    words = [word for line in lines for word in line]
    if len(words) != n or (len(set(words)) == n and not numbers and len(lines) < n):
        raise Nonsense(f"it printed {output.strip()[:60]!r} in place of {n} labels")
    return words

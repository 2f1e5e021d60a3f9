"""A witness as a Python program that needs no clusteraudit, and fails while the fault stands."""

import hashlib
import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from clusteraudit.audit.script import claims, repeats
from clusteraudit.audit.script.runs import Runs
from clusteraudit.audit.script.source import Source, comment
from clusteraudit.core.errors import UsageError
from clusteraudit.core.wording import listed, sentence
from clusteraudit.laws import ALGORITHM_LAWS, MEASURE_LAWS
from clusteraudit.laws.law import Law, RepeatLaw, TrialLaw
from clusteraudit.laws.no_crash import NO_CRASH
from clusteraudit.laws.trees.law import TreeLaw
from clusteraudit.results.witness import Crash, TwoTrees, Witness
from clusteraudit.runtime.files import is_shared, write_whole
from clusteraudit.runtime.processes import kill_tree, users_environment
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.subject import SubjectFailure

_SPARE_SECONDS = 120
_INSTEAD = "Pass on the witness itself"


def _stated(witness: Witness, law: Law) -> TrialLaw:
    """The law that the program states."""
    if isinstance(witness, Crash):
        return NO_CRASH
    if not any(law is each for each in (*ALGORITHM_LAWS, *MEASURE_LAWS)):
        raise UsageError(
            f"{law.name} is a law of your own, and those are written with clusteraudit. {_INSTEAD}"
        )
    if not isinstance(law, TrialLaw) or witness.first is None:
        raise UsageError(
            f"a partition that was not reached is evidence, and no single run breaks {law.name}. {_INSTEAD}"
        )
    return law


def _story(witness: Witness, law: TrialLaw) -> str:
    """With objects called as the program calls them: by their rows, from 0."""
    trial, first = witness.trial, witness.first
    if first is None or isinstance(law, RepeatLaw):
        return witness.change
    names = [*map(str, range(trial.before.n))]
    told = law.tell(trial, first, names)
    if isinstance(law, TreeLaw) and isinstance(witness, TwoTrees):
        one, other = witness.trees
        return f"{told}, and {law.tell_loss(trial, one, other, witness.loss, names)}"
    return told


def _heading(runs: Runs, law: TrialLaw) -> list[str]:
    """The first two lines hold no text of the user's, since Python looks there for an encoding."""
    spec, trial = runs.witness.subject, runs.trial
    lines = [f'"""Ends in an AssertionError while this violation of {law.name} stands."""', ""]
    lines += comment(f"Subject: {spec.title}")
    if spec.same_as and law.name == "agreement":
        lines += comment(f"Reference: {spec.same_as.title}")
    if runs.versions:
        lines += comment(f"Seen with: {listed(list(dict.fromkeys(runs.versions)))}")
    lines += comment(f"Law: {law.meaning}")
    return lines + comment(f"{'Change' if trial.after else 'Fault'}: {sentence(_story(runs.witness, law))}")


def _last_words(program: Path, seconds: float) -> str:
    """Empty if it ends in an AssertionError."""
    with tempfile.TemporaryFile() as errors:  # a pipe would stay open in any process that it leaves behind
        quiet = subprocess.DEVNULL
        words, environment = [sys.executable, "-B", str(program)], users_environment()
        with subprocess.Popen(words, stdin=quiet, stdout=quiet, stderr=errors, env=environment) as process:
            try:
                code = process.wait(seconds)
            except subprocess.TimeoutExpired:
                return f"it did not end in {seconds:g} s"
            finally:
                if process.poll() is None:
                    kill_tree(process.pid)
        errors.seek(0)
        lines = errors.read().decode(errors="replace").splitlines()
    if code == 0:
        return "it passed"
    return "" if any(line.startswith("AssertionError") for line in lines) else f"it ended with {lines[-1:]}"


def _try_out(text: str, path: Path, seconds: float) -> None:
    """Beside its place, from which its paths start."""
    if folder := None if is_shared(path) else path.parent:
        folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(suffix=".py", prefix="draft_", dir=folder) as draft:
        Path(draft.name).write_text(text, "utf-8")
        if problem := _last_words(Path(draft.name), seconds):
            raise UsageError(
                f"the fault shows in clusteraudit, but not in a plain program, where {problem}. {_INSTEAD}"
            )


def _arrays_file(source: Source, script: Path) -> Path:
    """Named by its content, so that it replaces no other file."""
    content = b"".join(repr(each.shape).encode() + each.tobytes() for each in source.arrays.values())
    return script.with_name(f"arrays-{hashlib.sha256(content).hexdigest()[:12]}.npz")


@contextmanager
def _arrays_written(source: Source, path: Path) -> Iterator[None]:
    """They are taken away again if no script comes of them."""
    if not source.arrays or path.exists():
        yield
        return
    arrays: dict[str, Any] = source.arrays
    np.savez_compressed(content := io.BytesIO(), **arrays)
    write_whole(path, content.getvalue())
    try:
        yield
    except BaseException:
        path.unlink()
        raise


def write_script(
    witness: Witness, law: Law, path: Path, given: tuple[object, object], *, stands: bool
) -> list[Path]:
    """Gives the files written. If the witness `stands`, the program is first seen to fail.

    `given` are the subject and its reference, as they were named or handed over.
    """
    source = Source(None if is_shared(path) else path.parent, path.stem)
    try:
        stated = _stated(witness, law)
        with open_subject(witness.subject.checked(), note_reads=True) as subject:
            runs = Runs(source, witness, subject, given)
            if isinstance(witness, Crash):
                source.body = repeats.crash(runs, stands)
            elif isinstance(stated, RepeatLaw):
                source.body = repeats.disagreement(runs)
            else:
                source.body = claims.claim(runs, stated)
        beside = _arrays_file(source, path)
        text = source.text(_heading(runs, stated), beside.name)
        with _arrays_written(source, beside):
            if stands:
                _try_out(text, path, 2 * witness.subject.timeout + _SPARE_SECONDS)
    except (UsageError, SubjectFailure) as error:
        raise UsageError(f"Cannot write a script: {str(error).rstrip('.')}.") from None
    write_whole(path, text)
    return [path, beside] if source.arrays else [path]

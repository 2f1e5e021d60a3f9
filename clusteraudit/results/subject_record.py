"""How a witness names its subject, and where that subject is found when the witness is read."""

import os
import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from clusteraudit.core.kinds import INPUTS
from clusteraudit.core.values import param_text, param_value
from clusteraudit.runtime.modules import is_local
from clusteraudit.subjects.sources import command_words, runs_users_code, spellings_of
from clusteraudit.subjects.spec import DEFAULT_TIMEOUT, SubjectSpec


def subject_json(spec: SubjectSpec, home: Path | None) -> dict[str, Any]:
    """But for its parameters. `home` is the folder of the JSON file, if paths are to be relative to it."""
    record: dict[str, Any] = {"command" if spec.command else "algo": spec.name}
    if spec.timeout != DEFAULT_TIMEOUT:
        record["timeout"] = spec.timeout
    if runs_users_code(spec):
        folder = Path(spec.folder).resolve()
        record["folder"] = Path(os.path.relpath(folder, home.resolve()) if home else folder).as_posix()
    if reference := spec.same_as:
        params = {name: param_text(value) for name, value in reference.params.items()}
        record["same_as"] = subject_json(reference, home) | {"params": params}
        if reference.takes:
            record["same_as"]["takes"] = reference.takes
    return record


def _at_hand(path: Path, fits: Callable[[Path], bool]) -> Path | None:
    """Its counterpart in the current folder or Git checkout: the one that shares the most of its path."""
    here = [Path.cwd(), *Path.cwd().parents]
    top = next((place for place, folder in enumerate(here) if (folder / ".git").exists()), 0)
    tails = (path.parts[start:] for start in range(1, len(path.parts) + 1))
    return next(filter(fits, (base.joinpath(*tail) for tail in tails for base in here[: top + 1])), None)


def _file_at_hand(word: str) -> str:
    is_users = os.path.isabs(word) and (is_local(word) or not os.path.exists(word))
    return str(_at_hand(Path(word), os.path.isfile) or word) if is_users else word


def subject_from(record: dict[str, Any], kind: str | None, home: Path) -> SubjectSpec:
    """It is the code at hand. Only if there is none is it the code that was audited, wherever that is."""
    algo, command = record.get("algo"), record.get("command")
    if not isinstance(algo or command, str):
        raise TypeError("it names no subject")
    place, colon, name = (algo or "").rpartition(":")
    words = command_words(command) or [place]
    files = [file for word in words if not os.path.isabs(word) for file in spellings_of(word)]
    saved = (home / record.get("folder", Path.cwd())).resolve()
    folder = _at_hand(saved, lambda each: any(os.path.isfile(each / file) for file in files))
    if (moved := [*map(_file_at_hand, words)]) != words:
        algo, command = algo and f"{moved[0]}{colon}{name}", command and shlex.join(moved)
        folder = folder or _at_hand(saved, os.path.isdir)
    folder = folder or (saved if saved.is_dir() else Path.cwd())
    spec = SubjectSpec(algo, command, {}, kind, float(record.get("timeout", DEFAULT_TIMEOUT)))
    if reference := record.get("same_as"):
        params = {name: param_value(text) for name, text in reference["params"].items()}
        if (takes := reference.get("takes")) not in (None, *INPUTS):
            raise ValueError(f"its reference takes {takes!r}")
        spec = replace(spec, same_as=replace(subject_from(reference, takes, home), params=params))
    return replace(spec, folder=str(folder))

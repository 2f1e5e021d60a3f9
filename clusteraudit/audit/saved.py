"""Saved witnesses: on which subject each is tried again, and under which law."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from clusteraudit.audit.lineup import has_parameter, references_of, specs_of
from clusteraudit.audit.replay import replay
from clusteraudit.builtin.measures import FORMULAS
from clusteraudit.core.errors import UsageError
from clusteraudit.core.values import param_text
from clusteraudit.laws import ALGORITHM_LAWS, MEASURE_LAWS, find_law
from clusteraudit.laws.law import Law
from clusteraudit.laws.own import laws_in
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.results.witness import Crash, Witness
from clusteraudit.runtime.files import OUTPUTS, check_writable
from clusteraudit.settings import SETTINGS, Settings
from clusteraudit.subjects.sources import file_of
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import SubjectFailure


def _same_code(one: SubjectSpec, other: SubjectSpec) -> bool:
    file, other_file = file_of(one), file_of(other)
    if file and other_file:
        return file.samefile(other_file) and one.name.rpartition(":")[2] == other.name.rpartition(":")[2]
    return one.name == other.name


def subject_for(saved: SubjectSpec, settings: Settings) -> SubjectSpec:
    """The witness's own subject with its parameters, unless the settings name another."""
    timeout, params = settings.timeout or saved.timeout, {**saved.params, **settings.params}
    reference = references_of(settings)[0] or saved.same_as
    if settings.algorithm is None and settings.command is None:
        if not os.path.isdir(folder := os.path.abspath(settings.folder or saved.folder)):
            raise UsageError(f"There is no folder {settings.folder}. Check the path.")
        return replace(saved, params=params, timeout=timeout, folder=folder, same_as=reference)
    better = None if str(settings.algorithm) in FORMULAS else saved.better
    named, shown = specs_of(
        settings.algorithm, settings, timeout=timeout, is_measure=saved.is_measure, better=better
    )
    named = replace(named, same_as=reference)
    if _same_code(shown, saved) and not named.pickled:
        return replace(named, params={**named.params, **params})
    for name, value in saved.params.items():
        if name not in shown.params and has_parameter(named, name, value):
            raise UsageError(
                f"The witness is of {saved.title}, and {shown.name} takes {name} too. "
                f"Say which value it gets, as in --param {name}={param_text(value)}."
            )
    return named


def law_of(witness: Witness, law_file: str | None) -> Law:
    own = laws_in(law_file)
    try:
        return find_law(witness.law, own, MEASURE_LAWS if witness.subject.is_measure else ALGORITHM_LAWS)
    except UsageError:
        raise UsageError(
            f"Unknown law {witness.law!r}. Name the file that defines it with --law-file."
        ) from None


def judged_again(file: str, witness: Witness, law: Law) -> Result:
    spec, kind = witness.subject, witness.trial.before.kind
    try:
        if spec.takes not in (None, kind):
            raise UsageError(f"The witness holds {kind} input, and {spec.name} takes {spec.takes}.")
        if spec.is_measure != (witness.trial.before.clustering is not None):
            raise UsageError("A measure's witness does not fit an algorithm, nor the reverse.")
        return replay(replace(witness, subject=replace(spec, takes=kind)), law)
    except SubjectFailure as failure:  # while it was being loaded
        return Result(witness.law, "general", Verdict.ERROR, reason=failure.cause)
    except UsageError as error:
        raise UsageError(f"Cannot replay {file}: {error}") from error


@contextmanager
def script_planned(script: object) -> Iterator[None]:
    """Within the block, no file that is read may be the one to which the script will go."""
    outputs = OUTPUTS.get()
    if script is not None:
        if (path := Path(SETTINGS["script"].checked(script, "script"))) == Path("-"):
            raise UsageError("Standard output is for the report. Give --script a file, as in bug.py.")
        check_writable(path)
        outputs = (*outputs, path) if path.is_file() else outputs
    token = OUTPUTS.set(outputs)
    try:
        yield
    finally:
        OUTPUTS.reset(token)


def scripted(witness: Witness, law: Law, result: Result, settings: Settings) -> list[Path]:
    """Writes the script, if one is asked for, from the answers of this replay if it still has a fault."""
    if not settings.script:
        return []
    from clusteraudit.audit.script import write_script

    again = result.witness
    stands = again is not None and isinstance(again, Crash) == isinstance(witness, Crash)
    spec = replace(witness.subject, takes=witness.trial.before.kind)
    latest = replace(again if again and stands else witness, subject=spec)
    given = settings.algorithm, settings.same_as
    return write_script(latest, law, Path(settings.script), given, stands=stands)

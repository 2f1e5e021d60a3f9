"""The only code that calls a subject: a built-in, a function, an estimator, a program or a measure."""

from clusteraudit.builtin.algorithms import BY_NAME
from clusteraudit.subjects.builtin import BuiltIn
from clusteraudit.subjects.paired import Paired
from clusteraudit.subjects.sources import Sources
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import Subject


def open_subject(spec: SubjectSpec, *, note_reads: bool = False, with_spare: bool = False) -> Subject:
    """The subject, ready to call. Use it in a `with` block, which ends its process.

    With `note_reads`, a sandbox's `sources` include the files that the subject read while it was loaded.
    """
    subject = _opened(spec, note_reads, with_spare)
    if spec.same_as is None:
        return subject
    try:
        return Paired(subject, _opened(spec.same_as, note_reads))
    except BaseException:
        with subject:
            raise


def _opened(spec: SubjectSpec, note_reads: bool, with_spare: bool = False) -> Subject:
    if spec.is_measure:
        from clusteraudit.subjects.measure import open_measure

        return open_measure(spec, note_reads)
    if spec.is_built_in:
        return BuiltIn(BY_NAME[spec.name], spec)
    from clusteraudit.subjects.sandbox import Sandbox  # late, as the built-ins need no process

    return Sandbox(spec, note_reads=note_reads, with_spare=with_spare)


def sources_of(subject: Subject) -> Sources:
    """The user's own files that it is made of."""
    from clusteraudit.subjects.sandbox import Sandbox

    return subject.sources() if isinstance(subject, Sandbox) else Sources()

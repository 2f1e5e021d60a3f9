"""The only code that calls an algorithm: a built-in, a function, an estimator or a program."""

from clusteraudit.algorithms import BY_NAME
from clusteraudit.subjects.builtin import BuiltIn
from clusteraudit.subjects.sandbox import Sandbox
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import Subject


def open_subject(spec: SubjectSpec) -> Subject:
    """The subject, ready to call. Use it in a `with` block, which ends its process."""
    if spec.pickled is None and spec.algo in BY_NAME:
        return BuiltIn(BY_NAME[spec.algo], spec)
    return Sandbox(spec)

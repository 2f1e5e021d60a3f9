"""Audits and their results as JSON, and back."""

from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from clusteraudit.results.codec import FORMAT, Place, loose, strict, witness_from, witness_json
from clusteraudit.results.coverage import Coverage
from clusteraudit.results.result import Audit, Limits, Result
from clusteraudit.subjects.spec import SubjectSpec

_PLAIN_IN_AUDIT = ("takes", "k", "seed", "failure", "notes")


def result_json(result: Result, place: Place) -> dict[str, Any]:
    record = {name: value for name, value in vars(result).items() if value is not None}
    record["limits"] = limits_json(result.limits)
    if result.witness:
        record["witness"] = witness_json(result.witness, place)
    plain: dict[str, Any] = msgspec.to_builtins(record)
    return plain


def limits_json(limits: Limits) -> dict[str, int]:
    return {name: value for name, value in vars(limits).items() if value}


def result_from(record: dict[str, Any], home: Path) -> Result:
    types = get_type_hints(Result)
    plain = {
        name: msgspec.convert(record[name], types[name])
        for name in types.keys() & record.keys() - {"witness"}
    }
    return Result(**plain, witness=witness_from(record["witness"], home) if "witness" in record else None)


def _coverage_json(coverage: Coverage) -> dict[str, Any]:
    return {"share": coverage.share, "ran": coverage.ran, **msgspec.to_builtins(coverage)}


def audit_json(audit: Audit, place: Place) -> dict[str, Any]:
    limits = next((each.limits for each in audit.results if each.limits), Limits())
    record = {
        "format": FORMAT,
        "algorithm": audit.subject.name,
        "params": strict(dict(audit.subject.params)),
        **{name: getattr(audit, name) for name in _PLAIN_IN_AUDIT},
        "data": msgspec.to_builtins(audit.data),
        "largest_cluster": audit.largest,
        "limits": limits_json(limits),
        "coverage": audit.coverage and _coverage_json(audit.coverage),
        "results": [result_json(result, place) for result in audit.results],
    }
    if audit.unfinished:
        record["unfinished"] = audit.unfinished
    if audit.subject.is_measure:
        record |= {"measure": audit.subject.name, "better": audit.subject.better}
        record |= {"labels_from": audit.labels_from, "score": strict(audit.score)}
    return record


def audit_from(record: dict[str, Any], subject: SubjectSpec, home: Path) -> Audit:
    """The caller knows the subject: a record only names it."""
    types = get_type_hints(Audit)
    results = [result_from(each, home) for each in record["results"]]
    return Audit(
        subject=subject,
        **{name: msgspec.convert(record[name], types[name]) for name in (*_PLAIN_IN_AUDIT, "data")},
        results=tuple(result.about(subject) for result in results),
        largest=record["largest_cluster"],
        labels_from=record.get("labels_from"),
        score=loose(record.get("score")),
        coverage=msgspec.convert(record.get("coverage"), types["coverage"]),
    )

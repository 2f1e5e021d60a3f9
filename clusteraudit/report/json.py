"""Audits as strict JSON."""

import json
from dataclasses import asdict
from typing import Any

from clusteraudit.gate import Gate
from clusteraudit.report.phrases import command, conclusion
from clusteraudit.results import Audit, Result
from clusteraudit.witness_file import Place, strict, witness_json

FORMAT = 1


def dumps(record: object) -> str:
    return json.dumps(record, allow_nan=False) + "\n"


def result_json(result: Result, place: Place) -> dict[str, Any]:
    record = {
        "law": result.law,
        "scope": result.scope,
        "verdict": result.verdict,
        "trials": result.trials,
        "calls": result.calls,
        "reason": result.reason,
        "audited": result.rows,
        "via": result.via and {"law": result.via[0], "scope": result.via[1]},
        "impact": result.impact and asdict(result.impact),
        "witness": result.witness and witness_json(result.witness, place),
    }
    return {key: value for key, value in record.items() if value is not None}


def audit_json(audit: Audit, place: Place, gate: Gate | None = None) -> dict[str, Any]:
    results = []
    for result in audit.results:
        repeat = command(audit, result) if result.witness else None
        results.append(result_json(result, place) | ({"reproduce": repeat} if repeat else {}))
    record = {
        "format": FORMAT,
        "algorithm": audit.subject.name,
        "params": strict(dict(audit.subject.params)),
        "takes": audit.takes,
        "k": audit.k,
        "seed": audit.seed,
        "data": audit.data and asdict(audit.data),
        "conclusion": conclusion(audit),
        "failure": audit.failure,
        "notes": audit.notes,
        "results": results,
    }
    if gate and (gate.require or gate.known_violations):
        breaches = [f"{breach.law} {breach.why}" for breach in gate.breaches(audit)]
        record["gate"] = {"passed": not breaches and not audit.failure, "failures": breaches}
    return record

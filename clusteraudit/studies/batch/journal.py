"""Finished audits on disk, for resuming: a JSON file each, and the lists of what they used."""

import json
from dataclasses import replace
from pathlib import Path

from clusteraudit.audit.job import Job
from clusteraudit.results.audit_record import audit_from, audit_json, result_from, result_json
from clusteraudit.results.codec import DAMAGED, Place
from clusteraudit.results.gate import Gated
from clusteraudit.runtime.files import check_writable, write_whole
from clusteraudit.studies.batch.fingerprint import Used, digest, fingerprint, own_code, state_of
from clusteraudit.subjects.sources import Sources


class Journal:
    def __init__(self, folder: Path) -> None:
        check_writable(folder / "audit.json")
        self._folder, self._code = folder, own_code()
        self._states: dict[str, str] = {}
        """By the name of a list of uses, which many audits share, their state now."""

    def path(self, job: Job, sources: Sources) -> Path:
        return self._folder / f"{fingerprint(job, sources, self._code)}.json"

    def save(self, path: Path, gated: Gated, used: Used) -> None:
        place, uses = Place(self._folder, self._folder), f"{digest(used.uses)}.uses"
        write_whole(self._folder / uses, json.dumps(used.uses))
        record = {
            "uses": uses,
            "state": used.state,
            "audit": audit_json(gated.audit, place),
            "arguments": gated.audit.arguments,
            "replays": [(file, result_json(result, place)) for file, result in gated.replays],
        }
        write_whole(path, json.dumps(record))

    def load(self, path: Path, job: Job) -> Gated | None:
        """None if the audit has to run: it never finished, what it used has changed, or a file is damaged."""
        try:
            record = json.loads(path.read_bytes())
            if (uses := record["uses"]) not in self._states:
                self._states[uses] = state_of(json.loads((self._folder / uses).read_bytes()))
            if self._states[uses] != record["state"]:
                return None
            audit = audit_from(record["audit"], job.shown, self._folder)
            replays = [
                (file, result_from(each, self._folder).about(job.shown)) for file, each in record["replays"]
            ]
            return Gated(
                replace(audit, arguments=tuple(record["arguments"])), job.gate, job.name, tuple(replays)
            )
        except (OSError, *DAMAGED):
            return None

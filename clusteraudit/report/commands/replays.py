"""Saved witnesses, tried again."""

from collections.abc import Iterator
from typing import Any

from clusteraudit.report import phrases, story
from clusteraudit.report.blocks import Block, Finding, Paragraph, Section
from clusteraudit.report.formats import View
from clusteraudit.report.found import Replays
from clusteraudit.results.audit_record import result_json
from clusteraudit.results.codec import FORMAT, Place
from clusteraudit.results.gate import Exit, replay_code
from clusteraudit.results.result import Audit
from clusteraudit.results.verdict import Verdict

_STANDING = {
    Verdict.VIOLATED: "still violates {}",
    Verdict.NOT_REACHED: "still does not reach this partition, which {} asks for",
    Verdict.ERROR: "fails on this input, so {} is not cleared",
}


def blocks(found: Replays, view: View) -> Iterator[Block]:
    for file, saved, result in found.tried:
        state = _STANDING.get(result.verdict, "may still violate {}, so this is no pass")
        if replay_code(saved, result) == Exit.PASSED:
            state = "no longer violates {} here"
        ruling = f"{phrases.MARKS[result.verdict]} {saved.subject.name} {state.format(result.law)}"
        told: Block = Paragraph(f"{ruling}: {result.reason}.", result.verdict)
        if result.witness:
            audit = Audit(saved.subject, None, None, 0, None, (result,))
            told = story.section(Finding(audit, result), view.screen.width - 2, ruling)
        yield Section("" if found.lone else file, [told])


def record(found: Replays, place: Place) -> dict[str, Any]:
    records = [
        {"file": file, "algorithm": saved.subject.name, **result_json(result, place)}
        for file, saved, result in found.tried
    ]
    return {"format": FORMAT, **(records[0] if found.lone else {"replays": records})}

"""The audits of `check`, `measure` and `batch`."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from clusteraudit.core.wording import count, listed, sentence
from clusteraudit.report import advice, coverage, gate, phrases
from clusteraudit.report.blocks import Block, Cell, Command, Finding, Paragraph, Section, Table, Title, notes
from clusteraudit.report.formats import Medium, View
from clusteraudit.report.found import Report
from clusteraudit.report.writers import terminal
from clusteraudit.results import codec
from clusteraudit.results.audit_record import audit_json
from clusteraudit.results.gate import Exit, Gated, exit_code
from clusteraudit.results.result import Audit, Result
from clusteraudit.results.verdict import Verdict

_MOST_LINES = 60
"""Of a report at 80 columns, unless the laws that must be told in full take more."""
_MOST_FINDINGS = 3
_MOST_NAMED = 2
"""Laws in one note, without --details."""


def _cell(gated: Gated, result: Result | None) -> Cell:
    if result is None or result.blank:
        return Cell()
    remarks = [str(result.limits)] if phrases.is_limited(result) else []
    if result.impact:
        remarks.append(f"in {count(result.trials, 'trial')}")
    if aside := phrases.excused(result).total():
        remarks.append(f"{aside:,} set aside")
    return Cell(
        f"{phrases.MARKS[result.verdict]} {phrases.summary(result)}",
        "fact" if advice.is_fact(gated, result) else result.verdict,
        note="; ".join(remarks),
        opens=Finding(gated.audit, result) if result.witness else None,
    )


def _table(gated: Gated, laws: Sequence[str], legend: Sequence[str] = ()) -> Table:
    audit, known = gated.audit, gated.gate.known_violations
    asked = dict.fromkeys(gated.gate.require, "required") | {law: f"known: {known[law]}" for law in known}
    rows: list[list[Cell]] = []
    for group, heading in phrases.GROUP_TITLES.items():
        if members := [name for name in laws if phrases.group_of(audit, name) == group]:
            rows.append([Cell(heading, "strong")])
        for name in members:
            law = phrases.law_of(audit, name)
            cells = (_cell(gated, audit.result(name, scope)) for scope in audit.scopes)
            rows.append(
                [Cell(f"  {name}", note=asked.get(name, ""), hint=law.meaning if law else ""), *cells]
            )
    if trials := sorted({each.trials for each in audit.results if each.impact}):
        span = f"{trials[0]:,} to " if len(trials) > 1 else ""
        legend = [
            *legend,
            f"Up to: the worst of {span}{count(trials[-1], 'trial')}. More trials may move more.",
        ]
    if limits := phrases.limits(audit.results):
        legend = [*legend, f"Limited: {limits}."]
    return Table(["Law", *(phrases.SCOPE_TITLES[scope] for scope in audit.scopes)], rows, legend=legend)


def _tables(gated: Gated, laws: Sequence[str], named: set[str]) -> Iterator[Table]:
    """Ever shorter: one sort of law after another leaves its rows for a list below the table."""
    audit, legend = gated.audit, []
    foldable = [law for law in laws if law not in named and phrases.group_of(audit, law) != "axiom"]
    facts = {each.law for each in audit.results if advice.is_fact(gated, each)}
    limited = ", limited" if phrases.limits(audit.results) else ""
    lists = {
        f"✓ Also held{limited}": [law for law in foldable if audit.verdict(law) == Verdict.HELD],
        "? Also inconclusive": [law for law in foldable if audit.verdict(law) == Verdict.INCONCLUSIVE],
        "✗ Properties that it lacks": [law for law in foldable if law in facts],
    }
    yield _table(gated, laws)
    for words, folded in lists.items():
        if folded:
            laws = [law for law in laws if law not in folded]
            legend.append(f"{words}: {listed(folded, most=len(folded))}.")
            yield _table(gated, laws, tuple(legend))


def _applied(audit: Audit) -> list[str]:
    return [law for law in audit.laws if audit.verdict(law) != Verdict.NOT_APPLICABLE]


def _notes(audit: Audit, named: set[str], details: bool) -> list[str]:
    results = [each for each in audit.results if not (each.verdict == Verdict.ERROR and each.witness)]
    if details:
        return [*audit.notes, *phrases.caveats(audit, results)]
    shown = [each for each in results if each.law in named or each.verdict != Verdict.NOT_APPLICABLE]
    return [*audit.notes, *phrases.caveats(audit, shown, _MOST_NAMED)]


def _details(audit: Audit) -> str:
    return "--details" if audit.arguments else "report(details=True)"


def _breaching(gated: Gated) -> list[Finding]:
    results = gated.audit.results if gated.audit.failure else [each.result for each in gated.breaches]
    return advice.findings(gated.audit, results)


def _lines(*blocks: Block) -> int:
    """With the blank line after them."""
    return terminal.render(blocks, View()).count("\n") + 1 if blocks else 0


def _fitting_notes(audit: Audit, every: Sequence[str], room: int) -> list[Block]:
    """The longest go first, so that most stay, and those that qualify a verdict go last."""
    order = sorted(every, key=lambda note: (note not in audit.notes, -len(note)))

    def without(cut: int) -> list[Block]:
        caveats = sum(note not in audit.notes for note in order[:cut])
        about = f", {caveats:,} of them on verdicts or trials set aside" if caveats else ""
        rest = [f"Not shown: {count(cut, 'note')}{about}. See {_details(audit)}."] if cut else []
        return notes([*sorted(order[cut:], key=every.index), *rest])

    return without(bisect_left(range(len(every)), True, key=lambda cut: _lines(*without(cut)) <= room))


def _fitting(findings: Sequence[Finding], room: int) -> list[Finding]:
    """The first few in brief, and with their numbers while there is room for those too."""
    told: list[Finding] = []
    for finding in findings[:_MOST_FINDINGS]:
        if (lines := _lines(brief := replace(finding, brief=True))) > room:
            break
        told.append(brief)
        room -= lines
    for place, brief in enumerate(told):
        if not brief.result.impact and (more := _lines(findings[place]) - _lines(brief)) <= room:
            told[place] = findings[place]
            room -= more
    return told


def _next_steps(audit: Audit, findings: Sequence[Finding], told: Sequence[Finding]) -> list[Block]:
    is_whole = all(each in told for each in findings)
    more = "" if is_whole else f"{_details(audit)} tells every finding in full. "
    if findings and (repeat := phrases.command(audit, (told or findings)[0].result)):
        save = Paragraph(f"{more}To save one for `clusteraudit replay`:")
        return [Section("", [save, Command(f"{repeat} --witnesses witnesses")])]
    return [Section("", [Paragraph(more)])] if more else []


def _alone(gated: Gated, named: set[str], view: View) -> list[Block]:
    audit, title, outcome = gated.audit, Title(phrases.title(gated.audit)), gate.outcome(gated)
    if audit.failure:
        failed = Paragraph(phrases.conclusion(audit), "strong error")
        return [title, failed, *_breaching(gated)[:1], *notes(audit.notes)]
    named |= {*gated.gate.require, *gated.gate.known_violations, *(each.law for each in gated.breaches)}
    laws = [law for law in audit.laws if law in named or law in _applied(audit)] or audit.laws
    every = advice.findings(audit, [*audit.results, *(each.result for each in gated.breaches if each.file)])
    told = [each for each in every if view.details or named & {each.result.law, *each.also}]
    others = [each for each in every if each not in told and not advice.is_fact(gated, each.result)]

    tables = _tables(gated, laws, named)
    meaning = Section("", [*advice.meaning(gated), *coverage.line(audit, view.details)])
    table, every_note = next(tables), _notes(audit, named, view.details)
    noted = notes(every_note)
    if set(laws) - named and not view.details:
        # The longest command counts, as the finding that it will repeat is not chosen yet.
        ending = max(_lines(*_next_steps(audit, every, each)) for each in (told, others[:1]))
        room, asked = _MOST_LINES + 1 - _lines(title, meaning, *outcome) - ending, _lines(*told)
        least = sum(_lines(replace(each, brief=True)) for each in others[:1])
        while _lines(table, *noted) + asked + least > room and (shorter := next(tables, None)):
            table = shorter
        room -= _lines(table)
        # Findings that were asked for come on top of the limit, sooner than push out notes.
        noted = _fitting_notes(audit, every_note, room - least)
        if _lines(*noted) + least > room:  # the first finding is too long, even with no note
            noted = _fitting_notes(audit, every_note, room)
        if asked:
            room = max(room - asked, _lines(*noted) + least)
        told += _fitting(others, room - _lines(*noted))
    steps = _next_steps(audit, every, told)
    told.sort(key=lambda each: every.index(replace(each, brief=False)))
    if view.medium == "log":
        return [title, table, meaning, *told, *noted, *steps, *outcome]
    return [title, *outcome, _table(gated, laws), meaning, *told, *notes(every_note)]


def _in_batch(gated: Gated, view: View) -> Section:
    audit = gated.audit
    blocks: list[Block] = [Paragraph(phrases.title(audit), "quiet")]
    if gated.code == Exit.PASSED:
        blocks += gate.outcome(gated)
    if not audit.failure and (view.details or view.medium == "page"):
        blocks += [_table(gated, _applied(audit)), *advice.meaning(gated)]
    blocks += coverage.line(audit, view.details)
    blocks += advice.findings(audit, audit.results) if view.details else _breaching(gated)
    return Section(gated.name, [*blocks, *notes(_notes(audit, set(), view.details))])


def _batch(audits: Sequence[Gated], view: View) -> list[Block]:
    from clusteraudit.report.commands.taxonomy import matrices
    from clusteraudit.studies.taxonomy.results import Row

    failed, gates = (
        [each for each in audits if each.code != Exit.PASSED],
        sum(each.has_gate for each in audits),
    )
    passed = f"{count(gates, 'gate')} passed" if gates else "none has a gate"
    tally = f"{count(len(audits), 'audit')} ran, and {passed}"
    if failed:
        tally = f"{len(failed):,} of {count(len(audits), 'audit')} failed"
    elif limited := sum(bool(gate.limits(each)) for each in audits):
        tally += f", {limited:,} only within the limits of its subject"
    failures = [block for each in failed for block in gate.outcome(each)]
    laws = list(dict.fromkeys(law for each in audits for law in _applied(each.audit)))
    overview = matrices([Row(each.name, each.audit) for each in audits], laws, "Audit")
    if view.medium == "log":
        last = Paragraph(sentence(tally), "strong violated" if failed else "strong held")
        return [*(_in_batch(each, view) for each in audits), *overview, last, *failures]
    sections = (_in_batch(each, view) for each in sorted(audits, key=lambda each: each.code == Exit.PASSED))
    return [Title(f"clusteraudit: {tally}."), *failures, *overview, *sections]


def blocks(report: Report, view: View) -> list[Block]:
    return _batch(report.audits, view) if report.batch else _alone(report.audits[0], set(report.named), view)


def asides(report: Report, medium: Medium, on_screen: bool) -> Iterator[str]:
    for gated in report.audits:
        if not (on_screen and medium == "log") or (gated.audit.failure and not report.batch):
            for line in gate.failure_lines(gated):
                yield line.text if isinstance(line, Paragraph) else f"  {line.line}"


def explanation(report: Report) -> str:
    failed = [each for each in report.audits if each.code != Exit.PASSED]
    return terminal.render(
        [block for each in failed for block in (*gate.outcome(each), *_breaching(each))], View()
    )


def audit_record(audit: Audit, place: codec.Place) -> dict[str, Any]:
    record = audit_json(audit, place)
    record["conclusion"] = phrases.conclusion(audit)
    for result, stored in zip(audit.results, record["results"], strict=True):
        if result.witness and (repeat := phrases.command(audit, result)):
            stored["reproduce"] = repeat
    return record


def _gated_record(gated: Gated, place: codec.Place) -> dict[str, Any]:
    record = audit_record(gated.audit, place) | ({"name": gated.name} if gated.name else {})
    if gated.replays:
        record["replays"] = [
            {"file": file, "law": result.law, "verdict": result.verdict} for file, result in gated.replays
        ]
    if gated.has_gate:
        record["gate"] = {
            "passed": gated.code == Exit.PASSED,
            "require": gated.gate.require,
            "known_violations": dict(gated.gate.known_violations),
            "strict": gated.gate.strict,
            "min_coverage": gated.gate.min_coverage,
            "failures": [failure.words for failure in gate.failures(gated)],
        }
    return record


def record(report: Report, place: codec.Place) -> dict[str, Any]:
    if not report.batch:
        return _gated_record(report.audits[0], place)
    # One audit at a time: as lists of floats, witnesses take many times the memory of their text.
    audits = [partial(_gated_record, each, place) for each in report.audits]
    return {"format": codec.FORMAT, "passed": exit_code(report.audits) == Exit.PASSED, "audits": audits}

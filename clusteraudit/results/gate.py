"""Whether an audit passes, and the exit code that it earns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING

from clusteraudit.results.verdict import Verdict

if TYPE_CHECKING:
    from clusteraudit.results.result import Audit, Result
    from clusteraudit.results.witness import Witness

NO_CRASH = "no-crash"
COVERAGE = "coverage"
"""It stands in place of a law in the breach of `min_coverage`."""
_LAPSED = (Verdict.HELD, Verdict.TIE_DEPENDENT, Verdict.NOT_APPLICABLE)
"""The verdicts on a saved witness that show it not to stand any more."""


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    USAGE = 2
    UNAUDITABLE = 3
    CRASHED = 70
    INTERRUPTED = 130


def is_crash(result: "Result") -> bool:
    """`error` says that a crash was seen, and could not be made to happen again."""
    return result.law == NO_CRASH and result.verdict in (Verdict.VIOLATED, Verdict.ERROR)


@dataclass(frozen=True)
class Breach:
    """One reason why a gate fails."""

    law: str
    why: str
    result: "Result | None" = None
    file: str | None = None
    """The saved witness, if that is what failed."""


@dataclass(frozen=True)
class Gate:
    require: tuple[str, ...] = ()
    known_violations: Mapping[str, str] = field(default_factory=dict)
    """Laws that must still be violated in some scope, each with the reason why that is accepted."""
    strict: bool = False
    """Whether `tie-dependent` fails a required law."""
    crashes_known: bool = False
    """Whether a crash is accepted. Else it fails every gate, whatever laws that names."""
    min_coverage: float | None = None
    """The share of the subject's own branches that must have run."""

    def _lack_of_coverage(self, audit: "Audit") -> list[Breach]:
        coverage = audit.coverage
        if self.min_coverage is None or coverage is None:
            return []
        wanted = f"of {self.min_coverage * 100:g}% is required"
        if coverage.share is None:
            return [Breach(COVERAGE, f"{wanted}, but there is none, as {coverage.reason}")]
        ran = f"{coverage.ran:,} of {coverage.branches:,} branches ran"
        return [Breach(COVERAGE, f"{wanted}, but only {ran}")] if coverage.share < self.min_coverage else []

    def breaches(self, audit: "Audit") -> list[Breach]:
        passing = (Verdict.HELD,) if self.strict else (Verdict.HELD, Verdict.TIE_DEPENDENT)
        found = []
        for law in self.require:
            applied = [
                each for each in audit.results if each.law == law and each.verdict != Verdict.NOT_APPLICABLE
            ]
            if not applied:
                reason = next((f": {each.reason}" for each in audit.results if each.law == law), "")
                found.append(Breach(law, f"is required, but applies to no scope that ran{reason}"))
            for result in applied:
                if result.verdict not in passing:
                    where = "on the data" if result.scope == "data" else "in general"
                    why = f"is required, but its verdict {where} is {result.verdict}"
                    found.append(Breach(law, f"{why}: {result.reason}" if result.reason else why, result))
        for law in self.known_violations:
            if not any(
                each.verdict.is_against or is_crash(each) for each in audit.results if each.law == law
            ):
                why = f"is now {audit.verdict(law)}: the entry is stale, or it needs more trials"
                found.append(Breach(law, f"is a known violation, but {why}"))
        return found + self._lack_of_coverage(audit)


@dataclass(frozen=True)
class Gated:
    """An audit with its name and its gate."""

    audit: "Audit"
    gate: Gate = Gate()
    name: str = ""
    """What a batch calls it. Empty for an audit on its own."""
    replays: tuple[tuple[str, "Result"], ...] = ()
    """Each saved witness that was tried again: its file, and the ruling."""
    stopped: Exit | None = None
    """Set if a mistake in its settings or a crash ended it, rather than the subject."""

    @property
    def has_gate(self) -> bool:
        gate = self.gate
        return bool(gate.require or gate.known_violations or self.replays or gate.min_coverage is not None)

    @property
    def breaches(self) -> list[Breach]:
        """Empty for a subject that could not be audited, which `code` still fails."""
        if self.audit.failure:
            return []
        found = self.gate.breaches(self.audit)
        gate, crash = self.gate, next((each for each in self.audit.results if is_crash(each)), None)
        named = gate.crashes_known or NO_CRASH in (*gate.require, *gate.known_violations)
        if crash and self.has_gate and not named:
            found.append(Breach(NO_CRASH, f"has the verdict {crash.verdict}, which fails every gate", crash))
        if self.audit.unfinished and self.has_gate and not found:
            found.append(Breach(NO_CRASH, f"is open, which fails every gate: {self.audit.unfinished}"))
        for file, result in self.replays:
            accepted = (
                result.verdict.is_against or is_crash(result)
            ) and result.law in self.gate.known_violations
            if result.verdict not in _LAPSED and not accepted:
                why = f"has a saved witness, {file}, whose verdict is {result.verdict}"
                found.append(Breach(result.law, why, result, file))
        return found

    @property
    def code(self) -> Exit:
        if self.audit.failure:
            return self.stopped or Exit.UNAUDITABLE
        return Exit.FAILED if self.breaches else Exit.PASSED


def exit_code(audits: Iterable[Gated]) -> Exit:
    """The gravest code that any of them earns."""
    return max((each.code for each in audits), default=Exit.PASSED)


def replay_code(saved: "Witness", result: "Result") -> Exit:
    if result.verdict == Verdict.ERROR and saved.answers:
        return Exit.UNAUDITABLE
    return Exit.PASSED if result.verdict in _LAPSED else Exit.FAILED

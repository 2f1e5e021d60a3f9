"""The coverage line."""

from collections.abc import Iterator, Sequence

from clusteraudit.core.wording import count, listed, plain
from clusteraudit.report.blocks import Paragraph
from clusteraudit.results.coverage import Coverage
from clusteraudit.results.result import Audit
from clusteraudit.subjects.code.outline import Branch

_MOST_TOLD = 2
_SIDES = {"false": "the else of ", "ran out": "the end of "}
_ALWAYS = (
    "No search sees a fault that shows only within float64 rounding, "
    "or randomness that is rarer than its calls are many."
)


def _some(places: Sequence[str], most: int) -> str:
    more = [f"and {len(places) - most:,} more"] if len(places) > most else []
    return "; ".join([*places[:most], *more])


def _places(branches: Sequence[Branch]) -> list[str]:
    """A condition that never ran comes last: it lies behind one of the others."""
    ways: dict[tuple[str, int, str], list[Branch]] = {}
    for branch in branches:
        ways.setdefault((branch.file, branch.line, branch.code), []).append(branch)
    gaps = []
    for first, *other in sorted(ways.values(), key=len):
        side = "" if other else _SIDES.get(first.way, "")
        gaps.append(plain(f"{side}{first.file}:{first.line}, `{first.code}`"))
    return gaps


def branches_in_words(coverage: Coverage, most: int = _MOST_TOLD) -> str:
    if coverage.reason:
        return f"none, as {coverage.reason}"
    if not coverage.branches:
        return "its own code has no branches"
    words, gaps = (
        f"ran {coverage.ran:,} of {count(coverage.branches, 'branch')}",
        _places(coverage.never_reached),
    )
    return f"{words}; never reached {_some(gaps, most)}" if gaps else words


def _sentences(coverage: Coverage, details: bool) -> Iterator[str]:
    yield f"Coverage: {branches_in_words(coverage, coverage.branches if details else _MOST_TOLD)}."
    if forks := [plain(f"{each.file}:{each.line}, `{each.code}`") for each in coverage.one_way]:
        yield f"Seen to go only one way: {_some(forks, len(forks) if details else 1)}."
    if tied := _places(coverage.only_on_ties):
        yield f"Seen only on ties, which can excuse a fault: {_some(tied, len(tied) if details else 1)}."
    if coverage.unread:
        yield f"No source was found for {plain(listed(coverage.unread, most=3))}."
    if coverage.most_objects:
        width = f" and {count(coverage.most_features, 'feature')}" if coverage.most_features else ""
        laws = listed(coverage.spared_laws, most=30 if details else _MOST_TOLD)
        spared = f", but fewer for {laws}" if laws else ""
        yield f"Generated: up to {count(coverage.most_objects, 'object')}{width}{spared}."
    if coverage.untried:
        yield f"Its code calls for {listed(coverage.untried)}, which was too large to try."
    if details:
        yield _ALWAYS


def line(audit: Audit, details: bool) -> list[Paragraph]:
    """A built-in has none: its verdicts are tested against proofs."""
    if audit.coverage is None or audit.subject.is_built_in:
        return []
    return [Paragraph(" ".join(_sentences(audit.coverage, details)))]

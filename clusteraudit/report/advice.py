"""What an audit means for its user, and which of its findings matter most."""

from collections.abc import Iterable, Iterator

from clusteraudit.core.wording import listed, number
from clusteraudit.laws.law import MOST_TELLING_FIRST
from clusteraudit.report import phrases, story
from clusteraudit.report.blocks import Finding, Paragraph
from clusteraudit.results.gate import Gated
from clusteraudit.results.result import Audit, Result
from clusteraudit.results.verdict import Verdict
from clusteraudit.results.witness import Crash

_ACCIDENTS = {
    "determinism": "a second run",
    "permutation-invariance": "another row order",
    "column-order-invariance": "another column order",
    "scale-invariance": "another unit",
    "translation-invariance": "a shift",
    "rotation-invariance": "a rotation",
}
"""What is arbitrary about any data, by the law that varies it."""


def _story(result: Result) -> object:
    """Equal for results that tell the same one: crashes with one cause, or one change of one input."""
    witness = result.witness
    assert witness
    if isinstance(witness, Crash):
        return witness.change
    sides = (x.values.tobytes() for x in (witness.trial.before, witness.trial.after) if x)
    return (
        id(result) if result.impact or not witness.second else (witness.trial.k_after, witness.change, *sides)
    )


def findings(audit: Audit, results: Iterable[Result | None]) -> list[Finding]:
    """Each story once. Crashes come first, then faults of implementation, axioms and properties."""

    def rank(result: Result) -> tuple[bool | int, ...]:
        on_data = audit.result(result.law, "data")
        return (
            not isinstance(result.witness, Crash),
            MOST_TELLING_FIRST.index(phrases.group_of(audit, result.law)),
            result.verdict != Verdict.VIOLATED,
            not (on_data and on_data.witness and story.realism(on_data)[0]),
            audit.laws.index(result.law) if result.law in audit.laws else 0,
            result.scope != "data",
        )

    stories: dict[object, list[Result]] = {}
    for result in sorted((each for each in results if each and each.witness), key=rank):
        stories.setdefault(_story(result), []).append(result)
    return [
        Finding(audit, first, tuple(dict.fromkeys(each.law for each in rest if each.law != first.law)))
        for first, *rest in stories.values()
    ]


def is_fact(gated: Gated, result: Result) -> bool:
    """Whether it lacks a property that nobody promised. A law of the user's own is a promise."""
    is_property = (
        phrases.law_of(gated.audit, result.law) and phrases.group_of(gated.audit, result.law) == "property"
    )
    return bool(is_property) and result.verdict.is_against and result.law not in gated.gate.require


def _on_this_data(audit: Audit) -> Iterator[str]:
    tried = [(words, result) for law, words in _ACCIDENTS.items() if (result := audit.result(law, "data"))]
    moving = []
    for words, result in tried:
        if result.impact:
            extreme = "" if story.realism(result)[0] else ", only if extreme"
            moving.append(f"{words} (up to {result.impact.moved:,} moved{extreme})")
        elif result.verdict == Verdict.TIE_DEPENDENT:
            moving.append(f"{words} (only through ties)")
    if moving:
        yield f"Your clusters changed with {listed(moving)}."
    if steady := [words for words, result in tried if result.verdict == Verdict.HELD]:
        yield f"{'They' if moving else 'Your clusters'} withstood {listed(steady)}."
    if tried:
        yield "`stability` tells whether they are real."


def _faults(audit: Audit) -> Iterator[str]:
    laws = [law for law in audit.laws if phrases.group_of(audit, law) == "implementation"]
    if any(isinstance(each.witness, Crash) for each in audit.results):
        yield "It fails on some valid inputs."
    elif {audit.verdict(law) for law in laws} - {Verdict.NOT_APPLICABLE} == {Verdict.HELD}:
        yield "No fault of implementation was found."
    if broken := [law for law in laws if audit.verdict(law) == Verdict.VIOLATED and law != "no-crash"]:
        on_data = (audit.result(law, "data") for law in broken)
        spared = all(result and result.verdict == Verdict.HELD for result in on_data)
        where = ", though not on this data" if spared else ""
        yield f"Its implementation breaks {listed(broken, most=3)}{where}."


def _of_measure(audit: Audit) -> Iterator[str]:
    yield f"{str(audit.subject.better).capitalize()} is better."
    if audit.labels_from and audit.data:
        sampled = "" if audit.data.audited == audit.data.n else " on a sample"
        score = "" if audit.score is None else f", and score {number(audit.score, 4)}{sampled}"
        yield f"The labels on the data come from {audit.labels_from}{score}."


def _bears_on_axioms(audit: Audit) -> bool:
    """Whoever named only other laws did not ask about them, though a breach of these two is one of theirs."""
    halves = (audit.verdict(law) for law in audit.laws if law in phrases.HALVES_OF_CONSISTENCY)
    return Verdict.VIOLATED in halves or any(phrases.group_of(audit, law) == "axiom" for law in audit.laws)


def meaning(gated: Gated) -> list[Paragraph]:
    """A few plain sentences: on the user's clusters and the code, and then on the theory."""
    audit, theory = gated.audit, []
    stopped = f"This audit is unfinished: {audit.unfinished}." if audit.unfinished else ""
    practice = _of_measure(audit) if audit.subject.is_measure else (*_on_this_data(audit), *_faults(audit))
    if _bears_on_axioms(audit):
        theory.append(phrases.conclusion(audit))
        if audit.data and audit.verdict("consistency") == Verdict.VIOLATED and not audit.subject.is_measure:
            theory.append(
                "Few algorithms in use are consistent, so that alone does not make your clusters wrong."
            )
    if any(is_fact(gated, each) for each in audit.results):
        theory.append("A property that it lacks is a fact about it, and no failure.")
    return [Paragraph(text) for text in (stopped, " ".join(practice), " ".join(theory)) if text]

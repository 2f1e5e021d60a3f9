"""What a law means, and why single linkage's uniqueness needs it."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from clusteraudit.core.wording import listed
from clusteraudit.laws import RANKINGS
from clusteraudit.laws.connected import EdgeLaw
from clusteraudit.laws.law import Law
from clusteraudit.laws.manners import AGREEMENT, PRECOMPUTED, PREDICT, REFIT, REPRESENTATION, WEIGHTS
from clusteraudit.laws.measures import AXIOMS
from clusteraudit.laws.partial_richness import PartialRichness
from clusteraudit.laws.trees.law import TreeLaw
from clusteraudit.laws.words import braces
from clusteraudit.report.blocks import Block, Command, Finding, Paragraph, Section, Title
from clusteraudit.report.commands.catalogue import law_record
from clusteraudit.report.commands.report import audit_record
from clusteraudit.report.commands.taxonomy import matrices
from clusteraudit.report.formats import View
from clusteraudit.report.found import Explained
from clusteraudit.results.codec import Place
from clusteraudit.studies.taxonomy.necessity import CHARACTERISATION, Example


def _example(example: Example) -> Iterator[Block]:
    name, axiom, names = example.row.name, example.axiom, ascii_lowercase[: len(example.places)]
    if not example.shown:
        yield Paragraph(f"This run of {name} did not show that {axiom} is needed.", "strong")
        return
    yield Paragraph(f"So {axiom} is needed: {name} has the other three, and is not single linkage.", "strong")
    points = listed([f"{each} = {place}" for each, place in zip(names, example.places, strict=True)])
    yield Paragraph(
        f"For points on a line at {points}, it gives {braces(example.answer, names)}, "
        f"and single linkage gives {braces(example.linkage_answer, names)}."
    )
    if result := example.row.audit.result(axiom):
        yield Finding(example.row.audit, result)


def _subject_for(law: Law) -> str:
    if law in RANKINGS:
        return "measure --measure modularity"
    if isinstance(law, EdgeLaw):
        return "check --algo louvain"
    if law is AGREEMENT:
        return "check --algo k-means --same-as ward -k 3"
    if law in (PRECOMPUTED, REFIT, REPRESENTATION, WEIGHTS, PREDICT):
        return "check --algo kmeans -k 3" if law is PREDICT else "check --algo dbscan"
    needs_matrix = isinstance(law, TreeLaw | PartialRichness)
    return f"check --algo {'complete-linkage' if needs_matrix else 'k-means'} -k 3"


def blocks(found: Explained, view: View) -> Iterator[Block]:
    law = found.law
    yield Title(law.name + "".join(f" (also {alias})" for alias in law.aliases))
    parts = {"What it means": law.meaning, "When to care": law.matters, "Example": law.example}
    if axiom := next((each for each in AXIOMS if each.name == law.name), None):
        parts["For a quality measure"] = axiom.meaning
    yield from (Section(heading, [Paragraph(words)]) for heading, words in parts.items())
    if found.theorems:
        yield Section("What is proved", [Paragraph(words) for words in found.theorems])
    yield Section("Try it", [Command(f"clusteraudit {_subject_for(law)} --law {law.name}")])
    if found.necessity:
        table = found.necessity.table
        theorem = f"Only single linkage has {listed(CHARACTERISATION)} (Bosagh Zadeh and Ben-David, 2009)."
        measured = Paragraph(f"{theorem} Measured just now, at k = {table.k}:")
        yield Section("What makes single linkage unique", [measured, *matrices(table.rows, table.laws)])
        yield from (block for example in found.necessity.examples for block in _example(example))


def record(found: Explained, place: Place) -> dict[str, Any]:
    examples = [
        {
            "axiom": example.axiom,
            "algorithm": example.row.name,
            "needed": example.shown,
            "points": example.places,
            "labels": example.answer.labels.tolist(),
            "single_linkage_labels": example.linkage_answer.labels.tolist(),
            "audit": audit_record(example.row.audit, place),
        }
        for example in (found.necessity.examples if found.necessity else ())
    ]
    return (
        law_record(found.law)
        | {"theorems": found.theorems}
        | ({"uniqueness": examples} if found.necessity else {})
    )

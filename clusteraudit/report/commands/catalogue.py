"""What there is to choose from."""

from collections.abc import Iterator
from typing import Any

from clusteraudit.builtin.algorithms import ALGORITHMS
from clusteraudit.builtin.measures import FORMULAS
from clusteraudit.core.short_names import GRAPH_NAMES, SHORT_NAMES
from clusteraudit.laws import ALL_LAWS, LAWS, ON_REQUEST, RANKINGS
from clusteraudit.laws.law import Law
from clusteraudit.report.blocks import Block, Paragraph, Section, Table
from clusteraudit.report.formats import View
from clusteraudit.report.found import Catalogue
from clusteraudit.report.phrases import GROUP_TITLES
from clusteraudit.results.codec import Place


def blocks(found: Catalogue, view: View) -> Iterator[Block]:
    sections = {
        heading: [(law.name, law.meaning) for law in LAWS if law.group == group]
        for group, heading in GROUP_TITLES.items()
    }
    sections["Only when named, or in a preset"] = [(law.name, law.meaning) for law in ON_REQUEST]
    sections["The same, for quality measures"] = [(law.name, law.meaning) for law in RANKINGS]
    sections["Built-in algorithms"] = [(each.name, each.summary) for each in ALGORITHMS]
    sections["scikit-learn's, seeded where they are random"] = list(SHORT_NAMES.items())
    sections["For graphs, seeded, each with resolution"] = [
        (name, f"from {package}") for name, (_, _, package) in GRAPH_NAMES.items()
    ]
    sections["Quality measures, for `clusteraudit measure`"] = [
        (each.name, f"{each.summary}; {each.better} is better") for each in FORMULAS.values()
    ]
    yield from (Section(heading, [Table(["", ""], rows)]) for heading, rows in sections.items())
    yield Paragraph("Your own: --algo file.py:name, --algo module:name or --command 'prog {input} {k}'")


def law_record(law: Law) -> dict[str, Any]:
    return {key: getattr(law, key) for key in ("name", "aliases", "group", "meaning", "matters", "example")}


def record(found: Catalogue, place: Place) -> dict[str, Any]:
    return {
        "laws": [law_record(law) for law in ALL_LAWS],
        "algorithms": [
            {"name": each.name, "aliases": each.aliases, "takes": list(each.runs), "summary": each.summary}
            for each in ALGORITHMS
        ],
        "short_names": SHORT_NAMES | {name: code for name, (code, _, _) in GRAPH_NAMES.items()},
        "measures": [
            {"name": each.name, "better": each.better, "takes": list(each.runs), "summary": each.summary}
            for each in FORMULAS.values()
        ],
    }

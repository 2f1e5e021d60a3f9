"""The overfitting audit and the two-interval example, for the terminal and as JSON."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from rich.table import Table

from clusteraudit.laws.words import count
from clusteraudit.overfit.results import Intervals, Level, Outcome, Overfit, Spread
from clusteraudit.report.console import Block, bare_table, bullets, indented, text
from clusteraudit.report.json import FORMAT
from clusteraudit.witness_file import strict

_SPREADS = ("train", "test", "gap", "agreement")


def _level_json(level: Level) -> dict[str, Any]:
    record = asdict(level)
    for name in _SPREADS:
        record[name] = {key: None if math.isnan(value) else value for key, value in record[name].items()}
    return record


def _outcome_json(outcome: Outcome) -> dict[str, Any]:
    sweep = [_level_json(level) for level in outcome.levels]
    return {
        "algorithm": outcome.subject.name,
        "params": strict(dict(outcome.subject.params)),
        **(sweep[-1] if sweep else dict.fromkeys(_SPREADS)),
        "sweep": sweep,
        "trend": outcome.trend,
        "statement": outcome.statement,
        "notes": outcome.notes,
        "error": outcome.error,
    }


def overfit_json(result: Overfit) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "objective": result.objective.name,
        "better": "higher" if result.objective.maximised else "lower",
        "k": result.k,
        "seed": result.seed,
        "splits": result.splits,
        "data": asdict(result.data),
        "notes": result.notes,
        "results": [_outcome_json(outcome) for outcome in result.outcomes],
    }


def intervals_json(example: Intervals) -> dict[str, Any]:
    return {"format": FORMAT, "example": "two-intervals", **asdict(example)}


def _form(levels: Iterable[Level]) -> str:
    """One number format for a table: three digits of its largest score, or four from 1 up."""
    scores = [abs(spread.mean) for level in levels for spread in (level.train, level.test)]
    largest = max((score for score in scores if score > 0), default=1.0)
    if not 1e-3 <= largest < 1e6:
        return ".2g"
    return f".{max(0, (2 if largest < 1 else 3) - math.floor(math.log10(largest)))}f"


def _shown(spread: Spread, form: str) -> str:
    return "infinite" if math.isnan(spread.mean) else f"{spread.mean:z{form}} ± {spread.sd:{form}}"


def _figures(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = bare_table(*headings)
    for column in table.columns:
        column.justify = "right"
    for row in rows:
        table.add_row(*map(text, row))
    return table


def _outcome_blocks(outcome: Outcome, form: str) -> Iterator[Block]:
    yield from ("", text(outcome.subject.name, "bold"))
    if outcome.levels:
        rows = (
            [
                f"{level.size:,}",
                *(_shown(spread, form) for spread in (level.train, level.test)),
                "–" if math.isnan(level.gap.mean) else _shown(level.gap, form),
                _shown(level.agreement, ".2f"),
            ]
            for level in outcome.levels
        )
        yield indented(_figures(["n", "Train", "Test", "Gap", "Agreement"], rows))
    yield indented(text(outcome.error, "magenta") if outcome.error else text(outcome.statement))
    if outcome.notes:
        yield indented(bullets(outcome.notes))


def overfit_blocks(result: Overfit) -> Iterator[Block]:
    objective, data = result.objective, result.data
    parts = [
        objective.name + (f", k = {result.k}" if result.k else ""),
        f"{PurePath(data.source or 'data').name}: {count(data.n, 'object')}",
        count(result.splits, "split"),
        f"seed {result.seed}",
    ]
    yield text(" · ".join(parts), "bold")
    yield text(f"Score: {objective.summary}; {'higher' if objective.maximised else 'lower'} is better.")
    form = _form(level for outcome in result.outcomes for level in outcome.levels)
    for outcome in result.outcomes:
        yield from _outcome_blocks(outcome, form)
    legend = (
        "Figures are means ± standard deviations. The gap is how much worse test is than train. Agreement is "
        "the adjusted Rand index between the clusterings of two disjoint samples of n objects."
    )
    yield from ("", text("Notes", "bold"), bullets([legend, *result.notes]))


def intervals_blocks(example: Intervals) -> Iterator[Block]:
    yield text(f"Two intervals · means of {count(example.samples, 'sample')} · seed {example.seed}", "bold")
    yield text(
        "Points are uniform on [0, 1] and [2, 3]. The similarity is 1 inside an interval and 0 across. "
        "The cost is the similarity between the two clusters, over all pairs; "
        f"its optimum is {example.optimum:g}."
    )
    headings = ["n", "On the sample", "Memorised", "Greedy", "NNC"]
    rows = (
        [
            f"{level.size:,}",
            *(f"{cost:.4f}" for cost in (level.on_sample, level.memorised, level.greedy, level.nnc)),
        ]
        for level in example.levels
    )
    yield from ("", indented(_figures(headings, rows)), "")
    yield bullets(
        [
            "On the sample is the cost there of its exact optimum. The other costs are on the whole space.",
            "Memorised keeps the optimal labels on the sample and cuts the first interval in half elsewhere. "
            "No sample tells it from the optimum.",
            "Greedy extends the same labels, giving each new point the one that costs least.",
            "NNC labels the cells around ⌈log₂ n⌉ random seeds, from a single draw.",
        ]
    )

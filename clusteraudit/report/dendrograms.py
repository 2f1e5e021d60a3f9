"""The two trees of a witness: what there is to draw, and a drawing in characters."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from clusteraudit.core.answers import Tree
from clusteraudit.core.arrays import Ints
from clusteraudit.core.pairwise import squareform
from clusteraudit.core.wording import number
from clusteraudit.report.blocks import Block, Cell, Paragraph, Table
from clusteraudit.results.witness import TwoTrees

MOST_LEAVES = 12
_OF_A_LARGE_TREE = 6


@dataclass(frozen=True)
class Merge:
    first: int
    second: int
    """The places of the first leaves of its two branches."""
    height: float
    label: str


@dataclass(frozen=True)
class Dendrogram:
    title: str
    names: list[str]
    """Of the leaves, in order."""
    parts: list[int | None]
    """For each leaf, which group of the loss it belongs to."""
    merges: list[Merge]
    """In order."""


def _origins(witness: TwoTrees) -> Ints:
    trial = witness.trial
    return np.arange(trial.before.n) if trial.rows is None else trial.rows


def _telling(witness: TwoTrees) -> Ints:
    """Of many objects, a few that show the loss: the two that now merge last, and who joins each before."""
    second, origins = witness.trees[1], _origins(witness)
    heights = squareform(second.levels[second.joins])
    groups = [np.searchsorted(origins, group) for group in witness.loss]
    torn = max(groups, key=lambda group: heights[np.ix_(group, group)].max() if len(group) > 1 else -np.inf)
    among = squareform(second.joins + 1)[np.ix_(torn, torn)]
    chosen = torn[list(np.unravel_index(among.argmax(), among.shape))].tolist()
    outsiders = np.setdiff1d(np.arange(second.n), torn)
    for end in chosen[:2]:
        chosen += outsiders[heights[end, outsiders].argsort(kind="stable")[:2]].tolist()
    if len(groups) > 1:  # a cut is lost also if two other parts merge too early
        labels = np.zeros(second.n, dtype=np.intp)
        for label, group in enumerate(groups):
            labels[group] = label
        across = np.where(labels[:, None] == labels, np.inf, heights)
        chosen[2:2] = np.unravel_index(across.argmin(), across.shape)
    return np.sort(origins[list(dict.fromkeys(chosen))[:_OF_A_LARGE_TREE]])


def _branches(tree: Tree, origins: Ints, shown: Ints) -> tuple[list[int], list[tuple[int, int, float]]]:
    """The shown objects from left to right, and their merges, each by the first object of both branches."""
    leaves = {row: [origin] if origin in shown else [] for row, origin in enumerate(origins.tolist())}
    merges = []
    for merge, children in enumerate(tree.children):
        left, right = sorted(leaves.pop(child) for child in children)
        if left and right:
            merges.append((left[0], right[0], float(tree.merges[merge, 2])))
        leaves[tree.n + merge] = left + right
    return leaves.popitem()[1], merges


def dendrograms(witness: TwoTrees) -> Iterator[Dendrogram]:
    everyone = np.arange(witness.trial.before.n)
    shown = everyone if len(everyone) <= MOST_LEAVES else _telling(witness)
    sides = [
        _branches(tree, origins, shown)
        for tree, origins in zip(witness.trees, (everyone, _origins(witness)), strict=True)
    ]
    heights = {height for _, merges in sides for *_, height in merges}
    apart = (
        d
        for d in range(3, 8)
        if len({number(each, d) for each in heights}) == len({number(each, 8) for each in heights})
    )
    digits = next(apart, 8)
    part_of = {row: part for part, group in enumerate(witness.loss) for row in group}
    for title, (leaves, merges) in zip(("Before", "After"), sides, strict=True):
        drawn = [
            Merge(
                leaves.index(one),
                leaves.index(other),
                height,
                number(height, max(digits, len(f"{height:.0f}"))),
            )
            for one, other, height in merges
        ]
        yield Dendrogram(title, [witness.names[row] for row in leaves], [*map(part_of.get, leaves)], drawn)


def caption(witness: TwoTrees) -> str:
    words, n = "Each merge has its height.", witness.trial.before.n
    if witness.trial.before.holds == "similarity" and witness.subject.is_built_in:
        words = "Each merge has its height, which is its similarity negated."
    return words if n <= MOST_LEAVES else f"{words} Of the {n:,} objects, only a few that show it are drawn."


def _lines(drawn: Dendrogram) -> list[str]:
    """A column for each merge. A branch runs on in the row of its first leaf."""
    lines, running = ["─"] * len(drawn.names), set(range(len(drawn.names)))
    for merge in drawn.merges:
        running.discard(merge.second)
        for row in range(len(lines)):
            corner, fill = "│" if merge.first < row < merge.second else "─" if row in running else " ", " "
            if row in running:
                fill = "─"
            start = {merge.first: f"┬{merge.label}", merge.second: "┘"}.get(row, corner)
            lines[row] += start.ljust(len(merge.label) + 2, fill)
    return [line.rstrip(" ─") for line in lines]


def tables(witness: TwoTrees, width: int) -> list[Block]:
    """Side by side if they fit, and not at all if even one does not."""
    each = []
    for drawn in dendrograms(witness):
        tones = ("" if part is None or len(witness.loss) > 1 else "changed" for part in drawn.parts)
        rows = zip(drawn.names, tones, _lines(drawn), strict=True)
        each.append(Table(["", drawn.title], [[Cell(name, tone), Cell(line)] for name, tone, line in rows]))
    rows_of_both = zip_longest(each[0].rows, each[1].rows, fillvalue=["", ""])
    both = Table(["", "Before", "", "", "After"], [[*old, "", *new] for old, new in rows_of_both])
    for choice in ([both], each):
        if all(table.width(False) + 2 <= width for table in choice):
            return [*choice, Paragraph(caption(witness), "quiet")]
    return []

"""The violations of one search on the data: how much each moved, and which are worth reporting."""

from collections import Counter

import numpy as np

from clusteraudit.core.arrays import Ints
from clusteraudit.engine.judge import Ruling
from clusteraudit.laws.law import TrialLaw
from clusteraudit.results.witness import movers

FINALISTS = 3


def moved_by(ruling: Ruling) -> Ints:
    return movers(ruling.trial, ruling.first, ruling.second)


class Violations:
    """None has had a full ruling yet. Only the largest and the mildest few are kept whole."""

    def __init__(self, law: TrialLaw) -> None:
        self.law = law
        self.largest: list[tuple[int, Ruling]] = []
        self.mildest: list[tuple[float, Ruling]] = []
        self.first: Ruling | None = None
        """It has had a quick ruling, which the largest may lack."""
        self.curve: list[tuple[float, int]] = []
        self.moves: Counter[int] = Counter()

    def add(self, ruling: Ruling) -> None:
        violated = ruling.outcome == "violated"
        if not violated and not (self.largest and ruling.outcome == "kept"):
            return
        moved = moved_by(ruling) if violated else np.empty(0, dtype=np.intp)
        size = float(self.law.size(ruling.trial)) if self.law.size else 0.0
        if self.law.size:
            self.curve.append((size, len(moved)))
        if violated:
            self.first = self.first or ruling
            ids = ruling.trial.before.ids
            self.moves.update((moved if ids is None else ids[moved]).tolist())
            self.largest = sorted([*self.largest, (len(moved), ruling)], key=lambda each: -each[0])[
                :FINALISTS
            ]
            self.mildest = sorted([*self.mildest, (size, ruling)], key=lambda each: each[0])[:FINALISTS]

"""Theorems, used: where the verdicts so far contradict one, its proof leads to the witness."""

from clusteraudit.theory.kleinberg import KLEINBERG
from clusteraudit.theory.theorem import Theorem
from clusteraudit.theory.uniqueness import UNIQUENESS

THEOREMS: tuple[Theorem, ...] = (KLEINBERG, *UNIQUENESS)

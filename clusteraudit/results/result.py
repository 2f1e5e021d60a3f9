"""What an audit found. Plain values: every report is a pure function of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import final

from clusteraudit.core.kinds import Kind
from clusteraudit.data.dataset import Dataset
from clusteraudit.results.coverage import Coverage
from clusteraudit.results.verdict import SCOPES, Excuse, Scope, Verdict
from clusteraudit.results.witness import Witness
from clusteraudit.subjects.spec import SubjectSpec

ABOUT_ALL_INPUTS = "it is about all inputs, not one"
"""Why the richness laws have no verdict on the data."""


@dataclass(frozen=True)
class Limits:
    """The inputs to which a search kept, because the subject takes no others."""

    min_objects: int | None = None
    max_objects: int | None = None
    min_features: int | None = None
    max_features: int | None = None

    def __bool__(self) -> bool:
        return self != Limits()

    def __str__(self) -> str:
        spans = {
            "objects": (self.min_objects, self.max_objects),
            "features": (self.min_features, self.max_features),
        }
        words = []
        for noun, (low, high) in spans.items():
            if low and high:
                words.append(f"{low:,} {noun}" if low == high else f"{low:,} to {high:,} {noun}")
            elif low or high:
                words.append(f"at least {low:,} {noun}" if low else f"at most {high:,} {noun}")
        return " and ".join(words)


@dataclass(frozen=True)
class Via:
    """The laws and the scope that led to a witness, which the law's own search did not find."""

    laws: tuple[str, ...]
    scope: Scope


@dataclass(frozen=True)
class Impact:
    """How much of the user's clustering moved."""

    objects: int
    moved: int
    """In the trial that moved the most, which is the witness."""
    ari: float
    violations: int
    """How many trials moved anything."""
    mildest: str | None
    """The mildest change found that moves anything, in words."""
    mildest_moved: int | None
    unstable: tuple[tuple[int, str, int], ...]
    """The objects that moved most often: row, name and number of trials."""
    curve: tuple[tuple[float, int], ...]
    """For each trial from the first violation on, the strength of its change and how many objects moved."""
    unit: str
    """What strength measures."""


@final
@dataclass(frozen=True)
class Result:
    law: str
    scope: Scope
    verdict: Verdict
    trials: int = 0
    calls: int = 0
    reason: str | None = None
    witness: Witness | None = None
    impact: Impact | None = None
    audited: int | None = None
    """How many of the data's objects each trial used."""
    via: Via | None = None
    excused: Mapping[Excuse, int] = field(default_factory=dict)
    """How many trials were set aside, by cause."""
    limits: Limits = Limits()

    def about(self, subject: SubjectSpec) -> "Result":
        """With its witness naming that subject."""
        return replace(self, witness=self.witness and replace(self.witness, subject=subject))

    @property
    def blank(self) -> bool:
        """Whether tables leave its cell empty."""
        return self.reason == ABOUT_ALL_INPUTS

    @property
    def finding(self) -> object:
        """Equal for results that a report tells once: errors with one cause."""
        return self.reason if self.verdict == Verdict.ERROR else id(self)


@final
@dataclass(frozen=True)
class DataSummary:
    kind: Kind
    n: int
    features: int | None
    audited: int
    source: str | None = None

    @classmethod
    def of(cls, dataset: Dataset, audited: int | None = None) -> "DataSummary":
        return cls(dataset.kind, dataset.n, dataset.features, audited or dataset.n, dataset.source)


@dataclass(frozen=True)
class Audit:
    subject: SubjectSpec
    takes: str | None
    """None if the subject failed before it could say."""
    k: int | None
    seed: int
    data: DataSummary | None
    results: tuple[Result, ...]
    notes: tuple[str, ...] = ()
    failure: str | None = None
    """Why the subject could not be audited at all."""
    arguments: tuple[str, ...] = ()
    """The arguments of the command that repeats this audit, but for its laws and scopes."""
    largest: float | None = None
    """The share of the data's objects in the subject's largest cluster."""
    labels_from: str | None = None
    """For a quality measure, where the clustering of the data came from."""
    score: float | None = None
    """Of that clustering, on the rows that were audited."""
    coverage: Coverage | None = None
    """None if no search ran."""
    unfinished: str | None = None
    """Why it was stopped early, if it was."""

    @property
    def verb(self) -> str:
        return "measure" if self.subject.is_measure else "check"

    def result(self, law: str, scope: Scope = "general") -> Result | None:
        return next((each for each in self.results if (each.law, each.scope) == (law, scope)), None)

    @property
    def laws(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.law for each in self.results))

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return tuple(scope for scope in SCOPES if any(each.scope == scope for each in self.results))

    def verdict(self, law: str) -> Verdict | None:
        """The gravest of the law's verdicts over the scopes that ran."""
        verdicts = {each.verdict for each in self.results if each.law == law}
        return next((verdict for verdict in Verdict if verdict in verdicts), None)

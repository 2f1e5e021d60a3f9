"""A law is one frozen value: its meaning, its moves, its premise and its conclusion.

Its class says what sort of law it is, and so how the engine searches for a violation and rules on one.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from clusteraudit.core.answers import Answer
from clusteraudit.core.chance import Rng
from clusteraudit.core.inputs import Input, Points
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.core.inputs.metrics import OtherMetric
from clusteraudit.core.partition import Partition
from clusteraudit.laws.trial import Trial

Group = Literal["axiom", "property", "implementation"]
MOST_TELLING_FIRST: tuple[Group, ...] = ("implementation", "axiom", "property")
Names = Sequence[str]


@dataclass(frozen=True)
class Setting:
    """All that a law may know of a subject when it decides whether it applies."""

    kind: type[Input]
    k: int | None
    metric: str | None = None
    manners: Collection[str] = ()
    """The other ways in which it can be called."""
    refused_manners: Mapping[str, str] = field(default_factory=dict)
    """Those of them that it turns down on a plain input, each with its words."""
    gives_trees: bool = False


@dataclass(frozen=True, kw_only=True)
class Law:
    name: str
    group: Group
    meaning: str
    matters: str
    """When a user should care."""
    example: str
    aliases: tuple[str, ...] = ()
    inapplicable: Callable[[Setting], str | None] = lambda setting: None
    """Why it does not apply to such a subject, if it does not."""


@dataclass(frozen=True, kw_only=True)
class RichnessLaw(Law):
    """Every partition of some sort is the answer for some input."""

    any_count: bool


def same_partition(trial: Trial, first: Answer, second: Answer) -> bool:
    return (first if trial.rows is None else first.take(trial.rows)) == second


@dataclass(frozen=True, kw_only=True)
class TrialLaw(Law):
    """Whenever the premise is true of a trial, so is the conclusion."""

    move: Callable[[Input, int | None, Partition, Rng], Trial | None]
    """A trial that starts from this input and its answer, or None if it finds none this time."""
    premise: Callable[[Trial, Partition], bool]
    """Reads only the two inputs and the first answer, and shares no code with `move`."""
    conclusion: Callable[[Trial, Answer, Answer], bool] = same_partition
    """For a law of one run, both answers are that run's."""
    tell: Callable[[Trial, Partition, Names], str]
    """The change in words, as an order: "multiply every value by 2"."""
    size: Callable[[Trial], float] | None = None
    """How strong the change is. None where changes do not differ in strength."""
    unit: str = ""
    """What `size` measures."""
    simpler: Callable[[Trial], Iterator[Trial]] = lambda trial: iter(())
    """Shrinking steps of its own, beside the general ones."""
    unfit: Callable[[Input, int | None, Partition], str | None] = lambda x, k, partition: None
    """Why it cannot be tried on this data, if it cannot."""
    prepare: Callable[[Input, Rng], Input] = lambda x, rng: x
    """Adjusts a generated input so that the law has something to test."""
    most_objects: Callable[[type[Input]], int | None] = lambda kind: None
    """The most on which a trial is affordable."""
    trials_factor: int = 1
    """How many times the usual trials it needs in general."""
    has_few_changes: bool = False
    """Whether its trials on the data soon differ in nothing but the order of the rows."""
    for_row: Callable[[Input, int | None, int], Trial] | None = None
    """A trial for each row of the data, where chance would pass over the one row that matters."""

    def affords(self, trial: Trial) -> bool:
        return trial.before.n <= (self.most_objects(type(trial.before)) or trial.before.n)


@dataclass(frozen=True, kw_only=True)
class ChangeLaw(TrialLaw):
    """It compares the answers before and after a change."""

    pair_by_pair: bool = False
    """What is true of a trial's premise is true among any of its objects."""
    includes: tuple[str, ...] = ()
    """Narrower laws whose moves are much like its own. A violation of one spares it a search."""
    includes_on_data: tuple[str, ...] = ()
    """Narrower laws that do so on the data alone. In general, its own moves give smaller witnesses."""


class Symmetry(ChangeLaw):
    """The two inputs are the same problem, so if one has a single right answer then both have."""


@dataclass(frozen=True, kw_only=True)
class RunLaw(TrialLaw):
    """A single run can break it."""

    ties_excuse: bool = True


class RepeatLaw(TrialLaw):
    """It compares two runs on one input, so chance is what it looks for, and no excuse."""


def needs_euclidean(setting: Setting) -> str | None:
    if setting.metric is None:
        return None
    return f"its premise is about Euclidean distances, and the subject measures by {setting.metric}"


def needs_known_metric(setting: Setting) -> str | None:
    if issubclass(setting.kind, Frame) and setting.kind.carried:
        return "its premise is about distances, and only the subject knows what a category adds to them"
    if issubclass(setting.kind, Frame):  # the few changes that fit would miss even complete linkage's faults
        return "to change single distances, points need more features, and a frame cannot gain a column"
    return needs_points_for_distances(setting)


def needs_points_for_distances(setting: Setting) -> str | None:
    if setting.metric is None or issubclass(setting.kind, OtherMetric):
        return None
    return f"no points can be found that make its changes in the subject's metric, {setting.metric}"


def needs_k(setting: Setting) -> str | None:
    return "the subject takes no k" if setting.k is None else None


def needs_all_pairs(setting: Setting) -> str | None:
    return "it is about every pair, and a graph has only its edges" if setting.kind.sparse else None


def needs_plain_distances(setting: Setting) -> str | None:
    """A matrix of all pairs, or points that are measured by Euclid."""
    return needs_all_pairs(setting) or needs_known_metric(setting) or needs_euclidean(setting)


def needs_points(setting: Setting) -> str | None:
    return None if issubclass(setting.kind, Points) else "the subject takes no points"

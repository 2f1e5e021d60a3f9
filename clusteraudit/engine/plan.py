"""What every search of one audit shares."""

import math
from dataclasses import dataclass
from functools import cached_property

from clusteraudit.core.inputs import Input
from clusteraudit.engine import tuning
from clusteraudit.engine.reading.leads import Leads
from clusteraudit.engine.survey import Survey
from clusteraudit.engine.ties import is_continuous_data
from clusteraudit.laws.law import TrialLaw
from clusteraudit.results.verdict import Scope
from clusteraudit.subjects.subject import SubjectFailure


@dataclass(frozen=True)
class Plan:
    kind: type[Input]
    k: int | None
    seed: int
    survey: Survey = Survey()  # noqa: RUF009
    trials: int | None = None
    """What the user asked for, per law and scope."""
    data: tuple[Input, ...] = ()
    """The user's data as the subject gets it: whole, or as several samples."""
    names: tuple[str, ...] | None = None
    crashes_known: bool = False
    """Whether the user accepts that it crashes, so that the other laws are judged on what it answers."""
    leads: Leads = Leads()  # noqa: RUF009
    deadline: float = math.inf

    @property
    def budget(self) -> tuning.Budget:
        return self.survey.budget

    @property
    def general_trials(self) -> int:
        return self.trials or self.budget.trials

    @property
    def has_room(self) -> bool:
        """Whether generated inputs are large enough for a counterexample."""
        return self.survey.most >= (self.k or 2) + tuning.ROOM

    @cached_property
    def data_has_ties(self) -> bool:
        """Whether any two of its values are equal."""
        return not all(map(is_continuous_data, self.data))

    def sample_size(self, law: TrialLaw) -> int | None:
        """None if the law takes all that the subject does."""
        limit = law.most_objects(self.kind)
        if limit and self.budget.sample_objects:
            limit = min(limit, max(self.budget.sample_objects, 3 * self.survey.fewest_clustered))
        if limit is None or self.data[0].n <= (size := max(limit, 4 * (self.k or 0))):
            return None
        return size

    def trials_of(self, law: TrialLaw, scope: Scope = "general") -> int:
        """On the data, for a law that takes it whole."""
        if scope == "data":
            return self.data_trials(self.data[0], law)
        return self.trials or self.budget.trials * law.trials_factor

    @property
    def is_short(self) -> bool:
        """Whether the user asked for so few trials that common violations go unseen."""
        return self.general_trials < min(tuning.FEW_TRIALS, self.budget.trials)

    def is_refusal(self, failure: SubjectFailure) -> bool:
        """Beyond the usual sizes, the search's own ambition may be why time or memory ran out."""
        x = failure.x
        is_out = failure.how == "hung" or failure.error_name.endswith("MemoryError")
        is_ours = x is not None and x.ids is None and self.leads.is_large(x, self.survey.most)
        return (is_out and is_ours) or self.survey.is_refusal(failure)

    def data_trials(self, x: Input, law: TrialLaw) -> int:
        size = x.values.size if x.features else x.values.size // tuning.PAIRS_PER_COORDINATE
        if x.sparse:
            size = x.values.size * tuning.COORDINATES_PER_EDGE
        affordable = (trials for most, trials in self.budget.data_trials if size <= most)
        usual = next(affordable, tuning.TRIALS_ON_LARGE_DATA)
        if law.has_few_changes and self.budget.shares_calls:
            usual = min(usual, tuning.TRIALS_OF_FEW_CHANGES[size > tuning.VALUES_PER_CALL])
        return self.trials or usual

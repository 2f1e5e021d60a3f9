"""What every search of one audit shares, and the budgets, which never depend on the clock."""

from dataclasses import dataclass

from clusteraudit.engine.habitat import Cost, Habitat
from clusteraudit.engine.judge import Caller, Ruling
from clusteraudit.inputs import Input
from clusteraudit.kinds import Kind
from clusteraudit.laws.law import Law, TrialLaw
from clusteraudit.results import Result, Scope
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import SubjectFailure
from clusteraudit.witness import Witness, object_names

_GENERAL_TRIALS: dict[Cost, int] = {"light": 500, "medium": 400, "heavy": 120}
_SHRINKING_CALLS: dict[Cost, int] = {"light": 2500, "medium": 800, "heavy": 150}


@dataclass(frozen=True)
class Plan:
    spec: SubjectSpec
    kind: Kind
    k: int | None
    seed: int
    habitat: Habitat
    trials: int | None = None
    """What the user asked for, per law and scope."""
    data: tuple[Input, ...] = ()
    """The user's data as the subject gets it: whole, or as several samples."""
    names: tuple[str, ...] | None = None

    @property
    def general_trials(self) -> int:
        return self.trials or (60 if self.spec.command else _GENERAL_TRIALS[self.habitat.cost])

    def data_trials(self, x: Input) -> int:
        if self.trials:
            return self.trials
        size = x.values.size if x.kind == "points" else x.values.size // 20
        if self.habitat.cost == "heavy":
            return 50 if x.n <= 300 else 20
        return 100 if size <= 20_000 else 50 if size <= 250_000 else 20

    @property
    def shrinking_calls(self) -> int:
        return _SHRINKING_CALLS[self.habitat.cost]

    def witness(self, law: TrialLaw, ruling: Ruling) -> Witness:
        names = object_names(ruling.trial.before, self.names)
        change = law.tell(ruling.trial, ruling.first, names)
        return Witness.of(law.name, self.spec, ruling.trial, ruling.first, ruling.second, change, names)

    def error(
        self, law: Law, scope: Scope, failure: SubjectFailure, caller: Caller, trials: int = 0
    ) -> Result:
        witness = Witness.of_failure(law.name, self.spec, failure, self.names)
        return Result(law.name, scope, "error", trials, caller.calls, failure.cause, witness)

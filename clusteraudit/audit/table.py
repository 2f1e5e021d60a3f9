"""The table of an audit's results while they come in, with all that the searches met on the way."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from clusteraudit.audit import sharing
from clusteraudit.audit.afresh import tried_afresh
from clusteraudit.audit.agenda import Agenda
from clusteraudit.audit.follow_up import (
    MOST_LEADS,
    adoptions,
    after_own_search,
    at_its_worst,
    on_wider_samples,
    proofs,
)
from clusteraudit.audit.tasks import AnyTask, Cell, ConditionsTask, Done, Runner, Task, cells_of
from clusteraudit.engine.caller import Caller, Incident
from clusteraudit.engine.screen import Lead
from clusteraudit.laws.law import Law
from clusteraudit.laws.no_crash import NO_CRASH
from clusteraudit.laws.repeat import DETERMINISM
from clusteraudit.laws.trial import Trial
from clusteraudit.results.result import Result, Via
from clusteraudit.results.verdict import SCOPES, Scope, Verdict
from clusteraudit.results.witness import Counterexample, Crash
from clusteraudit.runtime.deadline import OutOfTime
from clusteraudit.runtime.workers import Workers
from clusteraudit.subjects.subject import Reached


class Table:
    def __init__(
        self,
        runner: Runner,
        workers: Workers[AnyTask, Done],
        scopes: Sequence[Scope],
        tell: Callable[[Result], None],
    ) -> None:
        """`tell` gets each result as it comes. A later one for the same law and scope replaces it."""
        self.runner, self.workers, self.scopes, self._tell = runner, workers, scopes, tell
        self.cells: dict[Cell, Result] = {}
        self.notes: list[str] = []
        self.reached: list[Reached] = []
        survey = runner.plan.survey
        failures = (each for each in survey.failures if each.how != "refused" and not survey.is_refusal(each))
        self._crashes = [Incident(each.x, each.k, (), each) for each in failures if each.x]
        self._disagreements: list[Incident] = []
        self._shares: dict[Cell, list[Result]] = defaultdict(list)
        self._leads: list[tuple[Lead, Via]] = []
        self._agenda = Agenda(runner.laws)
        self._tried_samples = self._tried_afresh = False

    @property
    def results(self) -> list[Result]:
        """In an order that does not depend on which worker was quicker."""
        cells = ((law, scope) for law in self.runner.laws for scope in SCOPES)
        return [self.cells[cell] for cell in cells if cell in self.cells]

    def _enter(self, result: Result) -> None:
        self.cells[result.law, result.scope] = result
        self._tell(result)

    def _run(self, agenda: Agenda, shared: Sequence[AnyTask] = ()) -> bool:
        """Whether any task gave a result. They are taken in the order of their places, however they finish.

        The first ones are the `shared` searches. The laws that they leave in doubt go ahead of the others.
        """
        self._agenda, at_the_stop = agenda, tuple[Done, ...]()
        here = sum(isinstance(task, ConditionsTask) for task in shared)  # for the subject's spare process
        try:
            for place, done in self.workers.drain(agenda.queue, here=here):
                for each in agenda.finish(place, done):
                    self._foretell(each)
                if place < len(shared) and agenda.has_finished(len(shared)):
                    self._take_all(agenda.hand_over(len(shared)))
                    agenda.put_first(self._left_in_doubt(shared))
        except OutOfTime as stop:
            at_the_stop = stop.args
            raise
        finally:
            self._take_all(finished := [*agenda.hand_over(), *at_the_stop])
        return any(done.result for done in finished)

    def _run_all(self, tasks: Iterable[AnyTask]) -> bool:
        return self._run(Agenda(self.runner.laws, tasks))

    def _take_all(self, finished: Iterable[Done]) -> None:
        for done in finished:
            self._take(done)
        for cell, shares in self._shares.items():
            if not self._agenda.unfinished[cell] and (held := sharing.held_in_all(shares)):
                self.cells.setdefault(cell, held)

    def _left_in_doubt(self, shared: Iterable[AnyTask]) -> list[Task]:
        cells = dict.fromkeys(cell for task in shared for cell in cells_of(task) if cell not in self.cells)
        return [Task(*cell, doubts=self._leads_for(cell)) for cell in cells]

    def _foretell(self, done: Done) -> None:
        if done.result and done.result.law in self.runner.laws:
            self._tell(done.result)
        shares = list(chain(*self._shares.values(), *(each.shares for each in self._agenda.finished)))
        for cell in ((share.law, share.scope) for share in done.shares):
            held = sharing.held_in_all([each for each in shares if (each.law, each.scope) == cell])
            if held and not self._agenda.unfinished[cell]:
                self._tell(held)

    def _take(self, done: Done) -> None:
        self.notes += filter(None, [done.note])
        self.reached.append(done.reached)
        self._crashes += filter(None, [done.crash])
        self._disagreements += filter(None, [done.disagreement])
        self._leads += done.leads
        for share in done.shares:
            self._shares[share.law, share.scope].append(share)
        if (new := done.result) is None or new.law not in self.runner.laws:
            return
        cell = new.law, new.scope
        if own := self.cells.get(cell):
            new = after_own_search(new, own)
        elif cell in self._shares:
            new = sharing.after_screen(new, self._shares[cell])
        self.cells[cell] = new

    def search(self, cells: Sequence[Cell]) -> None:
        laws, plan = self.runner.laws, self.runner.plan
        shares = plan.budget.shares_calls and not self.runner.subject.spec.is_measure
        screens = sharing.screens(cells, plan) if shares else []
        screened = {cell for task in screens for cell in cells_of(task)}
        shared: list[AnyTask] = [*sharing.conditions(screens), *screens]
        agenda = Agenda(laws, shared)
        for law, scope in sharing.most_telling_first(cells, laws):
            if (law, scope) not in screened:
                agenda.add(Task(law, scope), sharing.narrower(laws[law], scope, cells) if shares else ())
        self._run(agenda, shared)

    def _leads_for(self, cell: Cell) -> tuple[tuple[Trial, Via], ...]:
        """On the data, only a whole search tells how much can move."""
        leads = (each for each in self._leads if (each[0].law, each[0].scope) == cell)
        is_general = cell[1] == "general" and cell[0] != DETERMINISM.name
        return tuple((lead.trial, via) for lead, via in leads if is_general)

    def _gather(self, law: Law, incidents: Sequence[Incident]) -> list[Task]:
        """What was met on the data counts there, and in general too. The law need not have been named."""
        smallest = sorted(incidents, key=lambda each: each.rank)
        on_data = [each for each in smallest if each.x.ids is not None]
        in_general = smallest if "general" in self.scopes or len(on_data) < len(smallest) else []
        return [
            Task(law.name, scope, incidents=tuple(met[:MOST_LEADS]))
            for scope, met in zip(SCOPES, (on_data, in_general), strict=True)
            if met and not ((known := self.cells.get((law.name, scope))) and known.verdict.is_against)
        ]

    def try_afresh(self) -> None:
        plan, results = self.runner.plan, self.results
        if plan.budget.restarts and not self._tried_afresh:
            caller = Caller(self.runner.subject, plan.survey.is_refusal)
            loads_agree = any(
                (each.law, each.verdict) == (DETERMINISM.name, Verdict.HELD) for each in results
            )
            fallen, changed = tried_afresh(
                caller, results, self.runner.laws, bool(self._disagreements), loads_agree
            )
            for result in fallen:
                self._enter(result)
            self._take(Done(crash=caller.crash))
            self._disagreements += [each for each in changed if each.x.manner is None]
        self._tried_afresh = True

    def follow_up(self) -> None:
        laws, plan = self.runner.laws, self.runner.plan
        self._run_all(adoptions(self.results, laws, self._leads))
        self._leads = []
        failed_on_samples = self._run_all(on_wider_samples(self.results, laws, plan))
        self._tried_samples = True
        if failed_on_samples:
            self._run_all(adoptions(self.results, laws))
        if self._run_all(proofs(self.results, self.runner)):
            self._run_all(adoptions(self.results, laws))
        self.cells = {cell: at_its_worst(result, self.results, laws) for cell, result in self.cells.items()}
        self.try_afresh()
        self._run_all(self._gather(DETERMINISM, self._disagreements))
        self._run_all(self._gather(NO_CRASH, self._crashes))

    def cut_short(self, cells: Sequence[Cell], why: str) -> None:
        """Only what no unfinished work could have changed stands. A crash that was seen still counts."""
        runner, results = self.runner, self.results
        to_come: tuple[AnyTask, ...] = (
            *adoptions(results, runner.laws, self._leads),
            *(() if self._tried_samples else on_wider_samples(results, runner.laws, runner.plan)),
            *proofs(results, runner),
            *self._gather(DETERMINISM, self._disagreements),
        )
        open_cells = {*+self._agenda.unfinished, *(cell for task in to_come for cell in cells_of(task))}
        # Any search might have met a crash or a second answer.
        open_cells |= {
            cell for cell in cells if cell not in self.cells or cell[0] in (NO_CRASH.name, DETERMINISM.name)
        }
        for cell in open_cells:
            if not ((known := self.cells.get(cell)) and known.verdict == Verdict.VIOLATED):
                self.cells[cell] = Result(*cell, Verdict.INCONCLUSIVE, reason=why)
        for result in results if not self._tried_afresh else ():
            if isinstance(result.witness, Counterexample) and result.law != DETERMINISM.name:
                reason = f"{why}, with a witness that was still to be tried in a new process"
                self.cells[result.law, result.scope] = Result(
                    result.law, result.scope, Verdict.INCONCLUSIVE, reason=reason
                )
        for task in self._gather(NO_CRASH, self._crashes):
            failure = task.incidents[0].failure
            assert failure
            witness = Crash.of(NO_CRASH.name, runner.subject.spec, failure, runner.plan.names)
            self.cells[task.law, task.scope] = Result(
                task.law, task.scope, Verdict.ERROR, 1, 0, failure.cause, witness
            )

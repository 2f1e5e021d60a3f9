"""The table of an audit's results while they come in, with all that the searches met on the way."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from clusteraudit.audit import sharing
from clusteraudit.audit.afresh import tried_afresh
from clusteraudit.audit.follow_up import MOST_LEADS, adoptions, at_its_worst, proofs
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
        self._unfinished = Counter[Cell]()
        """How many tasks each cell is waiting for."""
        self._tried_afresh = False

    @property
    def results(self) -> list[Result]:
        """In an order that does not depend on which worker was quicker."""
        cells = ((law, scope) for law in self.runner.laws for scope in SCOPES)
        return [self.cells[cell] for cell in cells if cell in self.cells]

    def _enter(self, result: Result) -> None:
        self.cells[result.law, result.scope] = result
        self._tell(result)

    def _run(self, tasks: Sequence[AnyTask], shared: Sequence[AnyTask] = ()) -> bool:
        """Whether any gave a result. They are taken in the order of the tasks, however they finish.

        The `shared` searches start first. The laws that they leave in doubt then go ahead of those that wait.
        """
        tasks, finished = [*shared, *tasks], dict[int, Done]()
        queue = deque(enumerate(tasks))
        here = sum(isinstance(task, ConditionsTask) for task in shared)  # for the subject's spare process
        self._unfinished.update(cell for task in tasks for cell in cells_of(task))
        try:
            for place, done in self.workers.drain(queue, here=here):
                finished[place] = done
                self._unfinished.subtract(cells_of(tasks[place]))
                self._foretell(done, finished.values())
                if place < len(shared) and finished.keys() >= set(range(len(shared))):
                    self._take_all([finished.pop(each) for each in range(len(shared))])
                    doubted = self._left_in_doubt(shared)
                    self._unfinished.update(cell for task in doubted for cell in cells_of(task))
                    queue.extendleft(reversed([*enumerate(doubted, len(tasks))]))
                    tasks += doubted
        except OutOfTime as stop:
            finished |= dict(enumerate(stop.args, len(tasks)))
            raise
        finally:
            self._take_all(finished[place] for place in sorted(finished))
        return any(done.result for done in finished.values())

    def _take_all(self, finished: Iterable[Done]) -> None:
        for done in finished:
            self._take(done)
        for cell, shares in self._shares.items():
            if not self._unfinished[cell] and (held := sharing.held_in_all(shares)):
                self.cells.setdefault(cell, held)

    def _left_in_doubt(self, shared: Iterable[AnyTask]) -> list[Task]:
        cells = dict.fromkeys(cell for task in shared for cell in cells_of(task) if cell not in self.cells)
        return [Task(*cell, doubts=self._leads_for(cell)) for cell in cells]

    def _foretell(self, done: Done, so_far: Iterable[Done]) -> None:
        if done.result and done.result.law in self.runner.laws:
            self._tell(done.result)
        shares = [*chain(*self._shares.values()), *(share for each in so_far for share in each.shares)]
        for cell in ((share.law, share.scope) for share in done.shares):
            held = sharing.held_in_all([each for each in shares if (each.law, each.scope) == cell])
            if held and not self._unfinished[cell]:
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
            calls, excused = own.calls + new.calls, own.excused
            new = replace(new, trials=own.trials + 1, calls=calls, excused=excused, limits=own.limits)
        elif cell in self._shares:
            new = sharing.after_screen(new, self._shares[cell])
        self.cells[cell] = new

    def search(self, cells: Sequence[Cell]) -> None:
        laws, plan = self.runner.laws, self.runner.plan
        shares = plan.budget.shares_calls and not self.runner.subject.spec.is_measure
        screens = sharing.screens(cells, plan) if shares else []
        screened = {cell for task in screens for cell in cells_of(task)}
        left = [cell for cell in sharing.most_telling_first(cells, laws) if cell not in screened]
        narrower = {cell: sharing.narrower(laws[cell[0]], cell[1], cells) if shares else [] for cell in left}
        shared: list[AnyTask] = [*sharing.conditions(screens), *screens]
        self._run([Task(*cell) for cell in left if not narrower[cell]], shared)
        left = [cell for cell in left if narrower[cell]]
        while left:
            ready = [cell for cell in left if set(narrower[cell]).isdisjoint(left)]
            # What is carried over may settle more, before any search begins.
            if not (settled := [cell for cell in ready if self._carry_over(cell, narrower[cell])]):
                self._run([Task(*cell) for cell in ready])
            left = [cell for cell in left if cell not in (settled or ready)]

    def _carry_over(self, cell: Cell, narrower: Iterable[Cell]) -> bool:
        if found := sharing.carried_over(self.runner.laws[cell[0]], map(self.cells.__getitem__, narrower)):
            self._enter(found)
        return found is not None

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
        laws = self.runner.laws
        self._run(list(adoptions(self.results, laws, self._leads)))
        self._leads = []
        if self._run(proofs(self.results, self.runner.plan.k)):
            self._run(list(adoptions(self.results, laws)))
        self.cells = {cell: at_its_worst(result, self.results, laws) for cell, result in self.cells.items()}
        self.try_afresh()
        self._run(self._gather(DETERMINISM, self._disagreements))
        self._run(self._gather(NO_CRASH, self._crashes))

    def cut_short(self, cells: Sequence[Cell], why: str) -> None:
        """Only what no unfinished work could have changed stands. A crash that was seen still counts."""
        runner, results = self.runner, self.results
        to_come: tuple[AnyTask, ...] = (
            *adoptions(results, runner.laws, self._leads),
            *proofs(results, runner.plan.k),
            *self._gather(DETERMINISM, self._disagreements),
        )
        open_cells = {*+self._unfinished, *(cell for task in to_come for cell in cells_of(task))}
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

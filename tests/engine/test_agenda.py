from clusteraudit.audit.agenda import Agenda
from clusteraudit.audit.tasks import Done, Task
from clusteraudit.laws import ALL_LAWS
from clusteraudit.results.result import Result
from clusteraudit.results.verdict import Verdict

LAWS = {law.name: law for law in ALL_LAWS}
HALVES = [("inner-consistency", "general"), ("outer-consistency", "general")]


def held(law):
    return Done(Result(law, "general", Verdict.HELD))


def test_a_wider_law_starts_as_soon_as_its_halves_have_held_and_keeps_its_place():
    agenda = Agenda(LAWS)
    agenda.add(Task("consistency", "general"), HALVES)
    for cell in (*HALVES, ("hierarchy", "general")):
        agenda.add(Task(*cell))
    inner, outer = agenda.queue.popleft(), agenda.queue.popleft()
    for (place, task), next_up in ((outer, "hierarchy"), (inner, "consistency")):
        assert len(list(agenda.finish(place, held(task.law)))) == 1
        assert agenda.queue[0][1].law == next_up
    list(agenda.finish(agenda.queue.popleft()[0], held("consistency")))
    assert +agenda.unfinished == {("hierarchy", "general"): 1}
    assert [done.result.law for done in agenda.hand_over()] == ["consistency", *dict(HALVES)]

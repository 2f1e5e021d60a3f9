"""What the report of `check` says, and in which order, of audits that are made up here."""

import re
from dataclasses import replace

import numpy as np
import pytest

from clusteraudit.core.answers import Answer
from clusteraudit.core.inputs import Points
from clusteraudit.core.partition import Partition
from clusteraudit.laws import LAWS, find_law
from clusteraudit.laws.trial import Trial
from clusteraudit.report import phrases, story
from clusteraudit.report.formats import FORMATS, formats_of, render
from clusteraudit.report.found import Catalogue, Explained, Replays, Report
from clusteraudit.results.gate import Gate, Gated
from clusteraudit.results.result import Audit, DataSummary, Impact, Limits, Result
from clusteraudit.results.verdict import Excuse, Verdict
from clusteraudit.results.witness import Counterexample, Crash, Unreached
from clusteraudit.subjects.spec import SubjectSpec

SPEC = SubjectSpec("mine")
X = Points.of(np.array([[0.0], [1], [3], [7], [10]]))
NAMES = tuple("abcde")
AXIOMS = ("scale-invariance", "k-richness", "consistency")


def held(law, scope="general", **more):
    return Result(law, scope, Verdict.HELD, 100, **more)


def broken(law, scope="general", change=None, **more):
    answers = Answer([0, 0, 1, 1, 2]), Answer([0, 1, 1, 2, 2])
    witness = Counterexample(law, SPEC, Trial.free(X, 3, X.scaled(2)), answers, change or f"try {law}", NAMES)
    return Result(law, scope, Verdict.VIOLATED, 40, witness=witness, **more)


def crashed(law, verdict):
    return Result(
        law, "general", verdict, reason="boom", witness=Crash(law, SPEC, Trial(X, 3), (), "boom", NAMES)
    )


def unreached():
    parts = "k-richness", SPEC, Trial(X, 3), (Answer([0, 0, 1, 1, 2]),), "no input gave it", NAMES
    witness = Unreached(*parts, target=Partition([0, 0, 0, 1, 2]))
    return Result("k-richness", "general", Verdict.NOT_REACHED, witness=witness)


def impact(law="consistency", size=1.0, times=(1,)):
    unstable = tuple((row, f"object {row}", each) for row, each in enumerate(times))
    return Impact(150, 30, 0.5, 20, "nudge it", 2, unstable, ((size, 2),), find_law(law).unit)


def audit(*results, notes=()):
    data = DataSummary("points", 150, 1, 150) if any(each.scope == "data" for each in results) else None
    return Audit(SPEC, "points", 3, 0, data, results, notes, arguments=("-k", "3"))


def told(*results, form="table", gate=(), named=(), details=False, notes=()):
    return render(
        form, Report((Gated(audit(*results, notes=notes), Gate(gate)),), named=named), details=details
    )


def flowing(text):
    return " ".join(text.split())


def headings(text):
    return [line[2:].partition(", ")[0] for line in text.splitlines() if line.startswith(("✗ ", "! "))]


ALL_BROKEN = [broken(law.name) for law in LAWS]
ALL_BROKEN += [broken(law.name, "data", impact=impact()) for law in LAWS]


@pytest.mark.parametrize("notes", range(6))
@pytest.mark.parametrize("most_hold", [False, True])
def test_the_default_report_has_at_most_60_lines_and_names_every_law_and_note(notes, most_hold):
    results = [
        held(each.law, each.scope) if most_hold and each.law != "consistency" else each for each in ALL_BROKEN
    ]
    notes = [f"Note {place}. {'word ' * 20}" for place in range(notes * (2 if most_hold else 1))]
    report = told(*results, notes=notes)
    assert len(report.splitlines()) <= 60
    assert max(map(len, report.splitlines())) <= 80
    assert headings(report)
    assert all(law.name in report for law in LAWS)
    assert all(note[:8] in report for note in notes)


@pytest.mark.parametrize(("many", "words"), [(12, 20), (40, 3), (100, 20), (1, 2000)])
def test_notes_that_do_not_fit_are_counted(many, words):
    notes = [f"Note {place}. {'word ' * words}".strip() for place in range(many)]
    results = [*ALL_BROKEN, held("agreement-of-mine", excused={Excuse.CRASH: 2})]
    report = told(*results, notes=notes)
    assert len(report.splitlines()) <= 60
    assert headings(report)
    assert "Trials set aside: 2 for a crash" in report
    hidden = many - report.count("- Note ")
    assert re.search(rf"Not shown: {hidden} notes?\. See --details\.", report)
    for whole in ({"details": True}, {"form": "markdown"}):
        assert told(*results, notes=notes, **whole).count("Note ") == many


def test_excuses_that_do_not_fit_are_counted_as_such():
    reasons = {law.name: f"excuse {law.name} {'word ' * 30}" for law in LAWS}
    report = told(*(Result(law, "general", Verdict.INCONCLUSIVE, reason=why) for law, why in reasons.items()))
    assert len(report.splitlines()) <= 60
    hidden = len(reasons) - flowing(report).count("; excuse ")
    assert f"Not shown: {hidden} notes, {hidden} of them on verdicts" in report


def test_a_finding_that_cannot_fit_leaves_its_room_to_the_notes():
    report = told(broken("consistency", change="word " * 2000), notes=["Mind this."])
    assert len(report.splitlines()) <= 60
    assert all(words in report for words in ("✗ 5-point counterexample", "Mind this.", "--details tells"))


def test_the_axioms_are_not_called_open_where_only_other_laws_were_named():
    assert "clustering function" not in told(held("hierarchy"), held("inner-consistency"))
    assert "is open" in told(held("hierarchy"), held("consistency"))
    assert "Not a clustering function" in told(broken("inner-consistency"))


def test_a_page_keeps_every_row_that_the_terminal_folds():
    notes = ["word " * 20] * 5
    assert "Properties that it lacks: " in told(*ALL_BROKEN, notes=notes)
    assert "| hierarchy | ✗" in told(*ALL_BROKEN, notes=notes, form="markdown")


def test_a_random_subject_also_fits_60_lines():
    unsure = {"reason": "its own randomness hides the answer", "limits": Limits(min_objects=8)}
    unsure["excused"] = dict.fromkeys(Excuse, 40)
    results = [Result(each.law, each.scope, Verdict.INCONCLUSIVE, **unsure) for each in ALL_BROKEN]
    results = [broken(each.law, each.scope) if each.law == "determinism" else each for each in results]
    report = told(*results, notes=["word " * 20] * 6)
    assert len(report.splitlines()) <= 60
    assert headings(report)[0] == "determinism"


def test_faults_come_before_axioms_and_a_property_is_only_a_fact():
    results = (
        broken("consistency"),
        broken("hierarchy"),
        broken("cluster-count"),
        crashed("no-crash", Verdict.VIOLATED),
    )
    assert headings(told(*results)) == ["no-crash", "cluster-count", "consistency"]
    assert "a fact about it" in flowing(told(*results))
    page = told(*results, form="html")
    assert page.index("✗ no-crash, in") < page.index("✗ cluster-count, in") < page.index("✗ consistency, in")
    assert page.count('class="open"') == 3


@pytest.mark.parametrize("how", [{"details": True}, {"named": ("hierarchy",)}, {"gate": ("hierarchy",)}])
def test_a_law_that_was_asked_for_is_told_in_full(how):
    assert "hierarchy" not in headings(told(*ALL_BROKEN))
    report = told(*ALL_BROKEN, **how)
    assert headings(report).count("hierarchy") == 2
    assert "The worst trial: Try hierarchy" in report


def test_one_story_is_told_once():
    twins = [broken(law, change="bring b closer") for law in ("consistency", "inner-consistency")]
    crashes = crashed("no-crash", Verdict.VIOLATED), crashed("hierarchy", Verdict.ERROR)
    report = told(*twins, *crashes, details=True)
    assert "consistency and inner-consistency" in headings(report)
    assert (report.count("Bring b closer"), report.count("boom")) == (1, 1)


@pytest.mark.parametrize("form", ["table", "markdown", "html", "json", "junit"])
def test_a_partition_not_reached_is_never_called_broken(form):
    report = told(held("scale-invariance"), unreached(), held("consistency"), form=form)
    assert "did not reach" in flowing(report)
    assert not any(word in report for word in ("breaks", "Not a clustering function", "✗"))


@pytest.mark.parametrize(
    "more",
    [
        crashed("no-crash", Verdict.VIOLATED),
        crashed("no-crash", Verdict.ERROR),
        held("hierarchy", excused={Excuse.CRASH: 1}),
    ],
)
def test_a_crash_leaves_the_conclusion_open(more):
    assert phrases.conclusion(audit(*map(held, AXIOMS))).startswith("A clustering function")
    assert " is open: " in phrases.conclusion(audit(*map(held, AXIOMS), more))


def test_limits_stand_in_the_cell_the_conclusion_and_the_last_line():
    results = [held(law, limits=Limits(min_objects=10)) for law in AXIOMS]
    report = told(*results, gate=("consistency",))
    assert "✓ held in 100, limited (at least 10 objects)" in report
    assert "at least 10 objects" in phrases.conclusion(audit(*results))
    assert flowing(report).endswith("as required, but only inputs with at least 10 objects were tried.")
    batch = render("table", Report((Gated(audit(*results), Gate(("consistency",)), "one"),), batch=True))
    assert "within the limits" in batch.splitlines()[-1]


@pytest.mark.parametrize(
    ("cause", "times", "shown"),
    [("crash", 1, True), ("noise", 1, True), ("tie", 3, False), ("tie", 30, True), ("refusal", 30, True)],
)
@pytest.mark.parametrize("form", ["table", "markdown", "junit"])
def test_trials_set_aside_are_shown_where_they_could_matter(cause, times, shown, form):
    assert ("set aside" in told(held("consistency", excused={Excuse(cause): times}), form=form)) == shown


def test_earlier_calls_are_told():
    result = broken("determinism")
    result = replace(result, witness=replace(result.witness, earlier=((X.take(np.arange(4)), 2),)))
    assert "First call it on 1 other input, of 4 objects at k = 2." in told(result)


@pytest.mark.parametrize(
    ("times", "named"),
    [
        ((20,) * 10, 0),
        ((5, 4, 4, 4, 3, 3, 3, 3, 3, 3), 0),
        ((1,), 0),
        ((19, 19, 3, 2, 2, 2, 2, 2, 2, 2), 2),
        ((9,), 1),
    ],
)
def test_objects_are_named_only_where_they_stand_out(times, named):
    assert len(story.unstable(impact(times=times))) == named


@pytest.mark.parametrize(("shift", "extreme"), [(1, False), (6e6, True)])
def test_the_mildest_change_leads_and_says_whether_real_data_meets_it(shift, extreme):
    law = "translation-invariance"
    report = flowing(told(broken(law, "data", impact=impact(law, shift))))
    assert report.index("Mildest change") < report.index("20 of 40 trials")
    assert ("6e5 times the data's width" in report, "only if extreme" in report) == (extreme, extreme)
    assert "up to 30 of 150 moved (in 40 trials)" in report


@pytest.mark.parametrize("verdict", Verdict)
def test_only_a_replay_that_passes_reads_as_one(verdict):
    saved = broken("consistency").witness
    report = render(
        "table", Replays((("w.json", saved, Result("consistency", "general", verdict, reason="so")),))
    )
    if verdict in (Verdict.VIOLATED, Verdict.NOT_REACHED, Verdict.ERROR, Verdict.INCONCLUSIVE):
        assert "no longer" not in report
    elif verdict == Verdict.HELD:
        assert "no longer violates consistency" in report


def test_every_command_writes_every_format_that_it_offers():
    result = broken("consistency")
    founds = {
        "check": Report((Gated(audit(result)),)),
        "batch": Report((Gated(audit(result), name="one"),), batch=True),
        "replay": Replays((("w.json", result.witness, result),)),
        "explain": Explained(find_law("consistency")),
        "list": Catalogue(),
    }
    for command, found in founds.items():
        assert set(formats_of(command)) <= set(FORMATS)
        for form in formats_of(command):
            assert "consistency" in render(form, found), (command, form)

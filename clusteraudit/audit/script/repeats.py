"""Faults that may take many calls or another process to show: crashes, and second answers to one input."""

from clusteraudit.audit.script.runs import Runs
from clusteraudit.audit.script.source import Code, indented
from clusteraudit.engine.survey import cost_of
from clusteraudit.engine.tuning import BUDGETS
from clusteraudit.runtime.processes import ONE_THREAD
from clusteraudit.subjects.subject import SubjectFailure

_STEADY = 12
"""So many failures in a row, and one call is enough to show a crash."""
_PROCESSES = 12
_LOADING = 15
"""Seconds for a new process to import the subject."""


def _function(heading: str, body: list[str]) -> list[str]:
    return ["", "", f"def {heading}:", *indented(body)]


def _main(body: list[str]) -> list[str]:
    return ["", "", 'if __name__ == "__main__":', *indented(body)]


def _repeats(runs: Runs) -> int:
    """As many as a replay makes."""
    x = runs.trial.before
    return BUDGETS[cost_of(runs.subject, x, runs.trial.k, [])].repeats_on(x)


def disagreement(runs: Runs) -> list[str]:
    x, k, condition = runs.trial.before, runs.trial.k, runs.witness.change
    lines = runs.inputs(second=False) + _function("answer()", runs.partition("return", "x.copy()", x, k))
    same = 'assert first == again, f"{first}, and then {again}"'
    if runs.witness.earlier:
        lines += _function("after_other_calls()", [*runs.earlier(), "return answer()"])
        new = runs.source.helper("in_new_process")
        return lines + _main([f"first, again = {new}(answer), {new}(after_other_calls)", same])
    if "new process" in condition:
        new = runs.source.helper("in_new_process")
        again = [f"again = {new}(answer, PYTHONHASHSEED=str(seed))", same]
        first = f'first = {new}(answer, PYTHONHASHSEED="1")'
        return lines + _main([first, f"for seed in range(1, {_PROCESSES}):", *indented(again)])
    if "threads" in condition:
        one = runs.source.call(runs.source.helper("in_new_process"), Code("answer"), **ONE_THREAD)
        many = [f"answers = [answer() for _ in range({min(100, _repeats(runs))})]"]
        return lines + _main([*many, f"first = {one}", "for again in answers:", *indented([same])])
    repeated = [f"for _ in range({_repeats(runs)}):", *indented(["again = answer()", same])]
    return [*lines, "", "", "first = answer()", *repeated]


def _fails_now_and_then(runs: Runs, tries: int) -> bool:
    for _ in range(tries):
        try:
            runs.subject.call(runs.trial.before, runs.trial.k)
        except SubjectFailure:
            continue
        return True
    return False


def crash(runs: Runs, stands: bool) -> list[str]:
    """Unless it `stands`, nothing tells how often it showed."""
    x, k, cause, source = runs.trial.before, runs.trial.k, runs.witness.change, runs.source
    hangs = cause.startswith("it gave no answer in")
    dies = cause.startswith(("it exited", "it was ended"))
    if x.clustering:
        lines, score = runs.answer("x", x, k)
        call = [*lines, f"assert not {source.module('math')}.isnan({score})"]
    else:
        lines, labels = runs.labels("x", x, k)
        call = [
            *lines,
            f"labels = {labels}",
            f'assert len(labels) == {x.n}, "an object has no label, or two"',
        ]
        if cause.startswith("it returned") and runs.calls.calling.shape in ("integers", "labels", None):
            call.append(
                "assert all(isinstance(label, str | bytes) or label == int(label) for label in labels)"
            )
        if cause.startswith("it returned") and runs.calls.calling.shape == "tree":
            call.append(f"assert len(set(labels)) == {k}")
    runs.subject.restart()
    is_rare = not (hangs or runs.witness.earlier) and (
        not stands or _fails_now_and_then(runs, 3 if dies else _STEADY)
    )
    inputs = runs.inputs()
    if is_rare:  # each call gets an input of its own
        inputs, call = [], [f"for _ in range({_repeats(runs)}):", *indented(inputs + call)]
    start = [*runs.earlier(), *inputs]
    if runs.calls.is_apart or not (hangs or dies):
        failed = [
            "except BaseException as error:",
            '    raise AssertionError(f"it failed: {error!r}") from error',
        ]
        return [*start, "", "try:", *indented(call), *failed]
    multiprocessing = source.module("multiprocessing")
    limit = f"{runs.witness.subject.timeout + _LOADING:g}" if hangs else ""
    return _function("attempt(answered)", [*start, *call, "answered.set()"]) + _main(
        [
            f"answered = {multiprocessing}.Event()",
            f"process = {multiprocessing}.Process(target=attempt, args=(answered,))",
            "process.start()",
            f"process.join({limit})",
            "process.kill()",
            'assert answered.is_set(), "it gave no answer"',
        ]
    )

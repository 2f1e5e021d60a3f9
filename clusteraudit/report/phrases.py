"""The words for verdicts, which all reports share."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

from clusteraudit.core.kinds import input_class
from clusteraudit.core.wording import count, listed, sentence
from clusteraudit.laws import ALGORITHM_LAWS, MEASURE_LAWS
from clusteraudit.laws.law import Law
from clusteraudit.laws.measures import AXIOMS
from clusteraudit.results.result import Audit, Result
from clusteraudit.results.verdict import Excuse, Scope, Verdict

MARKS = {
    Verdict.HELD: "✓",
    Verdict.VIOLATED: "✗",
    Verdict.NOT_REACHED: "∅",
    Verdict.TIE_DEPENDENT: "≈",
    Verdict.INCONCLUSIVE: "?",
    Verdict.NOT_APPLICABLE: "–",
    Verdict.ERROR: "!",
}
SCOPE_TITLES: dict[Scope, str] = {"data": "On this data", "general": "In general"}
GROUP_TITLES = {"axiom": "Axioms", "property": "Properties", "implementation": "Implementation"}
HALVES_OF_CONSISTENCY = {"inner-consistency", "outer-consistency"}

_EXCUSES = {
    Excuse.CRASH: "a crash",
    Excuse.NOISE: "run-to-run noise",
    Excuse.REFUSAL: "a refused input",
    Excuse.TIE: "a tie",
    Excuse.ROUNDING: "rounding",
    Excuse.ROOM: "want of room for the change",
}
_NOTABLE_SHARE = 0.1


def law_of(audit: Audit, name: str) -> Law | None:
    """None for a law of the user's own."""
    laws = MEASURE_LAWS if audit.subject.is_measure else ALGORITHM_LAWS
    return next((law for law in laws if law.name == name), None)


def group_of(audit: Audit, name: str) -> str:
    law = law_of(audit, name)
    return "axiom" if law in AXIOMS else law.group if law else "property"


def title(audit: Audit, name: str = "") -> str:
    parts = [(name or audit.subject.title) + (f", k = {audit.k}" if audit.k else "")]
    if data := audit.data:
        size = f"{count(data.n, 'point')}, {count(data.features, 'feature')}" if data.features else None
        if data.kind == "similarity" and audit.takes and input_class(audit.takes).sparse:
            size = f"graph of {data.n:,} nodes"
        source = PureWindowsPath(data.source or "data").name  # it takes both sorts of slash
        parts.append(f"{source}: {size or f'{data.kind} matrix of {data.n:,} objects'}")
    return " · ".join([*parts, f"seed {audit.seed}"])


def is_limited(result: Result) -> bool:
    """Whether inputs beyond the subject's limits might have given another verdict."""
    settled = (Verdict.VIOLATED, Verdict.ERROR, Verdict.NOT_APPLICABLE)
    return bool(result.limits) and result.verdict not in settled


def limits(results: Sequence[Result]) -> str:
    """Empty if no verdict was reached under any."""
    spans = dict.fromkeys(str(each.limits) for each in results if is_limited(each))
    return f"only inputs with {' or '.join(spans)} were tried" if spans else ""


def summary(result: Result) -> str:
    """A few words for a cell of the table, after the verdict's mark."""
    if result.verdict == Verdict.HELD:
        trials = (
            f"{result.trials:,}" if is_limited(result) else count(result.trials, "trial")
        )  # to fit a line
        words = result.reason or f"held in {trials}"
    elif result.verdict == Verdict.NOT_REACHED:
        words = "a partition not reached"
    elif result.impact:
        words = f"up to {result.impact.moved:,} of {result.impact.objects:,} moved"
    elif result.verdict == Verdict.VIOLATED and result.witness and result.scope == "general":
        trial = result.witness.trial
        words = f"{trial.objects}-{'node' if trial.before.sparse else 'point'} counterexample"
    else:
        words = result.verdict.replace("not-", "not ")
    return f"{words}, limited" if is_limited(result) else words


def excused(result: Result) -> Counter[Excuse]:
    """The trials set aside that could change a reader's mind: any crash or noise, and many of the rest."""
    is_open = result.verdict not in (Verdict.VIOLATED, Verdict.TIE_DEPENDENT)
    are_many = sum(result.excused.values()) >= _NOTABLE_SHARE * result.trials
    causes = Excuse if is_open and are_many else (Excuse.CRASH, Excuse.NOISE)
    return +Counter({cause: result.excused.get(cause, 0) for cause in causes})


def caveats(audit: Audit, results: Sequence[Result], most: int = 30) -> Iterator[str]:
    """Why laws got verdicts that no witness explains, and what was set aside. Each names `most` laws."""
    laws: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for result in results:
        is_told = result.verdict in (Verdict.HELD, Verdict.VIOLATED, Verdict.NOT_REACHED) or result.blank
        if result.reason and not is_told:
            everywhere = all(each.reason == result.reason for each in audit.results if each.law == result.law)
            where = "" if everywhere else f" {SCOPE_TITLES[result.scope].lower()}"
            laws[result.verdict.replace("not-", "not ") + where, result.reason][result.law] = None
    for (verdict, reason), names in laws.items():
        yield f"{listed(list(names), most)}: {verdict}; {reason.rstrip('.')}."
    causes, trials = Counter[Excuse](), Counter[str]()
    for result in results:
        causes += excused(result)
        trials += Counter({result.law: excused(result).total()})
    if causes:
        why = listed([f"{causes[cause]:,} for {words}" for cause, words in _EXCUSES.items() if causes[cause]])
        where = listed([f"{law} ({times:,})" for law, times in trials.most_common()], most)
        yield f"Trials set aside: {why}; under {where}."


def conclusion(audit: Audit) -> str:
    """One sentence on whether it has all the axioms."""
    noun, axioms = "clustering function", ["scale-invariance", "k-richness" if audit.k else "richness"]
    axioms.append("consistency")
    if audit.subject.is_measure:
        noun, axioms = "clustering-quality measure", [law.name for law in AXIOMS]
    if audit.failure:
        whose = "measure" if audit.subject.is_measure else "subject"
        return sentence(f"The {whose} could not be audited. {audit.failure}")
    violated = {each.law for each in audit.results if each.verdict == Verdict.VIOLATED}
    if violated & HALVES_OF_CONSISTENCY:
        violated.add("consistency")
    if broken := [law for law in axioms if law in violated]:
        return f"Not a {noun}: it breaks {listed(broken)}."
    if missed := [law for law in axioms if audit.verdict(law) == Verdict.NOT_REACHED]:
        return f"It may be no {noun}: the search did not reach a partition that {listed(missed)} asks for."
    general = [result for law in axioms if (result := audit.result(law))]
    held = [each.law for each in general if each.verdict == Verdict.HELD]
    if unsettled := [law for law in axioms if law not in held]:
        return f"Whether it is a {noun} is open: this audit did not settle {listed(unsettled)} in general."
    if "no-crash" in violated or any(
        each.verdict == Verdict.ERROR or Excuse.CRASH in each.excused for each in audit.results
    ):
        return (
            f"Whether it is a {noun} is open: the axioms held where it answered, but it fails on some inputs."
        )
    limited = f", but {within}" if (within := limits(general)) else ""
    if not audit.k and not audit.subject.is_measure:
        return f"All three of Kleinberg's axioms held here{limited}. By his theorem one of them must fail."
    return f"A {noun}, as far as this search can tell: {listed(axioms)} held{limited}."


def check_command(audit: Audit, *more: str) -> str | None:
    """None if the subject, the data or a law is a Python object."""
    return shlex.join(["clusteraudit", audit.verb, *audit.arguments, *more]) if audit.arguments else None


def command(audit: Audit, result: Result) -> str | None:
    """The one that finds this result again."""
    laws, scope = (result.via.laws, result.via.scope) if result.via else ((), result.scope)
    words = [word for name in dict.fromkeys((result.law, *laws)) for word in ("--law", name)]
    words += ["--scope", scope] if audit.data and scope == result.scope else []
    return check_command(audit, *words)

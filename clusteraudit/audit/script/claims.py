"""What each law demands of a witness, as statements that end in an assertion."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clusteraudit.audit.script.external import ProgramCalls, RCalls
from clusteraudit.audit.script.runs import Runs
from clusteraudit.audit.script.source import indented
from clusteraudit.core.answers import ROUNDING
from clusteraudit.core.errors import UsageError
from clusteraudit.core.partition import Partition
from clusteraudit.laws.law import TrialLaw, same_partition
from clusteraudit.laws.separation import separated
from clusteraudit.results.witness import TwoTrees

_BECAME = 'f"{before} became {after}"'
_ONLY_THEN = "# The law speaks of this change only if that is the first answer."


def _clusters(runs: Runs, partition: Partition | None) -> str:
    assert partition
    return runs.source.value(sorted(cluster.tolist() for cluster in partition.clusters()))


def _both(runs: Runs, rows: str | None = None) -> list[str]:
    trial = runs.trial
    assert trial.after
    first = runs.partition("before =", "x", trial.before, trial.k)
    return first + runs.partition(
        "after =", "y", trial.after, trial.k_after, runs.rows if rows is None else rows
    )


def _one(runs: Runs) -> list[str]:
    return runs.partition("found =", "x.copy()", runs.trial.before, runs.trial.k)


def _stays(runs: Runs, law: TrialLaw) -> list[str]:
    trial = runs.trial
    if runs.has_built_in_reference:
        expected = f"expected = {_clusters(runs, runs.witness.second)}"
        return [
            *_one(runs),
            expected,
            'assert found == expected, f"{found}, and the reference gives {expected}"',
        ]
    claim = [f"assert before == after, {_BECAME}"]
    if trial.after and trial.after.n < trial.before.n:
        claim.insert(0, "before = [cluster for cluster in before if cluster[0] in rows]")
    # A mended subject may give another first answer, of which the premise is false.
    extremes = Partition(np.zeros(trial.before.n)), Partition(np.arange(trial.before.n))
    if not all(law.premise(trial, each) for each in extremes):
        claim = [_ONLY_THEN, f"if before == {_clusters(runs, runs.witness.first)}:", *indented(claim)]
    return [*_both(runs), *claim]


def _nested(runs: Runs) -> list[str]:
    fine, coarse = (
        ("after", "before") if (runs.trial.k_after or 0) > (runs.trial.k or 0) else ("before", "after")
    )
    inside = f"any(set(part) <= set(whole) for whole in {coarse})"
    return [
        *_both(runs),
        f"for part in {fine}:",
        f'    assert {inside}, f"{{part}} is split in {{{coarse}}}"',
    ]


def _originals_stay(runs: Runs) -> list[str]:
    n = runs.trial.before.n
    originals = f"after = [[row for row in cluster if row < {n}] for cluster in after if cluster[0] < {n}]"
    return [*_both(runs, ""), originals, f"assert before == after, {_BECAME}"]


def _count(runs: Runs) -> list[str]:
    return [*_one(runs), f'assert len(found) == {runs.trial.k}, f"it gave {{found}}"']


def _twins(runs: Runs) -> list[str]:
    x, first = runs.trial.before, runs.witness.first
    assert first
    twin = int(np.flatnonzero(first.labels != first.labels[x.twins])[0])
    lines, labels = runs.labels("x", x, runs.trial.k)
    claim = f'assert labels[{x.twins[twin]}] == labels[{twin}], f"its labels are {{labels}}"'
    return [*lines, f"labels = {labels}", claim]


def _separated(runs: Runs) -> list[str]:
    expected = _clusters(runs, separated(runs.trial.before, runs.trial.k))
    return [*_one(runs), f"expected = {expected}", 'assert found == expected, f"it gave {found}"']


def _connected(runs: Runs) -> list[str]:
    test = {"networkx": "nx.is_connected(x.subgraph(part))", "igraph": "x.subgraph(part).is_connected()"}.get(
        runs.trial.before.kind
    )
    if test is None:
        components = runs.source.imported("scipy.sparse.csgraph", "connected_components")
        test = f"{components}(x[part][:, part] != 0, directed=False)[0] == 1"
    return [*_one(runs), "for part in found:", f'    assert {test}, f"{{part}} is not connected"']


_UNCHANGED = {
    "frame": "x.equals(y)",
    **dict.fromkeys(("graph", "csr-matrix"), "x.nnz == y.nnz and (x != y).nnz == 0"),
    "networkx": "nx.utils.graphs_equal(x, y)",
    "igraph": "x.to_dict_list() == y.to_dict_list() and x.attributes() == y.attributes()",
}


def _untouched(runs: Runs) -> list[str]:
    x = runs.trial.before
    if isinstance(runs.calls, ProgramCalls | RCalls):
        runs.calls.watch = True
        return [runs.answer("x", x, runs.trial.k)[1]]
    lines, answer = runs.answer("x", x, runs.trial.k)
    call = f"list({answer})" if runs.calls.calling.is_lazy else answer
    test = _UNCHANGED.get(x.kind, "np.array_equal(x, y)")
    return ["y = x.copy()", *lines, call, f'assert {test}, "it changed its input"']


def _answers(runs: Runs) -> list[str]:
    """Trees or scores."""
    trial = runs.trial
    assert trial.after
    lines, first = runs.answer("x", trial.before, trial.k)
    more, second = runs.answer("y", trial.after, trial.k_after)
    return [*lines, f"before = {first}", *more, f"after = {second}"]


def _trees(runs: Runs, witness: TwoTrees) -> list[str]:
    source, trial, lines = runs.source, runs.trial, _answers(runs)
    if witness.law.startswith("height-"):
        source.helper("nodes")
        one, other = witness.loss[0]
        heights = ", ".join(
            f"{source.helper('height')}({tree}, {one}, {other})" for tree in ("before", "after")
        )
        rounding = ROUNDING * max(float(np.abs(tree.merges[:, 2]).max()) for tree in witness.trees)
        claim = f"after - before <= {rounding:.2g}"
        if witness.law == "height-stability":
            old, new = trial.aligned
            claim = (
                f"abs(after - before) <= {source.value(np.abs(new.pairs - old.pairs).max())} + {rounding:.2g}"
            )
        return [*lines, f"before, after = {heights}", f"assert {claim}, {_BECAME}"]
    if witness.law == "tree-outer-consistency":
        parts = sorted(map(list, witness.loss))
        cuts = (
            f"{source.helper('partition')}({source.helper('cut')}({tree}, {len(parts)}))"
            for tree in ("before", "after")
        )
        condition, claim = f"before == {source.value(parts)}", f"before == after, {_BECAME}"
        lines.append(f"before, after = {', '.join(cuts)}")
    else:
        first = sorted(tuple(np.flatnonzero(node).tolist()) for node in witness.trees[0].nodes)
        condition = f"sorted({source.helper('nodes')}(before)) == {source.value(first)}"
        claim = f'{source.value(witness.loss[0])} in nodes(after{runs.rows}), "a node is lost"'
    return [*lines, _ONLY_THEN, f"if {condition}:", f"    assert {claim}"]


def _scores(runs: Runs, law: TrialLaw) -> list[str]:
    trial, source = runs.trial, runs.source
    close = f"{source.module('math')}.isclose({{}}, rel_tol={ROUNDING})".format
    if trial.before.rival is None:
        improves = f"after {'>' if runs.witness.subject.better == 'higher' else '<'} before or "
        claim = f"{improves if law.name == 'consistency' else ''}{close('before, after')}"
        return [*_answers(runs), f"assert {claim}, {_BECAME}"]
    lines = []
    for result, name, x in (("before", "x", trial.before), ("after", "y", trial.after)):
        assert x
        scores = [
            runs.answer(f"{name}.copy()", replace(x, clustering=each), None)[1]
            for each in (x.clustering, x.rival)
        ]
        lines.append(f"{result} = {source.value(scores)}")
    same = "(before[0] > before[1]) == (after[0] > after[1])"
    return [
        *lines,
        f"is_tie = {close('*before')} or {close('*after')}",
        f"assert is_tie or {same}, {_BECAME}",
    ]


_BY_LAW: dict[str, Callable[[Runs], list[str]]] = {
    "hierarchy": _nested,
    "weight-robustness": _originals_stay,
    "cluster-count": _count,
    "duplicates-together": _twins,
    "separation-detection": _separated,
    "connected-clusters": _connected,
    "input-unchanged": _untouched,
}


def claim(runs: Runs, law: TrialLaw) -> list[str]:
    witness = runs.witness
    inputs = [*runs.earlier(), *runs.inputs(), ""]
    if witness.subject.is_measure:
        return inputs + _scores(runs, law)
    if isinstance(witness, TwoTrees):
        return inputs + _trees(runs, witness)
    if law.name in _BY_LAW:
        return inputs + _BY_LAW[law.name](runs)
    if law.conclusion is not same_partition:
        raise UsageError(f"only clusteraudit can judge {law.name}")
    return inputs + _stays(runs, law)

"""Witnesses as JSON, and back. What any release wrote, every later one reads."""

import hashlib
import io
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from clusteraudit.core.answers import Answer, Ranking, Score, Tree
from clusteraudit.core.errors import UsageError
from clusteraudit.core.inputs import Graph, Input, Points
from clusteraudit.core.inputs.base import fitted_before, geometry
from clusteraudit.core.inputs.frame import Frame
from clusteraudit.core.inputs.metrics import BY_METRIC, OtherMetric
from clusteraudit.core.kinds import DIRECTIONS, INPUTS, Direction, input_class
from clusteraudit.core.manners import REFITS, REPEATED, WEIGHTED
from clusteraudit.core.partition import Partition
from clusteraudit.laws.threshold_richness import bounds
from clusteraudit.laws.trial import Recorded, Same, Trial
from clusteraudit.results.frame_record import frame_from, frame_json
from clusteraudit.results.graph_record import edges_json, graph_from
from clusteraudit.results.subject_record import subject_from, subject_json
from clusteraudit.results.witness import Counterexample, Crash, TwoTrees, Unreached, Witness, object_names
from clusteraudit.runtime.files import spare, write_whole
from clusteraudit.subjects.labels import Nonsense, as_merges

FORMAT = 1
DAMAGED = (
    ValueError,
    TypeError,
    KeyError,
    AttributeError,
    EOFError,
    Nonsense,
    RecursionError,
    OverflowError,
    msgspec.MsgspecError,
)
"""What reading a damaged record raises."""
_INLINE_OBJECTS, _INLINE_VALUES = 200, 100_000
_MOST_WEIGHT = 10_000


@dataclass(frozen=True)
class Place:
    """Where the JSON is going, which decides how it names other files."""

    arrays: Path = Path("clusteraudit-witnesses")
    """The folder for inputs that are too large to write out."""
    home: Path | None = None
    """The folder of the JSON file, if paths are to be relative to it."""
    inline: Callable[[NDArray[Any]], object] = methodcaller("tolist")
    """What stands in a record for an input that is written out."""

    def name(self, path: Path) -> str:
        return Path(
            os.path.relpath(path.resolve(), self.home.resolve()) if self.home else path.resolve()
        ).as_posix()


def strict(value: Any) -> Any:
    """A parameter's value in strict JSON, which has no infinity."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [strict(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    return value if isinstance(value, str | int | float | None) else repr(value)


def loose(value: Any) -> Any:
    if isinstance(value, dict):
        return (
            float(value["float"]) if list(value) == ["float"] else {key: loose(value[key]) for key in value}
        )
    return [*map(loose, value)] if isinstance(value, list) else value


def _run_json(x: Input, k: int | None, answer: Answer | None, place: Place) -> dict[str, Any]:
    array, record = x.array(), dict[str, Any]()
    if x.sparse:
        record["nodes"] = x.n
    if x.sparse and array.size <= _INLINE_VALUES:
        record["edges"] = edges_json(x)
    elif x.n <= _INLINE_OBJECTS or array.size <= _INLINE_VALUES:
        whole = np.abs(array).max() < 2**53 and (array == array.round()).all()
        record["input"] = place.inline(array.astype(np.int64) if whole else array)
    else:
        np.save(content := io.BytesIO(), array)
        path = place.arrays / f"{hashlib.sha256(content.getbuffer()).hexdigest()[:20]}.npy"
        write_whole(path, content.getvalue())
        record["input_file"] = place.name(path)
    if isinstance(x, Frame):
        record |= frame_json(x)
    if x.manner:
        record["manner"] = x.manner
    if x.manner in REFITS:
        record["fitted_before"] = _run_json(replace(fitted_before(x), manner=None), k, None, place).get(
            "input"
        )
    if x.weights is not None:
        record["weights"] = x.weights.tolist()
    if x.rival:
        score = strict(answer.rival.value) if isinstance(answer, Ranking) else None
        record["rival"] = {"labels": x.rival.index.tolist(), "score": score}
    if rated := x.clustering:
        score = strict(answer.value) if isinstance(answer, Score) else None
        return record | {"k": rated.count, "labels": rated.index.tolist(), "score": score}
    return record | {"k": k, "labels": answer and answer.labels.tolist()}


def _input_from(record: dict[str, Any], kind: type[Input], home: Path) -> Input:
    inline = record.get("input", record.get("edges"))
    spare([home / record["input_file"]] if inline is None else [])
    array = np.asarray(np.load(home / record["input_file"]) if inline is None else inline, float)
    if issubclass(kind, Graph):
        return graph_from(kind, record["nodes"], array, record.get("labels"))
    if array.ndim != 2 or len(array) < 2 or not array.size or not np.isfinite(array).all():
        raise ValueError("an input is not a table of finite numbers")
    if kind.holds != "points" and not np.array_equal(array, array.T):
        raise ValueError("an input is not a symmetric matrix")
    return frame_from(array, record) if issubclass(kind, Frame) else kind.of(array)


def _run_from(
    record: dict[str, Any], kind: type[Input], better: Direction | None, home: Path
) -> tuple[Input, int | None, Answer | None]:
    x, k, labels = _input_from(record, kind, home), record.get("k"), record.get("labels")
    if not (k is None or (isinstance(k, int) and 1 <= k <= x.n)):
        raise ValueError("k does not fit the input")
    x.manner = msgspec.convert(record.get("manner"), str | None)
    if x.manner in (WEIGHTED, REPEATED):
        x.weights = np.array(_labels(record["weights"], x.n))
        if not 1 <= x.weights.min() <= x.weights.max() <= _MOST_WEIGHT:
            raise ValueError(f"its weights are not from 1 to {_MOST_WEIGHT:,}")
    if "tree" in record:
        if (merges := as_merges(np.array(loose(record["tree"]), float), x.n)) is None or k is None:
            raise ValueError("its tree does not fit the input")
        return x, k, Tree(merges, k)
    if better is None:
        return x, k, Answer(_labels(labels, x.n)) if labels else None
    x.clustering, score = Partition(_labels(labels, x.n)), loose(record.get("score"))
    if "rival" in record:
        x.rival = Partition(_labels(record["rival"]["labels"], x.n))
        if score is not None:
            rival = Score(x.rival, float(loose(record["rival"]["score"])), better)
            return x, None, Ranking(x.clustering, float(score), better, rival)
    return x, None, None if score is None else Score(x.clustering, float(score), better)


def _labels(labels: object, n: int) -> list[int]:
    whole = msgspec.convert(labels, list[int])
    if len(whole) != n:
        raise ValueError("its labels do not fit the input")
    return whole


def _unreached_json(witness: Unreached, place: Place) -> dict[str, Any]:
    record: dict[str, Any] = {"target": witness.target.labels.tolist()}
    if witness.given:
        record["given"] = witness.given
    if witness.milder:
        record["failures"] = [
            _run_json(x, witness.trial.k, answer, place)
            | dict(zip("ab", bounds(x, witness.target), strict=True))
            for x, answer in witness.failures
        ]
    return record


def witness_json(witness: Witness, place: Place) -> dict[str, Any]:
    """This also writes the array files that the JSON names."""
    trial = witness.trial
    record: dict[str, Any] = {
        "format": FORMAT,
        "law": witness.law,
        "kind": trial.before.kind,
        "subject": subject_json(witness.subject, place.home)
        | {"params": strict(dict(witness.subject.params))},
        "change": witness.change,
        "names": witness.names,
        "before": _run_json(trial.before, trial.k, witness.first, place),
    }
    if trial.before.ids is not None:
        record["data_rows"] = trial.before.ids.tolist()
    if trial.after:
        rows = range(trial.after.n) if trial.rows is None else trial.rows.tolist()
        record["after"] = {**_run_json(trial.after, trial.k_after, witness.second, place), "rows": list(rows)}
        record["change_says_all"] = not trial.is_free
    if isinstance(trial.before, OtherMetric):
        record["measured_by"] = trial.before.metric
    if witness.earlier:
        record["earlier"] = [_run_json(x, k, None, place) for x, k in witness.earlier]
    if witness.subject.better:
        record["better"] = witness.subject.better
    if isinstance(witness, TwoTrees):
        record["lost"] = witness.loss
        for side, tree in zip(("before", "after"), witness.trees, strict=True):
            record[side]["tree"] = strict(tree.merges)
    if isinstance(witness, Unreached):
        record |= _unreached_json(witness, place)
    if trial.before.n <= _INLINE_OBJECTS or type(trial.before) is Points:
        shape = geometry(trial.before, trial.after)
        record |= {"metric": shape != "neither", "euclidean": shape == "euclidean"}
    return record


def _with_after(trial: Trial, after: Input, k: int | None, record: dict[str, Any]) -> Trial:
    before = trial.before
    rows = np.array(record["after"].get("rows", range(after.n)), dtype=np.intp)
    distinct = np.intersect1d(rows, np.arange(before.n))
    if (
        rows.shape != (after.n,)
        or len(distinct) != min(before.n, after.n)
        or not np.isin(rows, distinct).all()
    ):
        raise ValueError("its rows do not fit its inputs")
    if not np.array_equal(rows, np.arange(before.n)):
        return Trial(before, trial.k, after, k, rows, Same())
    if before.equals(after) and before.rival == after.rival:
        return Trial(before, trial.k, after, k, None, Same())
    return Trial(before, trial.k, after, k, None, Recorded(after) if record.get("change_says_all") else None)


def witness_from(record: dict[str, Any], home: Path) -> Witness:
    if record["format"] > FORMAT:
        raise UsageError(f"This witness has format {record['format']}. Upgrade clusteraudit to read it.")
    if record["kind"] not in INPUTS:
        raise ValueError(f"its kind is {record['kind']!r}")
    if (better := record.get("better")) not in (None, *DIRECTIONS):
        raise ValueError(f"it says that {better!r} is better")
    kind = BY_METRIC[record["measured_by"]] if "measured_by" in record else input_class(record["kind"])
    run_from = partial(_run_from, kind=kind, better=better, home=home)
    before, k, first = run_from(record["before"])
    before.ids = np.array(_labels(record["data_rows"], before.n)) if "data_rows" in record else None
    trial, second = Trial(before, k), None
    if record.get("after"):
        after, k_after, second = run_from(record["after"])
        trial = _with_after(trial, after, k_after, record)
    names = tuple(map(str, record.get("names") or ()))
    if len(names) != before.n:
        names = object_names(before.anonymous(), None)
    subject = subject_from(record["subject"], before.kind, home)
    params = {name: loose(value) for name, value in record["subject"].get("params", {}).items()}
    subject = replace(subject, params=params, is_measure=bool(better), better=better)
    answers, earlier = (
        tuple(filter(None, (first, second))),
        (run_from(each)[:2] for each in record.get("earlier", ())),
    )
    parts = str(record["law"]), subject, trial, answers, str(record.get("change", "")), names, tuple(earlier)
    if "target" in record:
        milder = [run_from(each) for each in record.get("failures", [])[:-1]]
        if any(x.n != before.n for x, *_ in milder):
            raise ValueError("its inputs differ in size")
        return Unreached(
            *parts,
            target=Partition(_labels(record["target"], before.n)),
            given=msgspec.convert(record.get("given"), Literal["inside", "between"] | None),
            milder=tuple((x, answer) for x, _, answer in milder if answer),
        )
    if "lost" in record and isinstance(first, Tree) and isinstance(second, Tree):
        return TwoTrees(*parts, loss=msgspec.convert(record["lost"], tuple[tuple[int, ...], ...]))
    return Counterexample(*parts) if answers else Crash(*parts)

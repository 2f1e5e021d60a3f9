"""The other ways to call an estimator: on distances, by `predict`, twice, or with weights."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from clusteraudit.core import manners
from clusteraudit.core.arrays import Floats
from clusteraudit.core.inputs import Input
from clusteraudit.core.inputs.base import fitted_before
from clusteraudit.core.pairwise import pdist, squareform
from clusteraudit.subjects.labels import as_labels

Make = Callable[[Mapping[str, Any]], Any]
"""A fresh estimator, with those parameters changed."""


def fitted_labels(estimator: Any, x: object, **more: object) -> object:
    if not more and (fit_predict := getattr(estimator, "fit_predict", None)):
        return fit_predict(x)
    estimator.fit(x, **more)
    labels = getattr(estimator, "labels_", None)
    return estimator.predict(x) if labels is None else labels


def _predicts_from_data(estimator: Any) -> bool:
    """Some have a `predict` that only hands back the fit's labels, and takes options or nothing."""
    if not hasattr(estimator, "predict"):
        return False
    try:
        every = inspect.signature(estimator.predict).parameters.values()
    except (ValueError, TypeError):  # compiled code may have no signature
        return True
    first = next((each for each in every if each.name != "self"), None)
    return first is not None and (first.default is first.empty or first.default is None)


def offered_manners(estimator: Any, settings: Mapping[str, Any], takes_points: bool) -> Iterator[str]:
    """By its declaration alone. The survey drops those that it then refuses."""
    yield from (manners.FORMS, manners.REFITS[0])
    if takes_points and (isinstance(metric := settings.get("metric"), str) or callable(metric)):
        yield manners.PRECOMPUTED
    if _predicts_from_data(estimator):
        yield manners.PREDICT
    with suppress(ValueError, TypeError, AttributeError):  # no signature, so no weights that we know of
        if takes_points and "sample_weight" in inspect.signature(estimator.fit).parameters:
            yield manners.WEIGHTED


def own_metric(estimator: Any) -> tuple[Any, dict[str, Any]]:
    """As SciPy takes it, with its parameters."""
    metric = estimator.metric
    more = dict(getattr(estimator, "metric_params", None) or {})
    if metric in ("minkowski", "p"):
        metric, more = "minkowski", {"p": getattr(estimator, "p", None) or 2, **more}
    names = {"l1": "cityblock", "manhattan": "cityblock", "l2": "euclidean", "infinity": "chebyshev"}
    return names.get(metric, metric), more


def _own_distances(estimator: Any, points: Floats) -> Floats:
    metric, more = own_metric(estimator)
    square: Floats = squareform(pdist(points, metric, **more))
    return square


def call_in_manner(make: Make, x: Input) -> object:
    estimator = make({})
    if x.manner == manners.PRECOMPUTED:
        cleared = {"metric_params": None} if getattr(estimator, "metric_params", None) else {}
        return fitted_labels(make({"metric": "precomputed", **cleared}), _own_distances(estimator, x.array()))
    if x.manner == manners.PREDICT:
        fitted_labels(estimator, x.argument())
        return estimator.predict(x.argument())
    if x.manner in manners.REFITS:
        with suppress(Exception):  # a first fit that failed must not spoil the second either
            fitted_labels(estimator, fitted_before(x).argument())
        return fitted_labels(estimator, x.argument())
    assert x.weights is not None
    if x.manner == manners.WEIGHTED:
        return fitted_labels(estimator, x.argument(), sample_weight=x.weights.astype(float))
    rows = np.repeat(np.arange(x.n), x.weights)
    labels = as_labels(fitted_labels(estimator, x.take(rows).argument()), len(rows))
    return labels[x.weights.cumsum() - x.weights]

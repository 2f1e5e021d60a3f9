"""How a subject is called and its answer read, for a program that is to do the same without clusteraudit."""

import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from clusteraudit.core.inputs import Input
from clusteraudit.subjects.estimator import EstimatorCall
from clusteraudit.subjects.estimator_manners import fitted_labels, own_metric
from clusteraudit.subjects.function import Call
from clusteraudit.subjects.labels import Shape, shape_of


@dataclass(frozen=True)
class Calling:
    shape: Shape | None = None
    """Of its answer, if it gave one."""
    holder: str = ""
    """What leads from its result to the part of that shape: source text, or in R the name of a field."""
    is_lazy: bool = False
    """Whether it answers with an iterator, and so may do its work only when that is read."""
    by_name: tuple[str, ...] = ()
    """The parameters of a function that can be given by name."""
    made: str = ""
    """How a fresh estimator comes about: `called`, `cloned` or `copied`."""
    unset: tuple[str, ...] = ()
    """An estimator's parameters that get None."""
    fit_predict: bool = False
    has_labels: bool = True
    """Whether a fit leaves `labels_`. If not, `predict` gives them."""
    metric: tuple[str | None, Mapping[str, Any]] = (None, {})
    """SciPy's name for an estimator's metric, or None for a function, and its parameters."""
    has_metric_params: bool = False
    zero_is_noise: bool = False
    """By the convention of R's packages."""
    source: str = ""
    """Of a function that belongs to clusteraudit, and so cannot be imported."""
    versions: tuple[str, ...] = ()


def _versions(found: Any) -> Iterator[str]:
    from importlib.metadata import packages_distributions, version

    own = (getattr(found, "__module__", None) or "").partition(".")[0]
    for name in dict.fromkeys(packages_distributions().get(own, ())):
        if name != "clusteraudit":
            yield f"{name} {version(name)}"


def _can_be_cloned(instance: Any) -> bool:
    if base := sys.modules.get("sklearn.base"):
        with suppress(RuntimeError, TypeError, AttributeError):
            return hasattr(base.clone(instance), "set_params")
    return False


def _of_estimator(found: Any, call: EstimatorCall, k: int | None) -> tuple[Calling, Any]:
    estimator = call.make({**call.fixed, call.k_param: k} if call.k_param else call.fixed)
    metric, more = own_metric(estimator) if hasattr(estimator, "metric") else (None, {})
    calling = Calling(
        made="called" if inspect.isclass(found) else "cloned" if _can_be_cloned(found) else "copied",
        unset=tuple(name for name, value in call.fixed.items() if value is None),
        fit_predict=bool(getattr(estimator, "fit_predict", None)),
        metric=(metric if isinstance(metric, str) else None, more),
        has_metric_params=bool(getattr(estimator, "metric_params", None)),
    )
    return calling, estimator


def calling_of(found: Any, call: Call, x: Input | None, k: int | None) -> Calling:
    """Of a Python subject, which is run on x if there is one."""
    if isinstance(call, EstimatorCall):
        calling, estimator = _of_estimator(found, call, k)
        returned = x and fitted_labels(estimator, x.argument())
        if x:
            calling = replace(calling, has_labels=getattr(estimator, "labels_", None) is not None)
    else:
        calling, returned = Calling(), x and call(x.argument(), k)
        with suppress(ValueError):  # some compiled functions have no signature
            every = inspect.signature(found).parameters.values()
            calling = Calling(by_name=tuple(each.name for each in every if each.kind != each.POSITIONAL_ONLY))
        if (getattr(found, "__module__", None) or "").startswith("clusteraudit."):
            calling = replace(calling, source=inspect.getsource(found).strip())
    holder, shape = shape_of(returned, x.n) if x else ("", None)
    is_lazy, versions = isinstance(returned, Iterator), tuple(_versions(found))
    return replace(calling, shape=shape, holder=holder, is_lazy=is_lazy, versions=versions)

"""Calls of a Python subject as source text."""

import os
import sys
from abc import ABC, abstractmethod
from itertools import takewhile
from pathlib import Path

from clusteraudit.audit.script.source import Code, Source, is_name
from clusteraudit.core import manners
from clusteraudit.core.inputs import Input
from clusteraudit.core.short_names import GRAPH_NAMES
from clusteraudit.subjects.calling import Calling
from clusteraudit.subjects.sources import Sources, file_of
from clusteraudit.subjects.spec import SubjectSpec
from clusteraudit.subjects.subject import Traits

Steps = tuple[list[str], Code]
"""Statements, and then the expression that gives the answer."""


class Calls(ABC):
    is_apart = False
    """Whether the subject runs in a process other than the program's."""

    def __init__(self, source: Source, spec: SubjectSpec, traits: Traits, calling: Calling) -> None:
        self.source, self.spec, self.traits, self.calling = source, spec, traits, calling

    @abstractmethod
    def steps(self, name: str, x: Input, k: int | None) -> Steps:
        """For the input that has that name."""

    def labels(self, answer: str, k: int | None) -> Code:
        shape, helper = self.calling.shape, self.source.helper
        answer += self.calling.holder
        if shape == "tree":
            return Code(f"{helper('cut')}({answer}, {k})")
        if shape in ("groups", "groups by label"):
            return Code(f"{helper('from_groups')}({answer}{'' if shape == 'groups' else '.values()'})")
        if shape == "labels by object":
            return Code(f"{helper('from_mapping')}({answer})")
        return Code(answer if shape == "integers" else f"{helper('flat')}({answer})")


def imported(source: Source, spec: SubjectSpec, calling: Calling, sources: Sources) -> Code:
    """The function, class or instance that the spec names."""
    place, _, name = (GRAPH_NAMES[spec.name][0] if spec.name in GRAPH_NAMES else spec.name).rpartition(":")
    if calling.source:
        source.imported("typing", "Any")
        source.module(GRAPH_NAMES[spec.name][2])
        source.define(calling.source)
        return Code(source.claim(name, (place, name)))
    if (file := file_of(spec)) is None and not sources.roots:
        return source.imported(place, name)
    modules = [each for each in sources.files if each.suffix == ".py"]
    is_alone = file is not None and len(modules) <= 1
    folders, module = [] if is_alone else list(sources.roots), place
    if file and place.endswith(".py"):
        file = file.resolve()
        packages = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), file.parents))
        module = ".".join([*(folder.name for folder in reversed(packages)), file.stem])
        folders += [file.parent, *(package.parent for package in packages[-1:])]
    elif is_alone:
        folders = [Path(spec.folder)]
    for folder in dict.fromkeys(each.resolve() for each in folders):
        source.import_from(folder)
    read = (each for each in sources.files if each.suffix != ".py")
    if any(each.is_relative_to(spec.folder) for each in read):  # it may name them by a relative path
        source.set_up(f"{source.module('os')}.chdir({source.path(spec.folder)})")
    is_free = source.claim(f"{module} module", (os.fspath(file or ""), "")) == f"{module} module"
    is_hidden = module in sys.stdlib_module_names or module == source.stem
    if file is None or (is_name(module) and "." not in Path(file).stem and is_free and not is_hidden):
        return source.imported(module, name, is_own=True)
    head, dot, rest = name.partition(".")
    alias = source.claim(head, (os.fspath(file), head))
    source.set_up(
        f"{alias} = {source.module('runpy')}.run_path(str({source.path(file)}))[{source.value(head)}]"
    )
    return Code(alias + dot + rest)


class FunctionCalls(Calls):
    target: Code

    def steps(self, name: str, x: Input, k: int | None) -> Steps:
        k_name = self.traits.k_param
        params = {key: value for key, value in self.spec.params.items() if key != k_name}
        arguments: list[object] = [Code(name)]
        if x.clustering:
            arguments.append(x.clustering.index)
        elif k is not None and k_name in self.calling.by_name:
            params = {str(k_name): k, **params}
        elif k is not None and self.traits.has_k is not False:
            arguments.append(k)
        return [], self.source.call(self.target, *arguments, **params)


class EstimatorCalls(Calls):
    target: Code

    def _made(self, k: int | None, **changes: object) -> str:
        source, made = self.source, self.calling.made
        params = {**self.spec.params, **dict.fromkeys(self.calling.unset), **changes}
        if k_name := self.traits.k_param:
            params = {k_name: k} | params | {k_name: k}
        if made == "called":
            return f"model = {source.call(self.target, **params)}"
        if made == "copied":
            return f"model = {source.call(source.helper('fresh'), self.target, **params)}"
        clone = source.call(source.imported("sklearn.base", "clone"), self.target)
        return f"model = {source.call(f'{clone}.set_params', **params) if params else clone}"

    def _fitted(self, name: str, more: str = "") -> Steps:
        if self.calling.fit_predict and not more:
            return [], Code(f"model.fit_predict({name})")
        labels = "model.labels_" if self.calling.has_labels else f"model.predict({name})"
        return [f"model.fit({name}{more})"], Code(labels)

    def _fit_alone(self, name: str) -> str:
        fit, answer = self._fitted(name)
        return fit[0] if fit else answer

    def steps(self, name: str, x: Input, k: int | None) -> Steps:
        source, lines, more = self.source, [self._made(k)], ""
        if x.manner == manners.PREDICT:
            return [*lines, self._fit_alone(f"{name}.copy()")], Code(f"model.predict({name})")
        if x.manner == manners.PRECOMPUTED:
            metric, settings = self.calling.metric
            pdist, squareform = (
                source.imported("scipy.spatial.distance", each) for each in ("pdist", "squareform")
            )
            pairs = source.call(pdist, Code(name), metric or Code("model.metric"), **settings)
            cleared = {"metric_params": None} if self.calling.has_metric_params else {}
            lines = [*([] if metric else lines), f"{name} = {squareform}({pairs})"]
            lines.append(self._made(k, metric="precomputed", **cleared))
        elif x.manner in manners.REFITS:
            lines += [f"with {source.imported('contextlib', 'suppress')}(Exception):"]
            # Copies that nothing else keeps, as in the audit: state may hang on an array's address.
            lines += [f"    {self._fit_alone('earlier.copy()')}"]
            name = f"{name}.copy()"
        elif x.manner == manners.WEIGHTED:
            more = ", sample_weight=weights.astype(float)"
        elif x.manner == manners.REPEATED:
            name = f"{name}.repeat(weights, axis=0)"
        fit, answer = self._fitted(name, more)
        if x.manner == manners.REPEATED:
            return [*lines, *fit], Code(f"np.take({answer}, weights.cumsum() - weights)")
        return [*lines, *fit], answer

"""Every setting, declared once. Options, YAML keys, Python keywords and printed commands all come from here.

Free of heavy imports, so that --help stays instant.
"""

# ruff: noqa: RUF009
import math
import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta
from msgspec import inspect as shapes

from clusteraudit.core.errors import UsageError, unknown
from clusteraudit.core.kinds import DIRECTIONS, INPUTS, KINDS, Direction, Kind
from clusteraudit.core.values import numbers_of_clusters, param_text, swept_values

PathLike = str | os.PathLike[str]
Text = Annotated[str, Meta(pattern=r"^(?=\s*\S)[^\0]*$")]
Count = Annotated[int, Meta(ge=1)]

TO_DISTANCE = ("inverse", "one-minus", "max-minus", "one-minus-abs", "chord", "shortest-path")
TO_SIMILARITY = ("inverse", "one-minus", "max-minus", "gaussian", "neighbours")
CONVERSIONS = tuple(dict.fromkeys(TO_DISTANCE + TO_SIMILARITY))

# The commands that share a setting.
_TABLES = ("taxonomy", "recommend")
_SEARCH = ("check", "measure", *_TABLES)
_READ = (*_SEARCH, "cluster", "overfit", "stability")
_SWEEP = ("stability", "recommend")
_CALL = (*_READ, "replay")


@dataclass(frozen=True)
class Setting:
    name: str
    """The keyword in Python. With - for _ it is the key in YAML and, unless `spelled`, the option."""
    type: Any
    default: Any = None
    commands: tuple[str, ...] = ()
    metavar: str = ""
    help: str = ""
    spelled: str = ""
    choices: Collection[str] = ()
    wanted: str = ""
    """What a value must be, in words, where its type does not say enough."""
    read: Callable[[Any], Any] | None = None
    """For a value with a syntax of its own. It raises ValueError or TypeError for a bad one."""

    @property
    def option(self) -> str:
        return self.spelled or f"--{self.name.replace('_', '-')}"

    @property
    def is_path(self) -> bool:
        return self.metavar in ("DATA", "FILE", "FOLDER", "PATH")

    @cached_property
    def shape(self) -> shapes.Type:
        """Its type, but for None."""
        whole = shapes.type_info(self.type)
        return whole.types[0] if isinstance(whole, shapes.UnionType) else whole

    @property
    def item(self) -> shapes.Type:
        """The type of each value, whether it takes one or several."""
        return self.shape.item_type if isinstance(self.shape, shapes.VarTupleType) else self.shape

    def _plain(self, value: Any) -> Any:
        """msgspec knows no paths, and none of NumPy's numbers."""
        if isinstance(self.item, shapes.AnyType) or isinstance(value, bool):
            return value
        if isinstance(value, Integral):
            return str(value) if self.metavar == "COLUMNS" else int(value)
        if isinstance(value, Real):
            return float(value)
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    def checked(self, value: Any, called: str) -> Any:
        """The value as it is used. `called` is the name by which the user knows the setting."""
        if self.choices:
            if str(value).casefold() not in self.choices:
                raise unknown(f"value of {called}", str(value), self.choices)
            return str(value).casefold()
        if self.read:
            try:
                return self.read(value)
            except (ValueError, TypeError):
                raise UsageError(f"{called} must be {self.wanted}, not {value!r:.60}.") from None
        if self.item is self.shape:
            plain = self._plain(value)
        else:
            several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
            plain = [self._plain(each) for each in (value if several else [value])]
        try:
            return msgspec.convert(plain, self.type)
        except (msgspec.ValidationError, UnicodeError):
            wanted = "true or false" if isinstance(self.item, shapes.BoolType) else "some text"
            if isinstance(self.item, shapes.IntType):
                wanted = f"a whole number, {self.item.ge} or more"
            if self.metavar == "NAME=VALUE":
                wanted = "names with values, as in {eps: 0.5}"
            raise UsageError(f"{called} must be {self.wanted or wanted}, not {value!r:.60}.") from None

    def words(self, value: Any) -> Iterator[str]:
        """As on the command line."""
        if isinstance(value, bool):
            yield self.option if value else f"--no-{self.option[2:]}"
            return
        if isinstance(value, Mapping):
            value = tuple(f"{name}={param_text(each)}" for name, each in value.items())
        for each in value if isinstance(value, tuple) else [value]:
            yield from (self.option, str(each))


def _set(default: Any, commands: tuple[str, ...], metavar: str, help: str, **more: Any) -> Any:
    declared = {"default": default, "commands": commands, "metavar": metavar, "help": help, **more}
    if default == {}:
        return field(default_factory=dict, metadata=declared)
    return field(default=default, metadata=declared)


@dataclass(frozen=True)
class ReadOptions:
    """How to read the data. Where a field is None, the data itself must tell."""

    kind: Kind | None = _set(
        None, _READ, "", "What DATA holds, where its shape does not tell.", choices=KINDS
    )
    edges: bool = _set(False, _READ, "", "DATA is an edge list: two nodes and maybe a weight per row.")
    largest_component: bool = _set(False, _READ, "", "Keep only the largest connected part of a graph.")
    standardize: bool = _set(False, _READ, "", "Z-score each feature.")
    columns: tuple[Text, ...] = _set(
        (), _READ, "COLUMNS", "The columns to use: names, positions from 1 or ranges, as in age,pay or 2-5."
    )
    exclude: tuple[Text, ...] = _set((), _READ, "COLUMNS", "Columns that are no features.")
    array: Text | None = _set(
        None, _READ, "NAME", "The variable of a .npz, .mat or .h5ad file, or a workbook's sheet."
    )
    header: bool | None = _set(None, _READ, "", "Whether the first row names the columns.")
    row_names: bool | None = _set(None, _READ, "", "Whether the first column names the rows.")
    decimal: str | None = _set(
        None, _READ, "", "The decimal mark, where 1,234 could be either.", choices=(".", ",")
    )
    encoding: Text | None = _set(
        None, _READ, "NAME", "For text that is not Unicode or Western, as in cp1251."
    )
    metric: Text | None = _set(None, _READ, "NAME", "SciPy's metric between points. [default: euclidean]")
    convert: str | None = _set(
        None, _READ, "", "How distances and similarities become each other.", choices=CONVERSIONS
    )


_ALGO = "A name from `clusteraudit list`, file.py:name, module:name, file.R:name or package::name."


@dataclass(frozen=True)
class Settings(ReadOptions):
    """A field of SubjectSpec or Request that has the name of a setting gets its value."""

    data: Any = _set(None, _READ, "DATA", "A path or, in Python, anything else that `load` takes.")
    measure: Any = _set(
        None, ("measure",), "MEASURE", "A measure from `clusteraudit list`, or file.py:name of f(x, labels)."
    )
    better: Direction | None = _set(
        None, ("measure",), "", "Which scores of your own measure are the good ones.", choices=DIRECTIONS
    )
    labels: Text | None = _set(
        None,
        ("measure",),
        "FILE",
        "The clustering of DATA. [default: --algo's, else k-means or average-linkage]",
    )
    algorithm: Any = _set(None, ("check", "measure", "cluster", "replay"), "ALGO", _ALGO, spelled="--algo")
    algorithms: tuple[Any, ...] = _set(
        (), (*_TABLES, "overfit", "stability"), "ALGO", _ALGO, spelled="--algo"
    )
    command: Text | None = _set(None, _CALL, "'PROG {input} {k}'", "A program as the subject.")
    built_ins: bool = _set(False, _TABLES, "", "All built-in algorithms too, beside those named.")
    preset: Text | None = _set(
        None,
        ("taxonomy", "measure"),
        "PRESET",
        "A published table and its claims: functions, paradigms, order-consistent, properties, weighted or "
        "hierarchical; for `measure`, graph-quality.",
    )
    k: Count | None = _set(
        None,
        tuple(each for each in _READ if each not in _SWEEP),
        "K",
        "The number of clusters.",
        spelled="-k",
    )
    ks: Any = _set(
        None,
        _SWEEP,
        "K|LOW-HIGH",
        "The numbers of clusters to try on DATA. [default: 2-10]",
        spelled="-k",
        wanted="a whole number from 2 up, or several, as in 2-12 or 3,5,8",
        read=numbers_of_clusters,
    )
    params: dict[str, Any] = _set({}, _CALL, "NAME=VALUE", "A parameter of the subject.", spelled="--param")
    sweep: dict[str, Any] = _set(
        {},
        ("stability", "taxonomy"),
        "NAME=V1,V2,...",
        "Values of a parameter to try.",
        wanted="a parameter with its values, as in resolution=0.3,1,2",
        read=swept_values,
    )
    resamples: Count = _set(100, _SWEEP, "N", "How often DATA is resampled and clustered again.")
    takes: str | None = _set(None, _READ, "", "What the subject wants.", choices=INPUTS)
    same_as: Any = _set(None, ("check", "replay"), "ALGO", "A reference whose partitions it must give.")
    same_as_params: dict[str, Any] = _set(
        {}, ("check", "replay"), "NAME=VALUE", "A parameter of the reference.", spelled="--same-as-param"
    )
    same_as_takes: str | None = _set(
        None, ("check", "replay"), "", "What the reference wants, if it does not say.", choices=INPUTS
    )
    max_objects: Annotated[int, Meta(ge=3)] | None = _set(
        None, (*_SEARCH, "overfit"), "N", "The most objects that the subject can handle."
    )
    min_objects: Count | None = _set(None, _SEARCH, "N", "The fewest objects that the subject accepts.")
    min_features: Count | None = _set(None, _SEARCH, "N", "The fewest features that the subject accepts.")
    timeout: Annotated[float, Meta(gt=0, lt=1e300)] | None = _set(
        None,
        _CALL,
        "SECONDS",
        "For each call of the subject. [default: 60]",
        wanted="a number of seconds above 0",
    )
    time_limit: Annotated[float, Meta(gt=0, lt=1e300)] | None = _set(
        None,
        ("check", "measure", "taxonomy", "batch"),
        "SECONDS",
        "Stop then, and report what is known. What is unfinished is inconclusive.",
        wanted="a number of seconds above 0",
    )
    folder: Text | None = _set(None, (*_CALL, "batch"), "FOLDER", "Where the subject is found and runs.")

    laws: tuple[Any, ...] | None = _set(
        None, ("check", "measure", "taxonomy"), "LAW", "Only this law.", spelled="--law"
    )
    law_file: Text | None = _set(None, ("check", "replay", *_TABLES), "FILE", "Laws of your own, in Python.")
    scope: Any = _set(None, _SEARCH, "", "Only this scope.", choices=("data", "general"))
    trials: Count | None = _set(
        None, _SEARCH, "N", "Effective trials per law and scope. [default: up to 1000]"
    )
    seed: Annotated[int, Meta(ge=0)] = _set(0, _READ, "S", "One seed gives one report.")

    require: tuple[Any, ...] = _set((), ("check", "measure", "recommend"), "LAW", "A law that must hold.")
    known_violations: dict[Any, Text] = _set(
        {},
        ("check", "measure"),
        "LAW=REASON",
        "A law that must still be violated.",
        spelled="--known-violation",
        wanted="laws with reasons, as in {consistency: why that is accepted}",
    )
    strict: bool = _set(
        False, ("check", "measure", "batch"), "", "A required law fails if it is tie-dependent."
    )
    min_coverage: Annotated[float, Meta(ge=0, le=100)] | None = _set(
        None,
        ("check", "measure"),
        "PERCENT",
        "Fail if fewer of your own code's branches ran. A number up to 1 is a share.",
        wanted="a percentage, as in 90",
    )
    replay: tuple[Text, ...] = _set(
        (), ("check", "measure"), "PATH", "A saved witness, or a folder of them, that must no longer stand."
    )

    script: Text | None = _set(
        None, ("replay",), "FILE", "Write a Python program that shows the fault without clusteraudit."
    )

    objective: Text | None = _set(
        None, ("overfit",), "OBJECTIVE", "The score: wss, cut, ratio-cut, ncut, modularity or bw."
    )
    splits: Count = _set(20, ("overfit",), "N", "Pairs of disjoint samples at each size.")
    sizes: tuple[Count, ...] = _set(
        (),
        ("overfit",),
        "N,N",
        "Sample sizes. By default half of DATA up to 2,000, and that halved three times.",
        wanted="whole numbers, as in 25,50,100",
    )
    no_sweep: bool = _set(False, ("overfit",), "", "Leave out the smaller of the default sizes.")
    example: bool = _set(False, ("overfit",), "", "In place of DATA, run the two-interval example.")

    jobs: Count | None = _set(
        None, (*_SEARCH, "overfit", "stability", "batch"), "J", "Worker processes. [default: all cores]"
    )
    scheduler: Text | None = _set(
        None, (*_CALL, "batch"), "ADDRESS", "A Dask cluster, as in tcp://HOST:8786."
    )
    resume: Text | None = _set(
        None, ("batch",), "FOLDER", "Keep each finished audit here, and repeat none that is shown unchanged."
    )

    @classmethod
    def of(cls, command: str, given: Mapping[str, Any]) -> Self:
        """None stands for the default."""
        taken = settings_of(command)
        for name in given.keys() - taken.keys():
            raise unknown("setting", name, taken)
        return cls(
            **{name: taken[name].checked(each, name) for name, each in given.items() if each is not None}
        )

    def given_for(self, target: Any) -> dict[str, Any]:
        """The values, but for None, of the settings that are also fields of that dataclass."""
        values = {each.name: getattr(self, each.name, None) for each in fields(target)}
        return {name: value for name, value in values.items() if value is not None}

    @cached_property
    def deadline(self) -> float:
        """The time limit runs from when this is first asked."""
        return time.time() + (self.time_limit or math.inf)

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(**self.given_for(ReadOptions))


_FIELDS = sorted(fields(Settings), key=lambda each: each in fields(ReadOptions))
SETTINGS = {each.name: Setting(each.name, each.type, **each.metadata) for each in _FIELDS}
"""In the order of --help."""


def settings_of(command: str) -> dict[str, Setting]:
    return {name: setting for name, setting in SETTINGS.items() if command in setting.commands}


def command_line(values: Mapping[str, Any]) -> Iterator[str]:
    """The options that give the settings among these values."""
    for name, setting in SETTINGS.items():
        if values.get(name) not in (None, setting.default):
            yield from setting.words(values[name])

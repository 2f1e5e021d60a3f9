"""Turns a YAML file into jobs. Every mistake is reported with its line."""

import itertools
import math
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec.inspect import AnyType, DictType, LiteralType, StrType
from yaml.nodes import Node, SequenceNode

from clusteraudit.audit.job import Job, make_job
from clusteraudit.core.errors import UsageError, unknown
from clusteraudit.laws import find_laws, law_names
from clusteraudit.settings import SETTINGS, Setting, Settings, Text, settings_of
from clusteraudit.studies.batch.document import Document, Entries, is_null
from clusteraudit.subjects.spec import SubjectSpec

FORMAT = 1
MOST_AUDITS = 20_000

_KEYS = {
    **{
        name.replace("_", "-"): setting
        for name, setting in settings_of("check").items()
        if name not in ("algorithm", "jobs", "scheduler")
    },
    "name": Setting("name", Text),
    # In Python these may be objects.
    "algo": replace(SETTINGS["algorithm"], type=Text),
    "same-as": replace(SETTINGS["same_as"], type=Text),
    "data": replace(SETTINGS["data"], type=Text),
}
_TOP = ("format", "defaults", "audits")
_SUBJECT = {"algo", "command"}
_MULTIPLY = ("algo", "command", "params", "data", "k", "seed")
_LAWS = ("laws", "require", "known-violations")

Choices = dict[str, list[Any]]
"""Each key's values, of which only those that multiply can have several."""


@dataclass(frozen=True)
class Entry:
    job: Job
    where: str
    """The file and line, for messages."""


class _Config(Document):
    def _known(self, node: Node, what: str, keys: tuple[str, ...]) -> Entries:
        entries = self.entries(node, what)
        for name, (key, _) in entries.items():
            if name not in keys:
                raise self.error(key, unknown("key", name, keys))
        return entries

    def _beside(self, path: str) -> str:
        return os.path.join(
            os.path.dirname(self.path) or ("." if path == "-" else ""), os.path.expanduser(path)
        )

    def _setting(self, key: str, node: Node, own_laws: bool) -> Any:
        if is_null(node):
            # A list that was commented out must not switch a gate off unnoticed.
            if key in _LAWS:
                raise self.error(node, f"{key} is empty. List some laws, or write [] for none.")
            if key in ("data", "replay", "k", "seed") and not node.value:
                raise self.error(node, f"{key} is empty. Fill it in, or write null for the default.")
            return None
        setting = _KEYS[key]
        as_text = setting.metavar != "NAME=VALUE" and isinstance(
            setting.item, StrType | AnyType | DictType | LiteralType
        )
        value = self.value(node, as_text=as_text)
        try:
            value = setting.checked({} if key == "known-violations" and value == [] else value, key)
            if key in ("algo", "same-as"):
                SubjectSpec(value).checked()
        except UsageError as error:
            raise self.error(node, error) from None
        if key in _LAWS and not own_laws:
            self._check_laws(node)
        if setting.is_path:
            return tuple(map(self._beside, value)) if isinstance(value, tuple) else self._beside(value)
        return value

    def _check_laws(self, node: Node) -> None:
        for each in [node] if isinstance(node.value, str) else node.value:
            name = each[0] if isinstance(each, tuple) else each
            if not isinstance(name.value, str):
                raise self.error(name, "This is no name of a law. Write a list of names.")
            try:
                find_laws([] if name.value == "<<" else [name.value])
            except UsageError as error:
                raise self.error(name, error) from None

    def _choices(self, entries: Entries, own_laws: bool) -> Choices:
        choices = {}
        for key, (_, node) in entries.items():
            nodes = node.value if key in _MULTIPLY and isinstance(node, SequenceNode) else [node]
            if not nodes:
                raise self.error(node, f"With an empty list for {key}, nothing would run. Fill it in.")
            choices[key] = [self._setting(key, each, own_laws) for each in nodes]
        return choices

    def audits(self) -> Iterator[tuple[Node, Choices]]:
        """Each entry of `audits`, with the defaults filled in."""
        if (root := self.root()) is None:
            raise UsageError(f"{self.path} is empty. List what to run under audits:.")
        version = self.entries(root, "A config").get("format")
        if version and self.value(version[1]) != FORMAT:
            raise self.error(version[1], f"This release reads format {FORMAT}. Upgrade clusteraudit.")
        top = {key: node for key, (_, node) in self._known(root, "A config", _TOP).items()}
        listed = top.get("audits", root)
        if not isinstance(listed, SequenceNode) or not listed.value:
            raise self.error(listed, "There is no list of audits. Under audits:, write - algo: NAME.")
        given = top.get("defaults")
        shared = self._known(given, "defaults", tuple(_KEYS)) if given and not is_null(given) else {}
        every = [self._known(node, "An audit", tuple(_KEYS)) for node in listed.value]
        own_laws = any("law-file" in entries for entries in (shared, *every))
        defaults = self._choices(shared, own_laws)
        for node, entries in zip(listed.value, every, strict=True):
            yield node, _merged(defaults, self._choices(entries, own_laws))

    def jobs(self, choices: Choices, folder: str | None) -> Iterator[Job]:
        keys = sorted(choices, key=lambda key: _MULTIPLY.index(key) if key in _MULTIPLY else 0)
        always = ["data"] if "name" not in choices and any(choices.get("data", ())) else []
        for values in itertools.product(*(choices[key] for key in keys)):
            given = {
                _KEYS[key].name: each for key, each in zip(keys, values, strict=True) if each is not None
            }
            name = _name(given, [key for key in keys if len(choices[key]) > 1 or key in always])
            given.pop("name", None)
            yield replace(make_job(Settings(**{"folder": folder, **given})), name=name)


def _merged(defaults: Choices, own: Choices) -> Choices:
    """An audit's key replaces the default, and what it says of a subject or a law outranks the defaults."""
    kept = {key: each for key, each in defaults.items() if not (key in _SUBJECT and _SUBJECT & set(own))}
    for ours, theirs in (("known-violations", "require"), ("require", "known-violations")):
        if ours in own and theirs in kept:
            said, inherited = set(law_names(own[ours][0])), kept[theirs][0]
            rest = {law: entry for entry in inherited for law in law_names([entry]) if law not in said}
            kept[theirs] = [[*rest] if theirs == "require" else {law: inherited[rest[law]] for law in rest}]
    return kept | own


def _name(given: dict[str, Any], varying: list[str]) -> str:
    """The audit's own name or else its subject, and what sets it apart from the others of its entry."""
    parts = [given.get("name") or given.get("algorithm") or given.get("command") or ""]
    for key in varying:
        value = given.get(_KEYS[key].name)
        if key == "params":
            parts += [f"{name}={each}" for name, each in (value or {}).items()]
        elif key == "data":
            parts.append(Path(value).name if value else "no data")
        elif key in ("k", "seed"):
            parts.append(f"default {key}" if value is None else f"{key}={value}")
        elif given.get("name"):
            parts.append(str(value))
    return ", ".join(parts)


def read_config(path: str, folder: str | None = None) -> list[Entry]:
    """`folder` is for the audits that name none. By default it is that of the file."""
    config, total = _Config(path), 0
    audits = list(config.audits())
    for node, choices in audits:
        if (total := total + math.prod(map(len, choices.values()))) > MOST_AUDITS:
            raise config.error(
                node,
                f"The lists multiply to {total:,} audits, and the limit is {MOST_AUDITS:,}. Split the file.",
            )
    entries, names = [], Counter[str]()
    for node, choices in audits:
        try:
            for job in config.jobs(choices, folder or os.path.dirname(path)):
                names[job.name] += 1
                name = job.name if names[job.name] == 1 else f"{job.name} ({names[job.name]})"
                entries.append(Entry(replace(job, name=name), config.where(node)))
        except UsageError as error:
            raise config.error(node, error) from None
    return entries

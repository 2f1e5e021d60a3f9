"""What a search has learnt of each input. It lasts while that input lives, or for good once recognised."""

import hashlib
import pickle
from dataclasses import dataclass, field
from typing import Literal
from weakref import WeakKeyDictionary

from clusteraudit.core.answers import Answer
from clusteraudit.core.inputs import Input
from clusteraudit.subjects.packing import packed

Firmness = Literal["firm", "tie", "noise"]

_MOST_VALUES = 250_000
"""In an input that is worth comparing with earlier ones."""


@dataclass
class Known:
    answers: dict[int | None, Answer] = field(default_factory=dict)
    """The first, for each k."""
    firmness: dict[object, Firmness] = field(default_factory=dict)
    nearby: dict[object, list[Answer]] = field(default_factory=dict)
    """The answers to jittered copies."""


class Memory:
    def __init__(self) -> None:
        self._by_object: WeakKeyDictionary[Input, Known] = WeakKeyDictionary()
        self._by_content: dict[bytes, Known] = {}

    def of(self, x: Input) -> Known:
        if (known := self._by_object.get(x)) is None:
            known = self._by_object[x] = Known()
        return known

    def recognise(self, x: Input) -> bool:
        """Whether an equal input was recognised and answered before. What is known of that now holds for x.

        Equal means that the subject would be sent the same bytes.
        """
        if self.of(x).answers or x.values.size > _MOST_VALUES:
            return False
        content = hashlib.sha256(pickle.dumps(packed(x), protocol=5)).digest()
        self._by_object[x] = self._by_content.setdefault(content, self.of(x))
        return bool(self.of(x).answers)

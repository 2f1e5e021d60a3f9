"""What a search can conclude, and why it may set a trial aside."""

from enum import StrEnum
from typing import Literal

Scope = Literal["data", "general"]
SCOPES: tuple[Scope, ...] = ("data", "general")


class _Word(StrEnum):
    """It shows in a notebook as the word that reports use."""

    def __repr__(self) -> str:
        return repr(self.value)


class Verdict(_Word):
    """The gravest first."""

    VIOLATED = "violated"
    NOT_REACHED = "not-reached"
    ERROR = "error"
    INCONCLUSIVE = "inconclusive"
    TIE_DEPENDENT = "tie-dependent"
    HELD = "held"
    NOT_APPLICABLE = "not-applicable"

    @property
    def is_against(self) -> bool:
        """Whether it says that the subject lacks the law, by proof or by evidence."""
        return self in (Verdict.VIOLATED, Verdict.NOT_REACHED)


class Excuse(_Word):
    """Why a trial that did not keep the law is no violation of it."""

    TIE = "tie"
    ROUNDING = "rounding"
    NOISE = "noise"
    ROOM = "room"
    """Rounding the data, or giving its points room for the change, had changed the answer already."""
    REFUSAL = "refusal"
    CRASH = "crash"

"""What rewritten code reports to. Unless a branch is forced, each probe gives back the value that it got."""

import math
from contextlib import suppress
from copy import copy
from typing import Any, TypeVar

import numpy as np

from clusteraudit.subjects.code.outline import Operands, Seen, bypass

T = TypeVar("T")

VALUES_PER_OPERATION = 100
"""An operation in Python takes about as long as NumPy does over this many values."""
_CUBIC_STEPS_PER_VALUE = 8
_MOST_COMPARED = 100_000
_COARSE = 8
"""A rounding is coarse if its error, times this, exceeds the spread of the values: few levels are left."""
_NUMBERS = (int, float, np.integer, np.floating)


class TooMuchWork(BaseException):
    """No Exception, so that the subject's own handlers let it pass."""


def _is_numeric(value: object) -> bool:
    if type(value) is np.ndarray:
        return value.dtype.kind in "iuf" and 0 < value.size <= _MOST_COMPARED
    return isinstance(value, _NUMBERS)


def _is_a_shorter_float(value: Any, than: Any) -> bool:
    new, old = np.result_type(value), np.result_type(than)
    return new.kind == "f" and new.itemsize < old.itemsize


def _extremes(left: Any, right: Any) -> list[Operands]:
    """The finite pairs of elements whose difference is least, greatest and nearest to 0."""
    if isinstance(left, _NUMBERS) and isinstance(right, _NUMBERS):
        pair = float(left), float(right)
        return [pair] if math.isfinite(pair[0] - pair[1]) else []
    if np.broadcast(left, right).size > _MOST_COMPARED:
        return []
    left, right = (each.astype(float).ravel() for each in np.broadcast_arrays(left, right))
    with np.errstate(all="ignore"):
        gaps = left - right
    finite = np.flatnonzero(np.isfinite(gaps))
    gaps = gaps[finite]
    places = finite[[gaps.argmin(), gaps.argmax(), np.abs(gaps).argmin()]] if len(gaps) else finite
    return list(zip(left[places].tolist(), right[places].tolist(), strict=True))


class Probes:
    def __init__(self) -> None:
        self.branches: set[int] = set()
        self.took = self.branches.add
        self.begin(math.inf)

    def __reduce__(self) -> str:
        """A subject may send its functions to processes of its own."""
        return "PROBES"

    def begin(self, allowed_work: float, forced: frozenset[int] = frozenset()) -> None:
        self.branches.clear()
        self.seen: dict[int, Seen] = {}
        self.operations = self.values = self.largest = 0
        self._allowed, self._forced = allowed_work, forced
        self._left: dict[int, Any] = {}
        self._moduli: dict[int, Any] = {}
        self._dividends: dict[int, Any] = {}
        self._bypassed: dict[int, tuple[Any, Any]] = {}

    def decide(self, if_true: int, truth: bool) -> bool:
        """The branch for false comes next after that for true."""
        return if_true in self._forced or (truth and if_true + 1 not in self._forced)

    def weigh(self, value: Any) -> Any:
        self.operations += 1
        if type(value) is np.ndarray:
            self.values += value.size
            self.largest = max(self.largest, value.size)
        if self.operations * VALUES_PER_OPERATION + self.values > self._allowed:
            raise TooMuchWork
        return value

    def weigh_cubic(self, value: Any) -> Any:
        """For a matrix that is about to be factorised."""
        if type(value) is np.ndarray:
            self.values += value.size * min(value.shape, default=0) // _CUBIC_STEPS_PER_VALUE
        return self.weigh(value)

    def left(self, site: int, value: T) -> T:
        self._left[site] = value
        return value

    def modulus(self, site: int, value: T) -> T:
        self._moduli[site] = value
        return value

    def dividend(self, site: int, value: T) -> T:
        self._dividends[site] = value
        return value

    def right(self, site: int, value: T) -> T:
        left = self._left.pop(site, None)
        if not (_is_numeric(left) and _is_numeric(value)):
            return value
        if bypass(site) in self._forced:
            self._bypassed[site] = left, value
        try:
            pairs = _extremes(left, value)
        except (ValueError, OverflowError):  # if it matters, the subject's own comparison will raise
            return value
        modulus, dividend = self._moduli.get(site, 0), self._dividends.get(site)
        has_modulus = type(modulus) is int and modulus > 0
        if has_modulus and type(dividend) is int:
            # A whole quotient stands still between its steps, and the exact one shows the way.
            pairs = [(dividend / modulus if whole < wanted else whole, wanted) for whole, wanted in pairs]
        elif has_modulus and dividend is None:
            # How far the dividend must rise, since a remainder starts again at 0.
            pairs = [(-((wanted - rest) % modulus), 0.0) for rest, wanted in pairs]
        for pair in pairs:
            self._note(site, pair)
        return value

    def rounded(self, site: int, value: Any) -> Any:
        """The result of rounding what `left` was given."""
        exact = self._left.pop(site, None)
        if not (_is_numeric(exact) and _is_numeric(value) and np.shape(exact) == np.shape(value)):
            return value
        if _is_a_shorter_float(value, exact):  # where that is coarse, translation-invariance is to blame
            return exact if bypass(site) in self._forced else value
        with np.errstate(all="ignore"), suppress(OverflowError):
            before, after = np.asarray(exact, dtype=float), np.asarray(value, dtype=float)
            finite = np.isfinite(before - after)
            if error := float(np.abs(before - after)[finite].max(initial=0)):
                spread = float(np.ptp(before[finite]) or np.abs(before[finite]).max())
                self._note(site, (_COARSE * error, spread))
        return exact if bypass(site) in self._forced else value

    def clamped(self, site: int, value: Any) -> Any:
        """If it is bypassed, the first operand that has the shape of the result."""
        operands = self._bypassed.pop(site, ())
        return next((copy(each) for each in operands if np.shape(each) == np.shape(value)), value)

    def masked(self, site: int, value: Any) -> Any:
        """If it is bypassed, all values go the way of most."""
        if self._bypassed.pop(site, None) and type(value) is np.ndarray:
            return np.full_like(value, value.mean() > 0.5)
        return value

    def _note(self, site: int, pair: Operands) -> None:
        if (seen := self.seen.get(site)) is None:
            self.seen[site] = Seen(pair, pair, pair)
            return
        (lowest, highest, nearest), gap = seen, pair[0] - pair[1]
        self.seen[site] = Seen(
            pair if gap < lowest[0] - lowest[1] else lowest,
            pair if gap > highest[0] - highest[1] else highest,
            pair if abs(gap) < abs(nearest[0] - nearest[1]) else nearest,
        )


PROBES = Probes()

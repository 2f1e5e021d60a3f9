"""What a column of a table of points can be, and the evidence that each role needs.

Strong evidence gives a column the role of a time, an id, a class, a category or text. Weak evidence is a
question for the user, since a wrong guess either way changes the clusters. Any other numbers are a feature.
"""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from clusteraudit.data.dataset import Role
from clusteraudit.data.tables import headings
from clusteraudit.data.tables.table import Table

WRITTEN_DATE = re.compile(r"\d{1,4}([-/. ])(\d{1,2}|[A-Za-z]{3,9})\1\d{1,4}(?!\d)|\d\d?:\d\d")
NUMBER_AND_MORE = re.compile(r"\s*[<>~≤≥]?\s*-?\d+\.\d+(?![\d./-])")
LEAST_ROWS = 5
"""In fewer rows, numbers fall into any pattern by chance."""


class Evidence:
    """What is known of one column. Each fact is worked out only if a rule asks for it."""

    def __init__(self, table: Table, column: int, headed: set[str]) -> None:
        self.table, self.column, self.headed = table, column, headed
        self.heading = headings.words(table.heading(column))
        self.is_text = column in table.text_columns
        self.written = table.cells.get(column, [])[:1000]
        self.first = table.values[:1000, column][~np.isnan(table.values[:1000, column])]

    def says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(self.heading))

    def is_beside(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.fullmatch, self.headed))

    def mostly(self, pattern: re.Pattern[str]) -> bool:
        filled = [*filter(None, self.written)]
        return 2 * sum(bool(pattern.match(cell)) for cell in filled) > len(filled)

    @cached_property
    def whole(self) -> bool:
        return not (self.first % 1).any() and not (self.table.numbers(self.column) % 1).any()

    @cached_property
    def levels(self) -> int:
        return len(set(self.table.texts(self.column)) - {""})

    @cached_property
    def distinct(self) -> bool:
        opening = self.written or self.first.tolist()
        return len(set(opening)) == len(opening) and self.levels == self.table.height

    @cached_property
    def rising(self) -> bool:
        return self.whole and bool((np.diff(self.table.values[:, self.column]) > 0).all())

    @property
    def empty(self) -> bool:
        if len(self.first) or self.is_text:
            return False
        return not self.table.words(self.column) and not len(self.table.numbers(self.column))

    @property
    def counts_rows(self) -> bool:
        """1, 2, 3 or 1001, 1002, 1003, but no years."""
        if not self.rising or self.table.height < LEAST_ROWS or not len(self.first):
            return False
        return bool(np.ptp(self.first) == len(self.first) - 1 and not 1500 < self.first[0] < 2200)

    @property
    def holds_instants(self) -> bool:
        """Unix times since 1995, in seconds or finer, or days such as 20240131."""
        if not len(self.first) or self.first.min() < 1.9e7:
            return False
        seconds = self.first / 1000.0 ** ((np.log10(self.first.min()) - 8) // 3)
        days = (self.first < 2.1e7) & (self.first // 100 % 100 <= 12) & (self.first % 100 <= 31)
        return bool(((seconds > 8e8) & (seconds < 2.2e9)).all() or days.all())


def _is_time(c: Evidence) -> bool:
    if c.is_text:
        return c.mostly(WRITTEN_DATE)
    # A spreadsheet counts days from 1900. A date that is a year, or a number of days, is a feature.
    stamped = c.says(headings.DATE) and (c.heading == "timestamp" or c.first.min(initial=np.inf) > 15_000)
    return stamped or (c.says(headings.TIME) and c.holds_instants)


def _is_id(c: Evidence) -> bool:
    table = c.table
    # An index that has no heading may stand before the first column.
    leads = table.width > 1 and c.column == (1 if table.header and c.column and not table.header[0] else 0)
    if c.is_text:
        return c.says(headings.ID)
    if not c.whole:
        return False
    if c.says(headings.ID) or (c.says(headings.CODE) and c.first.max(initial=0) >= 100):
        return True
    # R calls a column without a heading ...1 in readr, and X in read.csv.
    if table.header and re.fullmatch(r"(\.\.\.\d+)?", table.heading(c.column)):
        return (leads and not c.column) or c.rising
    from_r = re.fullmatch(r"X(\.\d)?", table.heading(c.column)) and "y" not in c.headed
    if from_r and c.column < 3 and (c.counts_rows or (c.rising and not table.heading(0))):
        return True
    mixed = 3 * len(table.words(c.column)) > table.height > LEAST_ROWS  # as in 12, 12b
    padded = any(re.fullmatch(r"0\d\d+", cell) for cell in c.written)
    announced = c.says(headings.MAYBE_ID) and not c.says(headings.ID_OR_QUANTITY)
    return (leads or c.rising) and (mixed or padded or announced) and c.distinct


def _is_class(c: Evidence) -> bool:
    # y is a coordinate beside x, and otherwise what was to be predicted.
    is_response = c.heading == "y" and not c.is_beside(headings.BESIDE_Y) and c.table.width > 2
    if not (c.says(headings.CLASS) or is_response):
        return False
    if c.is_text:
        return not c.distinct
    most = min(c.table.height // 3, 10) if is_response else min(0.75 * c.table.height, 100)
    return c.whole and c.levels <= most


def _may_be_id(c: Evidence) -> bool:
    if not c.whole or not len(c.first) or c.table.width < 2 or c.table.height < LEAST_ROWS:
        return False
    if not c.table.header:
        return c.column == 0 and c.counts_rows
    if c.says(headings.AXIS):
        return False
    if c.column == 0 and c.rising:
        # Spark and Power Query make up a heading for an index, beside those that the user gave.
        made_up = c.says(headings.UNNAMED) and not all(map(headings.UNNAMED.fullmatch, c.headed))
        if made_up or c.first.min() >= max(10_000, 10 * np.ptp(c.first)):
            return True
    # Among measurements in no order, "no" is an answer or a gas.
    return c.counts_rows or (c.says(headings.MAYBE_ID) and c.heading != "no" and c.distinct)


def _may_be_time(c: Evidence) -> bool:
    spreadsheet_days = c.heading == "time" and not c.whole and (abs(c.first - 45_000) < 10_000).all()
    return bool(spreadsheet_days or (c.holds_instants and np.ptp(c.first) < c.first.min() / 4))


def _may_be_class(c: Evidence) -> bool:
    if c.says(headings.MAYBE_CLASS) or (c.says(headings.OF_CLASS) and c.whole and c.levels <= 10):
        return True
    if not c.says(headings.UNNAMED) or c.column not in (0, c.table.width - 1) or c.table.width < 3:
        return False
    # Public data sets come sorted by their class, which is the one column of codes among measurements.
    values = c.table.values[:, c.column]
    runs = np.diff([-1, *np.flatnonzero(np.diff(values))[:30], len(values) - 1])
    return c.whole and runs.min() > 3 and 1 < len(runs) == c.levels


def _has_missing_code(c: Evidence) -> bool:
    values = c.table.values[:, c.column]
    if (lowest := np.fmin.reduce(values)) not in (-99, -999, -9999, -99.9, -999.9):
        return False
    return bool(values.min(where=values > lowest, initial=0) > lowest / 5)


Rule = Callable[[Evidence], bool]
ROLES: tuple[tuple[Role, Rule], ...] = (
    ("empty", lambda c: c.empty),
    ("time", _is_time),
    ("id", _is_id),
    ("class", _is_class),
    ("category", lambda c: c.is_text and len(set(c.written)) < len(c.written)),
    ("text", lambda c: c.is_text),
    ("feature", lambda c: True),
)
"""The first that fits is the column's role."""

DOUBTS: tuple[tuple[str, Rule], ...] = (
    ("may number the rows", _may_be_id),
    ("may be a class", _may_be_class),
    ("may hold times", _may_be_time),
    (
        "may be a survey's record of the session",
        lambda c: c.says(headings.SESSION) and c.is_beside(headings.SURVEY),
    ),
    ("may be a pivot table's totals", lambda c: c.says(headings.MARGIN) and c.column == c.table.width - 1),
    ("may use a code such as -999 for a missing value", _has_missing_code),
)
"""Evidence against a feature that is too weak to leave it out, and too strong to pass over."""


def judged(table: Table, first_is_named: bool | None) -> tuple[list[Role], dict[int, str]]:
    """Each column's role, and why some need a question. `first_is_named` is the user's --row-names."""
    if table.bare and not first_is_named:
        return ["empty" if gone else "feature" for gone in np.ravel(np.isnan(table.values).all(axis=0))], {}
    roles: list[Role] = []
    doubts = {}
    headed = {*map(headings.words, table.header or ())}
    for column in range(table.width):
        evidence = Evidence(table, column, headed)
        role = next(role for role, fits in ROLES if fits(evidence))
        if column == 0 and first_is_named is not None and (first_is_named or not evidence.is_text):
            role = "id" if first_is_named else "feature"
        elif role == "feature" and (doubt := next((why for why, fits in DOUBTS if fits(evidence)), None)):
            doubts[column] = doubt
        elif role in ("category", "text") and column and evidence.mostly(NUMBER_AND_MORE):
            doubts[column] = f"holds numbers with text, such as {max(evidence.written, key=len)[:40]!r}"
        roles.append(role)
    return roles, doubts

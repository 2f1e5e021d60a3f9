"""Read the rows below a table's header. pandas turns the cells into columns of numbers.

A long file whose rows are all alike is read in place. One with comments or blank lines among its rows, gaps
in its last column, or numbers such as $5 is first copied row by row, which is much slower. So is every file
under a pandas older than 3.1.
"""

import csv
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

import numpy as np

from clusteraudit.core.errors import UsageError
from clusteraudit.core.wording import listed
from clusteraudit.data import limits
from clusteraudit.data.source import Source
from clusteraudit.data.tables.cells import decimal_mark, is_word
from clusteraudit.data.tables.layout import Layout, filled_length, find_layout
from clusteraudit.data.tables.table import Row, Table
from clusteraudit.settings import ReadOptions

HEAD_ROWS, HEAD_CELLS = 100, 2**16
USUAL_GAPS = ("", "NA", "NaN", "nan")
"""Other spellings of a missing value are found too, but more slowly."""
KEPT_AS_WRITTEN = re.compile(r"\s*(0\d+|\d{16,})\s*")


def read_table(
    rows: Iterable[Row], options: ReadOptions, separator: str | None = None, source: Source | None = None
) -> Table:
    """For rows that may have a title, comments and a header. `source` is a file that splits into them."""
    filled: Iterator[Row] = (row for row in rows if any(map(str.strip, row[1])))
    head = [*islice(filled, 8)]
    if not head:
        raise UsageError("It is empty: no cell holds anything. Check the step that wrote it.")
    head += islice(filled, min(HEAD_ROWS, HEAD_CELLS // len(head[-1][1])))
    if margin := min(next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in head):
        head, filled, source = [*_without_margin(head, margin)], _without_margin(filled, margin), None
    layout = find_layout(head, options, spaced=separator == " ")
    skipped: list[int] = []
    table = None
    if source and separator and source.size > len(source.head) and not _has_old_pandas():
        table = _read_in_place(source, separator, [*layout.body(head, [])], layout, options)
    table = table or read_body(layout.body(chain(head, filled), skipped), layout.header, options, separator)
    if skipped:
        table = table.noting(f"Left out comments or repeated headers among the data: row {listed(skipped)}.")
    return replace(table, notes=(*layout.notes, *table.notes))


def _without_margin(rows: Iterable[Row], margin: int) -> Iterator[Row]:
    for line, cells in rows:
        if any(map(str.strip, cells[:margin])):
            raise UsageError(f"Row {line} has a value left of the table. Remove it, or name its column.")
        yield line, cells[margin:]


def read_body(
    rows: Iterable[Row], header: list[str] | None, options: ReadOptions, separator: str | None
) -> Table:
    """For rows that are all data, however they came. pandas reads a clean copy of them."""
    lines, lengths, sample = [], [], list[list[str]]()
    width = filled_length(header or [])
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace", newline="") as copy:
        writer = csv.writer(copy, delimiter="\t")
        for line, cells in rows:
            lines.append(line)
            lengths.append(len(cells))
            # Separators at the end of a row make no column.
            width = max(width, filled_length(cells), 1)
            if len(lines) % 1000 == 0:
                limits.check_shape((len(lines) - 1, width - 1))
            if len(lines) < 8 or (len(sample) * width < HEAD_CELLS and _is_telling(len(lines), cells)):
                sample.append(cells)
            writer.writerow(cells[:width])
        if not lines:
            raise UsageError(
                "It has no rows of numbers, only a header or text. Check the step that wrote it."
            )
        limits.check_shape((len(lines), width - 1))
        mark = options.decimal or decimal_mark(sample, separator) or "."
        written = _written_columns(sample, width, options)
        while True:
            copy.seek(0)
            types = dict.fromkeys(written, object)
            columns = _parsed(copy, written, width, sep="\t", decimal=mark, names=range(width), dtype=types)
            if not (more := {at for at, column in enumerate(columns) if column is None}):
                break
            written |= more
    return replace(_table(columns, header, mark), lines=np.array(lines), lengths=np.array(lengths))


def _is_telling(row: int, cells: list[str]) -> bool:
    return row < HEAD_ROWS or any("." in cell or "," in cell for cell in cells)


def _read_in_place(
    source: Source, separator: str, head: list[Row], layout: Layout, options: ReadOptions
) -> Table | None:
    """The quick way for a long file. None unless every row proves to be as plain as the first ones."""
    sample = [cells for _, cells in head]
    width = len(sample[0]) if sample else 0
    written = _written_columns(sample, width, options)
    if len(written) == width or width < filled_length(layout.header or []) or b"\0" in source.head:
        return None
    mark = options.decimal or decimal_mark(sample, separator)
    dialect: dict[str, Any] = {
        "sep": r"\s+" if separator == " " else separator,
        "decimal": mark or ".",
        "encoding": source.encoding,
    }
    dialect["skipinitialspace"] = f"{separator} ".encode() in source.head
    # Names are read faster if pandas finds for itself that they are text.
    dialect["dtype"] = {at: object for at in written if at or not is_word(sample[0][0])}
    with open(source.path, "rb") as file:
        for _ in range(1, head[0][0]):
            file.readline()
        try:
            columns = _parsed(file, written, width, **dialect)
        except ValueError:
            return None
    if len(columns) != width or any(column is None for column in columns):
        return None
    # A row that is short, blank or a comment has a gap at its end.
    ends_in_gaps = "" in columns[-1] if width - 1 in written else np.isnan(columns[-1]).any()
    unforeseen_mark = not mark and any(np.any(columns[at] % 1) for at in range(width) if at not in written)
    if ends_in_gaps or unforeseen_mark:
        return None
    limits.check_shape((len(columns[0]), width - 1))
    table = _table(columns, layout.header, mark or ".")
    if any("\n" in "".join(columns[at]) for at in written - table.plain):
        return None
    return replace(table, lines=np.arange(head[0][0], head[0][0] + table.height))


def _written_columns(sample: list[list[str]], width: int, options: ReadOptions) -> set[int]:
    """Those to be read as text: 007 is not 7, and among names NA is one."""
    cells = ((at, cell) for cells in sample[:HEAD_ROWS] for at, cell in enumerate(cells[: min(width, 200)]))
    found = {at for at, cell in cells if is_word(cell) or KEPT_AS_WRITTEN.fullmatch(cell)}
    return found | {0, 1} if options.edges and width > 1 else found


def _parsed(file: IO[Any], written: set[int], width: int, **dialect: Any) -> list[Any]:
    """Lists of texts for the `written` columns and arrays of numbers for the rest, or else None."""
    import pandas as pd

    if _has_old_pandas():
        dialect["float_precision"] = "round_trip"
    # Columns of mixed types, which pandas warns of, are read again as text.
    with warnings.catch_warnings(action="ignore"):
        gaps = {at: USUAL_GAPS for at in range(width) if at not in written}
        frame = pd.read_csv(
            file, header=None, keep_default_na=False, na_values=gaps, skip_blank_lines=False, **dialect
        )
    columns: list[Any] = []
    for at, column in frame.items():
        if at in written:
            columns.append(np.asarray(column).tolist() if pd.api.types.is_string_dtype(column) else None)
        else:
            columns.append(column.to_numpy() if column.dtype.kind in "if" else None)
    return columns


def _has_old_pandas() -> bool:
    """Before 3.1 it gets a number's last digit wrong by default, and may take a null for a cell's end."""
    import pandas as pd

    return tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)


def _table(columns: list[Any], header: list[str] | None, mark: str) -> Table:
    table = Table.of(columns, header and [*header, *[""] * len(columns)][: len(columns)], mark)
    limits.check_count(table.height * len(table.cells), limits.MAX_WORDS, "cells of text")
    return table.noting("Commas were read as decimal marks.") if mark == "," else table

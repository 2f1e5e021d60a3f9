"""One table, matrix or graph, saved in every way, reads the same."""

import bz2
import gzip
import io
import lzma
import re
import zipfile

import numpy as np
import openpyxl
import pytest

from clusteraudit.data.load import load

NAMES = ("Zürich", "São Paulo", "Málaga", "Tromsø", "Oslo")
POINTS = np.array([[1.5, 20, -0.25], [3, 45.5, 0.125], [7.25, 12, 2], [0.5, 1300.75, 1e-5], [4, 9, 3.5]])
DISTANCES = np.abs(POINTS[:, :1] - POINTS[:, 0]) + 1 - np.eye(5)
GRAPH = np.diag([1.5, 2, 0.25, 4], 1) + np.diag([1.5, 2, 0.25, 4], -1)


def rows_of(values, header=None, names=None, corner=("",), keep=lambda i, j: True, filler=None):
    rows = [
        [f"{value:g}" if keep(i, j) else filler for j, value in enumerate(row)]
        for i, row in enumerate(values)
    ]
    rows = [[cell for cell in row if cell is not None] for row in rows]
    if names:
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    return [[*(corner if names else ()), *header], *rows] if header else rows


def points(names=None, **layout):
    return rows_of(POINTS, names=names, **layout), "points", POINTS, names


def matrix(**layout):
    return rows_of(DISTANCES, **layout), "distance", DISTANCES, layout.get("names") or layout.get("header")


ABC, NUMBERS = ("a", "b", "c"), ("18", "7", "24", "003", "15")
LABELS = {"header": NAMES, "names": NAMES}
TABLES = {
    "points": points(),
    "points, header": points(header=ABC),
    "points, names": points(NAMES),
    "points, both": points(NAMES, header=ABC, corner=["city"]),
    "points, R": points(NAMES, header=ABC, corner=()),
    "points, R numbers": points(NUMBERS, header=ABC, corner=()),
    "points, pandas index": points(tuple("01234"), header=ABC),
    "points, pandas default": points(tuple("01234"), header="012"),
    "points, ids": points(NUMBERS, header=ABC, corner=["sample_id"]),
    "points, years": points(NAMES, header=("1990", "2000", "2010"), corner=["place"]),
    "matrix": matrix(),
    "matrix, header": matrix(header=NAMES),
    "matrix, names": matrix(names=NAMES),
    "matrix, both": matrix(**LABELS),
    "matrix, R": matrix(**LABELS, corner=()),
    "matrix, numbers": matrix(header=NUMBERS, names=NUMBERS),
    "matrix, numbers and corner": matrix(header=NUMBERS, names=NUMBERS, corner=["x"]),
    "matrix, numbers R": matrix(header=NUMBERS, names=NUMBERS, corner=()),
    "matrix, numbers above": matrix(header=NUMBERS),
    "matrix, numbers beside": matrix(names=NUMBERS),
    "matrix, pandas default": matrix(header=tuple("01234"), names=tuple("01234")),
    "lower": matrix(keep=lambda i, j: j <= i),
    "lower, labelled": matrix(**LABELS, keep=lambda i, j: j <= i),
    "lower, numbers": matrix(header=NUMBERS, names=NUMBERS, keep=lambda i, j: j <= i),
    "lower, zeros": matrix(keep=lambda i, j: j <= i, filler="0"),
    "strictly lower": matrix(keep=lambda i, j: j < i),
    "strictly lower, names": matrix(names=NAMES, keep=lambda i, j: j < i),
    "strictly lower, labelled": matrix(**LABELS, keep=lambda i, j: j < i),
    "strictly lower, NA": matrix(**LABELS, keep=lambda i, j: j < i, filler="NA"),
    "upper": matrix(keep=lambda i, j: j >= i, filler=""),
    "upper, labelled": matrix(**LABELS, keep=lambda i, j: j >= i, filler=""),
    "strictly upper, labelled": matrix(**LABELS, keep=lambda i, j: j > i, filler=""),
    "no diagonal": matrix(**LABELS, keep=lambda i, j: j != i, filler="-"),
    "edges": (
        [["source", "target", "weight"], *([*NAMES[i : i + 2], f"{GRAPH[i, i + 1]:g}"] for i in range(4))],
        "similarity",
        GRAPH,
        NAMES,
    ),
}


def text(rows, separator=",", end="\n"):
    def quoted(cell):
        return f'"{cell}"' if separator[0] in cell or (separator == " " and not cell) else cell

    return "".join(separator.join(map(quoted, row)) + end for row in rows)


def with_commas(rows):
    return [[cell.replace(".", ",") for cell in row] for row in rows]


def padded(rows):
    return [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]


def workbook(rows, margin=0):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the data, of", 2020])
    sheet = book.create_sheet("data")
    for row in [[]] * margin + rows:
        cells = [float(cell) if re.fullmatch(r"(?!00)-?\d[\d.e-]*", cell) else cell or None for cell in row]
        sheet.append([None] * margin + cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(rows):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", text(rows))
    return file.getvalue()


WAYS = {
    "commas": text,
    "semicolons": lambda rows: text(rows, ";"),
    "tabs": lambda rows: text(rows, "\t"),
    "bars": lambda rows: text(rows, "|"),
    "spaces": lambda rows: text(rows, " "),
    "comma and space": lambda rows: text(rows, ", "),
    "decimal commas": lambda rows: text(with_commas(rows), ";"),
    "decimal commas, tabs": lambda rows: text(with_commas(rows), "\t"),
    "decimal commas, spaces": lambda rows: text(with_commas(rows), " "),
    "decimal commas, quoted": lambda rows: text(with_commas(rows)),
    "thousands": lambda rows: text(rows, ";").replace("1300.75", "1,300.75"),
    "thousands, points": lambda rows: text(with_commas(rows), ";").replace("1300,75", "1.300,75"),
    "all quoted": lambda rows: text([[f'"{cell}"' for cell in row] for row in rows]),
    "Windows": lambda rows: text(rows, end="\r\n").encode("cp1252"),
    "UTF-8 mark": lambda rows: text(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: text(rows, "\t", "\r\n").encode("utf-16"),
    "old Mac": lambda rows: text(rows, end="\r"),
    "no last line end": lambda rows: text(rows).rstrip("\n"),
    "empty rows": lambda rows: "\n" + text(rows, end="\n\n") + ",,,\n",
    "trailing separator": lambda rows: text(rows, end=",\n"),
    "padded": lambda rows: text(padded(rows)),
    "sep line": lambda rows: "sep=;\n" + text(rows, ";"),
    "title": lambda rows: "Survey of 2020\n\n" + text(rows),
    "title, spaces": lambda rows: "Survey of the towns that we visited in the spring\n" + text(rows, " "),
    "title in a cell": lambda rows: text(padded([["Survey"], [], *rows])),
    "comments": lambda rows: '# 5" rule, by hand\n' + text(rows[:3]) + "# checked\n" + text(rows[3:]),
    "gzip": lambda rows: gzip.compress(text(rows).encode()),
    "bzip2": lambda rows: bz2.compress(text(rows).encode(), 5),
    "xz": lambda rows: lzma.compress(text(rows).encode(), preset=0),
    "zip": zipped,
    "workbook": workbook,
    "workbook with a margin": lambda rows: workbook(rows, margin=2),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_table_reads_the_same(read, way):
    wrong = {}
    for table, (rows, kind, values, names) in TABLES.items():
        try:
            data = read(WAYS[way](rows), edges=table == "edges")
        except Exception as error:
            wrong[table] = repr(error)
            continue
        if (data.kind, data.names) != (kind, names) or not np.array_equal(data.dense(), values):
            wrong[table] = (data.kind, data.values.shape, data.names)
    assert wrong == {}


@pytest.mark.parametrize("name", ["cities.csv", "wine-correlations.csv"])
@pytest.mark.parametrize("way", WAYS)
def test_the_samples_read_the_same(read, samples, name, way):
    clean = load(samples / name)
    saved = read(WAYS[way]([line.split(",") for line in (samples / name).read_text("utf-8").splitlines()]))
    assert (saved.kind, saved.names) == (clean.kind, clean.names)
    assert np.array_equal(saved.values, clean.values)

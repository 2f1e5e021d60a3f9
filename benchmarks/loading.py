"""Time `load` against `pandas.read_csv` on the same text files, in the same run.

Run as: python benchmarks/loading.py [--objects 5000] [--points 1000000] [--repeats 3]

Each figure is the best CPU time of the repeats. With pyarrow, pandas makes no Python strings of the names, so
it is a stronger peer. Names below a heading cost more, since they are checked for repeats and kept as a
column.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from clusteraudit.data.load import load


def write(path: Path, values: np.ndarray, columns: list[str], number: str, corner: str = "") -> Path:
    row = ",".join([number] * len(columns))
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join([corner, *columns]) + "\n")
        file.writelines(f"s{index},{row % tuple(cells.tolist())}\n" for index, cells in enumerate(values))
    return path


def cases(path: Path, objects: int, points: int) -> Iterator[tuple[str, Path]]:
    rng = np.random.default_rng(0)
    distances = squareform(pdist(rng.random((objects, 5))))
    names = [f"s{index}" for index in range(objects)]
    yield f"{objects:,}-object matrix, 6 decimals", write(path, distances, names, "%.6f")
    yield f"{objects:,}-object matrix, 17 digits", write(path, distances, names, "%.17g")
    features = rng.normal(size=(points, 10))
    yield f"{points:,} points of 10 features", write(path, features, list("abcdefghij"), "%.6f")
    yield (
        "The same, with a heading above the names",
        write(path, features, list("abcdefghij"), "%.6f", "name"),
    )
    np.savetxt(path, features, "%.6f", ",", header=",".join("abcdefghij"), comments="")
    yield "The same without names", path


def seconds(read: Callable[[], object]) -> float:
    start = time.process_time()
    read()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=int, default=5000)
    parser.add_argument("--points", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for title, path in cases(Path(folder, "data.csv"), arguments.objects, arguments.points):
            readers = partial(load, path), partial(pd.read_csv, path, index_col=0)
            ours, theirs = np.min([[*map(seconds, readers)] for _ in range(arguments.repeats)], axis=0)
            print(f"{title}: {ours:.2f} s, pandas {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()

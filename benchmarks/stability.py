"""How often `stability` picks the right k, and how it compares with R's fpc::clusterboot.

python benchmarks/stability.py [battery] [drawn] [noise] [peer] [memory]

`battery` reads ../shared/stability, and `peer` needs R with fpc (Debian: r-cran-fpc).
"""

import csv
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import clusteraudit

ROOT = Path(__file__).resolve().parent.parent
TOOL = [sys.executable, "-m", "clusteraudit", "stability"]
ROUNDS = 3
DRAWN_SEED = 7
"""Other sets than these served to choose the thresholds."""

CLUSTERBOOT = """
suppressMessages(library(fpc))
words <- commandArgs(TRUE)
x <- as.matrix(read.csv(words[1], header = FALSE))
k <- as.integer(words[3])
found <- if (words[2] == "ward") {
  clusterboot(
    x, B = 100, clustermethod = hclustCBI, method = "ward.D2", k = k, scaling = FALSE, count = FALSE, seed = 1
  )
} else {
  clusterboot(x, B = 100, clustermethod = kmeansCBI, krange = k, runs = 10, count = FALSE, seed = 1)
}
cat(found$bootmean[unique(found$partition)])
"""


def mixture(rng):
    """Clusters of one shape, each placed near an earlier one, 3 to 8.5 standard deviations apart or more."""
    k, features, n = rng.integers(2, 11), rng.choice([2, 2, 2, 2, 3, 5, 10, 50]), rng.choice([250, 400, 600])
    gap, slack = 3 * 2 ** rng.uniform(0, 1.5), rng.choice([1.1, 1.5, 3])
    shape = rng.choice(["normal", "normal", "normal", "ellipse", "box", "bar", "heavy"])
    widths = np.exp(rng.uniform(-0.35, 0.35, k)) if rng.random() < 0.5 else np.ones(k)
    centres = np.zeros((1, min(features, rng.integers(2, 6))))
    while (placed := len(centres)) < k:
        near, way = rng.integers(placed), rng.normal(size=centres.shape[1])
        room = gap * (widths[placed] + widths[:placed]) / 2
        centre = centres[near] + way / np.linalg.norm(way) * room[near] * rng.uniform(1, slack)
        if (np.linalg.norm(centres - centre, axis=1) >= room).all():
            centres = np.vstack([centres, centre])
    sizes = 15 + rng.multinomial(n - 15 * k, rng.dirichlet(np.full(k, rng.choice([4, 100]))))
    clusters = []
    for centre, width, size in zip(centres, widths, sizes, strict=True):
        cloud = rng.normal(size=(size, features))
        if shape in ("box", "bar"):
            cloud = rng.uniform(-1.73, 1.73, cloud.shape)
        if shape == "heavy":
            cloud = 0.8 * rng.standard_t(5, cloud.shape)
        if shape in ("ellipse", "bar"):
            turn = np.linalg.qr(rng.normal(size=(features, features)))[0]
            cloud = cloud * np.exp(rng.uniform(-0.8, 0.25, features)) @ turn
        clusters.append(width * cloud + np.pad(centre, (0, features - len(centre))))
    return np.vstack(clusters), k


def stripes(rng):
    """Long clusters side by side, which k-means can cut stably."""
    k, n, length = rng.integers(2, 6), rng.choice([300, 600]), rng.uniform(2, 8)
    flat, gap = rng.random() < 0.4, rng.uniform(5, 10) * max(1, length / 3)
    clusters = []
    for place, size in enumerate(20 + rng.multinomial(n - 20 * k, rng.dirichlet(np.full(k, 8)))):
        cloud = rng.uniform(-1.73, 1.73, (size, 2)) if flat else rng.normal(size=(size, 2))
        clusters.append(cloud * [length * rng.uniform(0.5, 1), 1] + [rng.normal(0, length / 2), place * gap])
    return np.vstack(clusters), k


def packed(rng):
    """Normal clusters on a grid or a honeycomb, 3 to 5 standard deviations apart."""
    k, n = rng.integers(2, 11), rng.choice([300, 600])
    rows, columns = np.divmod(np.arange(k), np.ceil(np.sqrt(k)))
    places = (columns + rows % 2 / 2, 0.87 * rows) if rng.random() < 0.5 else (columns, rows)
    return rng.uniform(3, 5) * np.column_stack(places)[rng.integers(k, size=n)] + rng.normal(size=(n, 2)), k


def pebbles(rng):
    """Packed too, but domed or flat inside their hard edges, which touch or nearly so."""
    k, n = rng.integers(2, 11), rng.choice([300, 600])
    rows, columns = np.divmod(rng.integers(k, size=n), np.ceil(np.sqrt(k)))
    if rng.random() < 0.5:
        cloud, apart = rng.triangular(-1, 0, 1, (n, 2)), rng.uniform(1.3, 1.9)
    else:
        disc = np.sqrt(rng.random(n)) * np.exp(2j * np.pi * rng.random(n))
        cloud, apart = np.column_stack([disc.real, disc.imag]), rng.uniform(1.9, 2.6)
    return apart * np.column_stack([columns, rows]) + cloud, k


def uneven(rng):
    """Normal clusters that touch, with up to ten times the objects and three times the width of another."""
    k, features = rng.integers(2, 7), rng.choice([2, 2, 2, 3, 8])
    widths, shares, gap = 3 ** rng.random(k), 10 ** rng.random(k), rng.uniform(3, 6)
    centres = np.zeros((1, features))
    while (placed := len(centres)) < k:
        near, way = rng.integers(placed), rng.normal(size=features)
        room = gap * (widths[placed] + widths[:placed]) / 2
        centre = centres[near] + way / np.linalg.norm(way) * room[near] * rng.uniform(1, 1.3)
        if (np.linalg.norm(centres - centre, axis=1) >= room).all():
            centres = np.vstack([centres, centre])
    labels = rng.choice(k, 600, p=shares / shares.sum())
    return centres[labels] + widths[labels, None] * rng.normal(size=(600, features)), k


def nested(rng):
    """Far groups, each of one to three near clusters."""
    centres = []
    for group in range(rng.integers(2, 4)):
        parts = rng.integers(1, 4)
        angles = rng.uniform(0, 7) + 2 * np.pi * np.arange(parts) / parts
        centres += list(20 * np.exp(2j * group) + rng.uniform(2, 3.5) * np.exp(1j * angles))
    places = rng.choice(centres, 500)
    return np.column_stack([places.real, places.imag]) + rng.normal(size=(500, 2)), len(centres)


def slanted(rng):
    """Tiles with narrow gaps, or normal clusters, sheared so that k-means may cut beside the valley."""
    k, n = rng.integers(2, 5), rng.choice([400, 600])
    places = np.column_stack(np.divmod(rng.integers(k, size=n), 2))
    if rng.random() < 0.5:
        points = rng.uniform(1.1, 1.4) * places + rng.random((n, 2))
    else:
        points = rng.uniform(4, 6) * places + rng.normal(size=(n, 2))
    return points @ [[1, rng.uniform(-0.5, 0.5)], [0, rng.uniform(0.7, 1.3)]], k


def trailing(rng):
    """Clusters far apart, with skewed or heavy tails or among strays, which k-means can cut off stably."""
    k, features = rng.integers(2, 6), rng.choice([2, 2, 3, 10])
    size = rng.choice([300, 600]), features
    shape = rng.choice(["skewed", "heavy", "strays"])
    cloud = {
        "skewed": rng.lognormal(0, 0.6, size),
        "heavy": rng.standard_t(3, size),
        "strays": rng.normal(size=size),
    }[shape]
    places = np.column_stack(np.divmod(rng.integers(k, size=size[0]), 2))
    cloud[:, :2] += rng.uniform(7, 12) * places
    if shape == "strays":
        strays = rng.random(size[0]) < rng.uniform(0.02, 0.15)
        cloud[strays] = rng.uniform(cloud.min(axis=0) - 4, cloud.max(axis=0) + 4, size)[strays]
    return cloud, k


def one_cloud(rng):
    n, features = size = rng.choice([100, 300, 600, 1000]), rng.choice([1, 2, 2, 2, 2, 3, 5, 10, 100, 400])
    normal = rng.normal(size=size)
    shapes = [
        *(normal, rng.random(size), rng.random(size), rng.random(size)),
        normal + rng.uniform(0.5, 3) * rng.normal(size=(n, 1)),  # correlated
        normal / np.linalg.norm(normal, axis=1)[:, None] * rng.random((n, 1)) ** (1 / features),  # a ball
        rng.lognormal(0, rng.uniform(0.5, 1), size),
        rng.exponential(size=size),
        rng.standard_t(3, size),
    ]
    cloud = shapes[rng.integers(len(shapes))]
    cloud[:, 0] *= rng.choice([1, 1, 4])
    return cloud, 1


def drawn_sets(seed, rounds):
    rng = np.random.default_rng(seed)
    makers = [mixture, mixture, stripes, packed, pebbles, uneven, uneven, nested, slanted, trailing]
    makers += [one_cloud] * 5
    return [(make.__name__, *make(rng)) for make in makers * rounds]


def score(sets):
    tally = Counter()
    for name, points, k in sets:
        found = clusteraudit.stability("k-means", points, k=range(2, 13), jobs=1)
        chosen = 1 if found.best is None else found.leader.k
        outcome = "right" if chosen == k else "too few" if chosen < k else "too many"
        tally["with clusters" if k > 1 else "without", outcome] += 1
        if chosen != k:
            print(f"  {name}: {chosen} for {k}", flush=True)
    for (kind, outcome), how_many in sorted(tally.items()):
        print(f"{kind}, {outcome}: {how_many}")


def battery(folder):
    shared = ROOT.parent / "shared" / "stability"
    with (shared / "battery.csv").open() as table, np.load(shared / "battery.npz") as arrays:
        score((row["name"], arrays[row["name"]], int(row["k"])) for row in csv.DictReader(table))


def drawn(folder):
    score(drawn_sets(DRAWN_SEED, 10))


def noise(folder):
    """The hardest case for false alarms: seven algorithms at five k, all seeking valleys in a flat square."""
    rng = np.random.default_rng(3)
    squares = [rng.random((rng.choice([200, 400, 600]), 2)) for _ in range(30)]
    alarms = sum(
        clusteraudit.recommend(data=each, k="2-6", resamples=20, jobs=1).picks[0].setting.supported
        for each in squares
    )
    print(f"recommend supports a setting on {alarms} of {len(squares)} uniform squares")


def timed(command):
    """Its output, and the seconds on the clock and of all its processes."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, before = time.perf_counter(), used()
    output = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    return output, time.perf_counter() - start, used() - before


def groups(folder, n, spread):
    rng, path = np.random.default_rng(0), folder / f"groups-{n}-{spread}.csv"
    centres = spread * rng.normal(size=(5, 10))
    np.savetxt(path, centres[rng.integers(5, size=n)] + rng.normal(size=(n, 10)), "%.6f", ",")
    return str(path)


def peer(folder):
    (script := folder / "clusterboot.R").write_text(CLUSTERBOOT)
    cases = [("k-means", 10_000, 2, ROUNDS), ("ward", 3000, 2, ROUNDS)]
    for algorithm, n, spread, rounds in [*cases, ("k-means", 500, 0.7, 1), ("ward", 500, 0.7, 1)]:
        data = groups(folder, n, spread)
        ours = [*TOOL, data, "--algo", algorithm, "-k", "5", "--format", "json"]
        runs = [(timed(ours), timed(["Rscript", str(script), data, algorithm, "5"])) for _ in range(rounds)]
        found = [each["jaccard"] for each in json.loads(runs[0][0][0])["settings"][0]["clusters"]]
        gap = np.abs(found - np.array(runs[0][1][0].split(), dtype=float)).max()
        (wall, cpu), (their_wall, their_cpu) = (
            [statistics.median(run[side][figure] for run in runs) for figure in (1, 2)] for side in (0, 1)
        )
        print(
            f"{algorithm} on {n:,}: {wall:.2f} s ({cpu:.2f} CPU), "
            f"R {their_wall:.2f} s ({their_cpu:.2f} CPU), "
            f"{their_wall / wall:.1f} times faster. Jaccard from {min(found):.2f}, within {gap:.3f} of R's",
            flush=True,
        )


def memory(folder):
    command = [*TOOL, groups(folder, 100_000, 2), "--algo", "k-means", "-k", "5", "--format", "json"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
            time.sleep(0.05)
    seconds = time.perf_counter() - start
    print(f"100,000 points: {seconds:.0f} s, {peak / 2**20:.0f} MiB, exit {process.returncode}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (battery, drawn, noise, peer, memory)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))

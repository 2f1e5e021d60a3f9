"""Whole commands at default settings, each as a ratio to a peer in the same run.

python benchmarks/speed.py [counterexample] [trials] [commands] [large] [sizes]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

ROOT = Path(__file__).resolve().parent.parent
TOOL = [sys.executable, "-m", "clusteraudit"]
PEERS = [sys.executable, str(ROOT / "benchmarks" / "peers.py")]


def seconds(command, repeats=1):
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def seconds_and_memory(command):
    """Wall time, and the most MiB that any one process held."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children(True))))
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, peak / 2**20


def unit():
    return seconds([sys.executable, "-c", "import scipy.cluster.hierarchy"], 7)


def points(folder, n, features):
    """Five overlapping groups."""
    rng, path = np.random.default_rng(n), folder / f"points-{n}.npy"
    np.save(
        path, rng.normal(size=(n, features)) + 2 * rng.normal(size=(5, features))[rng.integers(5, size=n)]
    )
    return str(path)


def cpu_seconds(command):
    """With what it printed. For commands of one process, whose wall time on an idle machine this is."""
    before = os.times()
    printed = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), printed


def counterexample(folder):
    """A search of Hypothesis's that gives up counts, in its favour, as if it had found one by then."""
    ratios = {"Hypothesis": [], "tuned": []}
    for method, law in (
        ("complete", "consistency"),
        ("average", "consistency"),
        ("average", "order-consistency"),
    ):
        check = [*TOOL, "check", "--algo", f"{method}-linkage", "-k", "3", "--law", law, "--seed"]
        runs = [cpu_seconds([*check, str(seed)]) for seed in range(5)]
        assert all("counterexample" in printed for _, printed in runs)
        ours = statistics.median(took for took, _ in runs)
        print(f"{law} of {method} linkage: {ours:.2f} s")
        for name, more in zip(ratios, ([], ["tuned"]), strict=True):
            runs = [cpu_seconds([*PEERS, "hypothesis", method, law, str(seed), *more]) for seed in range(3)]
            peer, misses = statistics.median(took for took, _ in runs), sum(bool(said) for _, said in runs)
            ratios[name].append(peer / ours)
            print(f"  {name}: {peer:.1f} s, {peer / ours:.0f} times as long; none found in {misses} of 3")
    for name, each in ratios.items():
        print(
            f"counterexample, geometric mean: {statistics.geometric_mean(each):.0f} times sooner than {name}"
        )


def trials(folder):
    file, laws = points(folder, 2000, 8), "scale-invariance,consistency,order-consistency"
    options = ["--algo", "single-linkage", "-k", "3", "--scope", "data", "--law", laws, "--trials", "200"]
    rounds = [
        (seconds([*TOOL, "check", file, *options]), seconds([*PEERS, "loop", file, "200"])) for _ in range(5)
    ]
    ours, peer = np.median(rounds, axis=0)
    least, middle, most = np.quantile([theirs / mine for mine, theirs in rounds], [0, 0.5, 1])
    print(
        f"600 trials on 2,000 points: {ours:.1f} s, plain loop {peer:.1f} s, "
        f"{middle:.1f} times faster ({least:.1f} to {most:.1f})"
    )


def commands(folder):
    one = unit()
    print(f"one unit: {one:.2f} s")
    for words, repeats in (
        ("--help", 7),
        ("check samples/iris.npy --algo single-linkage -k 3", 3),
        ("taxonomy -k 3", 1),
    ):
        print(f"{words}: {seconds([*TOOL, *words.split()], repeats) / one:.2f} units")


def large(folder):
    one = unit()
    took, memory = seconds_and_memory(
        [*TOOL, "check", points(folder, 100_000, 16), "--algo", "kmeans", "-k", "5"]
    )
    print(f"KMeans on 100,000 points: {took / one:.0f} units, {memory:.0f} MiB")


def sizes(folder):
    """Every command on a usual input, and on one ten times as large."""
    one, files = unit(), [points(folder, n, 8) for n in (200, 2000)]
    api = (
        "import sys, numpy, clusteraudit; clusteraudit.check('average-linkage', numpy.load(sys.argv[1]), k=3)"
    )
    for words in (
        "check {} --algo average-linkage -k 3",
        "check {} --algo average-linkage -k 3 --format json --output OUT",
        "check {} --algo average-linkage -k 3 --format html --output OUT",
        "cluster {} --algo spectral -k 3",
        "taxonomy {} --algo single-linkage --algo ward -k 3",
        "recommend {} --require scale-invariance --require hierarchy -k 3",
        "measure {} --measure silhouette -k 3",
        "overfit {} --algo nnc --algo k-means --objective wss -k 3",
        "Python",
    ):
        runs = ([*TOOL, *words.format(file).replace("OUT", str(folder / "report")).split()] for file in files)
        runs = ([sys.executable, "-c", api, file] for file in files) if words == "Python" else runs
        figures = [seconds_and_memory(run) for run in runs]
        print(words, *(f"{took / one:.0f} units, {memory:.0f} MiB" for took, memory in figures), sep=" | ")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (counterexample, trials, commands, large, sizes)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))

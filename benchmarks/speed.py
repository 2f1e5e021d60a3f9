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
        took = seconds([*TOOL, *words.split()], repeats)
        print(f"{words}: {took:.2f} s, {took / one:.2f} units")


def large(folder):
    one = unit()
    took, memory = seconds_and_memory(
        [*TOOL, "check", points(folder, 100_000, 16), "--algo", "kmeans", "-k", "5"]
    )
    print(f"KMeans on 100,000 points: {took:.1f} s, {took / one:.0f} units, {memory:.0f} MiB")


# Each command, and the same call in Python.
SIZED = {
    "check {} --algo average-linkage -k 3": "check('average-linkage', x, k=3)",
    "check {} --algo average-linkage -k 3 --output OUT.html": None,
    "check {} --algo kmeans -k 5": "check('kmeans', x, k=5)",
    "batch CONFIG": "run_batch(config)",
    "cluster {} --algo spectral -k 3": "cluster('spectral', x, k=3)",
    "stability {} --algo k-means -k 2-8": "stability('k-means', x, k=range(2, 9))",
    "recommend {}": "recommend(data=x)",
    "taxonomy {} --algo single-linkage --algo ward -k 3": "taxonomy(['single-linkage', 'ward'], x, k=3)",
    "measure {} --measure silhouette -k 3": "measure('silhouette', x, k=3)",
    "overfit {} --algo nnc --algo k-means --objective wss -k 3": (
        "overfit(['nnc', 'k-means'], x, objective='wss', k=3)"
    ),
}


def sizes(folder):
    """Every command on a usual input, and on one ten times as large."""
    files, config = [points(folder, n, 8) for n in (200, 2000)], folder / "audits.yaml"
    for words, call in SIZED.items():
        figures = []
        for file in files:
            config.write_text(f"audits: [{{algo: [ward, k-means], data: {file}, k: 3, laws: [consistency]}}]")
            line = words.format(file).replace("OUT", str(folder / "report")).replace("CONFIG", str(config))
            took, memory = seconds_and_memory([*TOOL, *line.split()])
            start = f"import numpy, clusteraudit; x, config = numpy.load({file!r}), {str(config)!r}"
            python = (
                f"{seconds([sys.executable, '-c', f'{start}; clusteraudit.{call}']):.1f} s" if call else ""
            )
            figures.append(f"{took:.1f} s, {memory:.0f} MiB | {python}")
        print(words, *figures, sep=" | ", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (counterexample, trials, commands, large, sizes)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))

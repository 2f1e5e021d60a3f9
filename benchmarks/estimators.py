"""Whole audits of real estimators, beside those of an earlier commit. It needs git and the `bench` extra.

python benchmarks/estimators.py [--commit 3807f8e] [--rounds N] [--first-seed S]
"""

import argparse
import compileall
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.datasets import load_wine, make_blobs

ROOT = Path(__file__).resolve().parent.parent


def checkout(commit, folder):
    folder.mkdir()
    archive = subprocess.run(
        ["git", "archive", commit, "clusteraudit"], cwd=ROOT, check=True, capture_output=True
    )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def audit(tree, words):
    """Seconds, and the verdict for each law and scope."""
    command, start = (
        [sys.executable, "-m", "clusteraudit", "check", *words, "--format", "json"],
        time.perf_counter(),
    )
    output = subprocess.run(command, cwd=tree, check=True, capture_output=True).stdout
    seconds = time.perf_counter() - start
    return seconds, {(each["law"], each["scope"]): each["verdict"] for each in json.loads(output)["results"]}


def against(verdicts):
    return {cell for cell, verdict in verdicts.items() if verdict in ("violated", "not-reached")}


def compare(name, words, earlier, seeds):
    rounds, lost, gained = [], [], []
    for seed in seeds:
        seeded = [*words, "--seed", str(seed)]
        then, old = audit(earlier, seeded)
        named, new = audit(ROOT, [*seeded, "--law", ",".join(dict.fromkeys(law for law, _ in old))])
        rounds.append((then, named, audit(ROOT, seeded)[0]))
        lost += [(seed, *cell) for cell in against(old) - against(new)]
        gained += [(seed, *cell) for cell in against(new) - against(old)]
    then, named, default = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{name}: {then:.1f} s then; with its laws {named:.1f} s ({then / named:.1f} times faster); "
        f"with all laws {default:.1f} s ({then / default:.1f} times faster)\n"
        f"  violations lost: {lost}\n  violations gained: {gained}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="3807f8e")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.rounds)
    with tempfile.TemporaryDirectory() as scratch:
        earlier = checkout(options.commit, Path(scratch, "earlier"))
        for tree in (earlier, ROOT):  # as an installed package is
            compileall.compile_dir(tree / "clusteraudit", quiet=1)
        wine, blobs = f"{scratch}/wine.npy", f"{scratch}/blobs.npy"
        np.save(wine, load_wine().data)
        np.save(blobs, make_blobs(2000, 8, centers=5, cluster_std=2.5, random_state=options.first_seed)[0])
        compare("KMeans on wine", [wine, "--algo", "kmeans", "-k", "3"], earlier, seeds)
        compare("HDBSCAN on 2,000 points", [blobs, "--algo", "hdbscan"], earlier, seeds)


if __name__ == "__main__":
    main()

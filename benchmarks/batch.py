"""Time one batch on 1 core and on 2, and see how its memory grows with the number of audits.

Run as: python benchmarks/batch.py [--audits 200] [--trials 100]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import yaml

IRIS = Path(__file__).resolve().parent.parent / "samples" / "iris.npy"
ALGORITHMS = ["single-linkage", "complete-linkage", "average-linkage", "ward", "mst-cuts"]
LAWS = ["scale-invariance", "consistency", "order-consistency"]
MIB = 2**20


@dataclass
class Run:
    seconds: float
    main: int
    worker: int
    """Peak resident bytes of the main process, and of the largest worker."""
    report: bytes


def run(folder: Path, audits: int, trials: int, jobs: int) -> Run:
    seeds = list(range(audits // len(ALGORITHMS)))
    entry = {"algo": ALGORITHMS, "seed": seeds, "k": 3, "data": str(IRIS), "laws": LAWS, "trials": trials}
    (folder / "audits.yaml").write_text(yaml.safe_dump({"audits": [entry]}), encoding="utf-8")
    command = [
        sys.executable,
        "-m",
        "clusteraudit",
        "batch",
        "audits.yaml",
        f"--jobs={jobs}",
        "-o",
        "out.txt",
    ]
    main = worker = 0
    start = time.perf_counter()
    with psutil.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as batch:
        while batch.poll() is None:
            with suppress(psutil.NoSuchProcess):
                main = max(main, batch.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in batch.children())])
            time.sleep(0.1)
    if batch.returncode:
        sys.exit(f"The batch exited with {batch.returncode}.")
    return Run(time.perf_counter() - start, main, worker, (folder / "out.txt").read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=200)
    parser.add_argument("--trials", type=int, default=100)
    arguments = parser.parse_args()
    audits, fewer = arguments.audits, max(len(ALGORITHMS), arguments.audits // 4)
    with tempfile.TemporaryDirectory() as folder:
        one, two, small = (
            run(Path(folder), count, arguments.trials, jobs)
            for count, jobs in ((audits, 1), (audits, 2), (fewer, 2))
        )
    ratio = one.seconds / two.seconds
    print(f"{audits} audits: {one.seconds:.1f} s on 1 core, {two.seconds:.1f} s on 2, ratio {ratio:.2f}")
    print(f"The two reports are {'identical' if one.report == two.report else 'DIFFERENT'}.")
    for count, each in ((fewer, small), (audits, two)):
        print(f"{count} audits: main process {each.main / MIB:.0f} MiB, worker {each.worker / MIB:.0f} MiB")
    print(f"The main process keeps {(two.main - small.main) / (audits - fewer) / 1024:.0f} KiB per audit.")


if __name__ == "__main__":
    main()

"""The presets of the later papers over several seeds, and their time against that of the whole taxonomy.

python -m benchmarks.published [SEEDS [PRESET...]]

Each witness is confirmed by tests/published/plain.py, which shares no code with the product.

It enumerates partitions in exact fractions, builds trees from their definitions, and fails on a tie. For
outer and inner richness it runs a population search over the free values, which is evidence and not proof.
"""

import json
import resource
import statistics
import subprocess
import sys
from collections import Counter

from tests.published import plain

COMMANDS = {
    "properties": "taxonomy -k 3 --preset properties",
    "weighted": "taxonomy -k 3 --preset weighted",
    "hierarchical": "taxonomy -k 3 --preset hierarchical",
    "graph-quality": "measure --preset graph-quality",
}
MOST_OBJECTS = 8


def run(command, seed):
    """The audits, and the CPU seconds that they took in one process."""
    words = [sys.executable, "-m", "clusteraudit", *command.split(), "--seed", str(seed)]
    start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([*words, "--jobs", "1", "--format", "json"], capture_output=True, check=True)
    return json.loads(done.stdout)["audits"], sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start


def faults_of(audit, tally, differing):
    name, witnesses = audit["algorithm"], {}
    for result in audit["results"]:
        if witness := result.get("witness"):
            witnesses[result["law"]] = witness
            tally["witnesses"] += 1
            tally["largest"] = max(tally["largest"], plain.size(witness))
            if plain.size(witness) > MOST_OBJECTS:
                yield f"{name}, {result['law']}: {plain.size(witness)} objects"
            elif not plain.confirms(name, witness):
                yield f"{name}, {result['law']}: not confirmed"
    for claim in audit.get("claims", ()):
        tally[claim["standing"]] += 1
        if claim["standing"] != "confirmed":
            differing[name, claim["law"], claim["standing"]] += 1
            if claim["law"] not in witnesses:
                yield f"{name}, {claim['law']}: {claim['standing']}, with no witness"


def main(seeds, presets):
    unit, faults = run("taxonomy -k 3", 0)[1], 0
    print(f"taxonomy -k 3: {unit:.1f} CPU seconds")
    for preset in presets:
        tally, differing, times = Counter(), Counter(), []
        for seed in range(seeds):
            audits, seconds = run(COMMANDS[preset], seed)
            times.append(seconds)
            for fault in (each for audit in audits for each in faults_of(audit, tally, differing)):
                faults += 1
                print(f"seed {seed}, {fault}", flush=True)
        ratios = f"median {statistics.median(times) / unit:.2f}, most {max(times) / unit:.2f}"
        print(f"{preset}: time against that, {ratios}; over {seeds} seeds, {dict(tally)}", flush=True)
        for cell, times_seen in differing.items():
            print(f"  {', '.join(cell)}: on {times_seen} of {seeds} seeds")
    return f"{faults} faults" if faults else None


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 10, sys.argv[2:] or COMMANDS))

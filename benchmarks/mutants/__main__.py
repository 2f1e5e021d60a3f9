"""Audits mutants of correct algorithms, and gives Hypothesis the same CPU time.

python -m benchmarks.mutants {tuning,held-out} --cache FOLDER [--each N] [--quick]

It needs cosmic-ray. Results are kept in FOLDER, so a run can be resumed or made larger. Empty it when the
search changes.
"""

import argparse
import difflib
import hashlib
import json
import os
import resource
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.first_find import first_find
from benchmarks.mutants import algorithms, mutate, rival
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.spec import SubjectSpec

MORE = 10
MEMORY = 4 << 30


def _cpu():
    return sum(os.times()[:4])


def _function(name, source):
    exec(source, space := {})
    return space[name]


def _cached(folder, key, work):
    file = folder / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    if not file.exists():
        file.write_text(json.dumps(work()))
    return json.loads(file.read_text())


def _audit(folder, name, source, laws, trials=None):
    """The first law that is violated, with the original as --same-as, and the CPU time that it took."""
    _, takes, k, _ = algorithms.ALGORITHMS[name]
    (folder / "original.py").write_text(mutate.source_of(name))
    (folder / "mutant.py").write_text(source)
    common = {"folder": str(folder), "timeout": 5.0}
    original = SubjectSpec(f"original.py:{name}", **common)
    start = _cpu()
    with open_subject(SubjectSpec(f"mutant.py:{name}", takes=takes, same_as=original, **common)) as subject:
        found = first_find(subject, laws, k, 0, trials)
    return found, _cpu() - start


def _budget(folder, name):
    """The CPU time of the original's own audit: for agreement, and for its laws."""
    source = mutate.source_of(name)
    audits = [_audit(folder, name, source, laws) for laws in (["agreement"], algorithms.ALGORITHMS[name][3])]
    assert not any(found for found, _ in audits), f"{name} is not correct: {audits}"
    return [seconds for _, seconds in audits]


def _is_viable(name, source):
    """Whether it answers on one plain input. Any test at all finds the others."""
    _, takes, k, _ = algorithms.ALGORITHMS[name]
    points = np.random.default_rng(0).normal(size=(12, 2)) + 4 * (np.arange(12) % 3)[:, None]
    try:
        function = _function(name, source)
    except SyntaxError:  # such as `a @ not b`
        return False
    return rival.answer(function, rival.of_points(points, takes), takes, k) is not None


def _contest(folder, name, source, budget, quick):
    _, takes, k, laws = algorithms.ALGORITHMS[name]
    found = _audit(folder, name, source, ["agreement", *(() if quick else laws)])[0]
    seconds = budget[0] if quick else sum(budget)
    longest = seconds if found or quick else max(seconds, MORE * budget[0])
    functions = _function(name, source), getattr(algorithms, name)
    took = rival.seconds_to_tell(*functions, source, takes, k, longest)
    told = found or took is not None
    if not told and not quick:
        told = _audit(folder, name, source, ["agreement"], MORE * 1000)[0]
    return {"told": bool(told), "clusteraudit": found, "hypothesis": took is not None and took <= seconds}


def _change(name, source):
    lines = difflib.ndiff(mutate.source_of(name).splitlines(), source.splitlines())
    return " ".join(line[1:].strip() for line in lines if line.startswith("+"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=mutate.HALVES)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--each", type=int, default=6, help="viable mutants of each algorithm")
    parser.add_argument("--quick", action="store_true", help="only --same-as, and no larger budgets")
    options, totals = parser.parse_args(), Counter()
    folder = options.cache.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    threadpool_limits(1)
    samples = {
        name: list(
            islice(
                (each for each in mutate.mutants(name, options.half) if _is_viable(name, each)), options.each
            )
        )
        for name in algorithms.ALGORITHMS
    }
    for turn in range(options.each):
        for name, source in ((name, sample[turn]) for name, sample in samples.items() if turn < len(sample)):
            budget = _cached(folder, mutate.source_of(name), lambda name=name: _budget(folder, name))
            arguments = folder, name, source, budget, options.quick
            result = _cached(folder, f"{options.quick}{source}", lambda given=arguments: _contest(*given))
            totals.update(["mutants", *(key for key, value in result.items() if value)])
            if not all(result.values()):
                print(f"{name}: {_change(name, source)}\n    {result}", flush=True)
        print(f"After {turn + 1} of each: {dict(totals)}", flush=True)


if __name__ == "__main__":
    main()

"""Audits every planted fault and every correct subject, at the default budget.

python -m benchmarks.faults [faults] [manners] [graphs] [correct] [rivals] [guarded] [rare]
    [--seeds N] [--first-seed S] [--jobs J]
"""

import argparse
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

import clusteraudit
from benchmarks.faults import estimators, graphs, guarded, rare, rivals, subjects
from benchmarks.first_find import first_find
from clusteraudit.results.codec import Place, witness_json
from clusteraudit.subjects import open_subject
from clusteraudit.subjects.spec import SubjectSpec
from tests.graphs import reference as graph_reference
from tests.reference import is_valid, is_valid_in_manner


def audit(name, takes, data=None, **settings):
    return clusteraudit.check(f"{subjects.__file__}:{name}", data, takes=takes, jobs=1, **settings)


def stored(result):
    with tempfile.TemporaryDirectory() as folder:
        record = witness_json(result.witness, Place(Path(folder)))
        for run in filter(None, (record["before"], record.get("after"))):
            if "input_file" in run:
                run["input"] = np.load(run["input_file"]).tolist()
    return record


def hunt(seeds, name):
    """On how many seeds the fault's law alone is violated, with a witness that a plain check confirms."""
    _, law, takes = subjects.FAULTS[name]
    results = [audit(name, takes, k=3, laws=[law], seed=seed).result(law) for seed in seeds]
    found = [
        each
        for each in results
        if each.verdict.is_against and is_valid(stored(each), getattr(subjects, name))
    ]
    return len(found), max((each.trials for each in found), default=0)


def hunt_behind_guard(file, faults, seeds, name):
    """On how many seeds the full judge finds a violation of its law."""
    _, law, takes = faults[name]
    with open_subject(SubjectSpec(f"{file}:{name}", takes=takes)) as subject:
        return sum(first_find(subject, [law], 3, seed) == law for seed in seeds), None


def hunt_in_manner(seeds, name):
    law, settings = estimators.FAULTS[name]
    algo, average = f"{estimators.__file__}:{name}", partial(subjects.cut, method="average")
    results = [
        clusteraudit.check(algo, k=3, laws=[law], seed=seed, jobs=1, **settings).result(law) for seed in seeds
    ]
    violated = [each for each in results if each.verdict == "violated"]
    found = [
        each for each in violated if is_valid_in_manner(stored(each), getattr(estimators, name), average)
    ]
    return len(found), max((each.trials for each in found), default=0)


def hunt_in_graphs(seeds, name):
    _, law, takes = graphs.FAULTS[name]
    check = partial(clusteraudit.check, f"{graphs.__file__}:{name}", k=3, takes=takes, laws=[law], jobs=1)
    violated = [each for seed in seeds if (each := check(seed=seed).result(law)).verdict == "violated"]
    found = [each for each in violated if graph_reference.is_valid(stored(each), getattr(graphs, name))]
    return len(found), max((each.trials for each in found), default=0)


def false_alarms_in_graphs(seeds, name):
    """In general, and on an unweighted graph."""
    laws, takes = graphs.CORRECT[name]
    check = partial(clusteraudit.check, f"{graphs.__file__}:{name}", takes=takes, laws=laws, jobs=1)
    audits = (check(graphs.tied_graph(seed), k=2 + seed % 3, seed=seed) for seed in seeds)
    return Counter(each.verdict for found in audits for each in found.results)


def false_alarms_in_manner(seeds, name):
    algo, laws = f"{estimators.__file__}:{name}", estimators.CORRECT[name]
    audits = (clusteraudit.check(algo, k=2 + seed % 3, laws=laws, seed=seed, jobs=1) for seed in seeds)
    return Counter(each.verdict for found in audits for each in found.results)


def false_alarms(seeds, name):
    """In general, and on a small grid of points, which is full of ties and duplicates."""
    laws, takes = subjects.CORRECT[name]
    verdicts = Counter()
    for seed in seeds:
        rng = np.random.default_rng(seed)
        grid = rng.integers(rng.integers(3, 7), size=(rng.integers(12, 40), 2)) * rng.choice([1, 0.1])
        results = audit(name, takes, grid, k=2 + seed % 3, laws=laws, seed=seed).results
        verdicts.update(each.verdict for each in results if each.law in laws)
    return verdicts


def hunts(pool, seeds, search, faults):
    """Each fault is registered with its law, and some with their sort before it."""
    for (name, marks), (found, trials) in zip(
        faults.items(), pool.map(partial(search, seeds), faults), strict=True
    ):
        sort, law = marks[:2] if len(marks) == 3 else ("", marks[0])
        by = f", by trial {trials}" if trials else ""
        print(f"{sort:20}{name:40}{law:28}{found}/{len(seeds)}{by}", flush=True)


def alarms(pool, seeds, search, names):
    for name, verdicts in zip(names, pool.map(partial(search, seeds), names), strict=True):
        print(f"{name:40}{dict(sorted(verdicts.items()))}", flush=True)


def contests(pool, seeds, rival, faults):
    found = [name for name, hit in zip(faults, pool.map(rival, faults), strict=True) if hit]
    print(f"{rival.__name__} {len(found)} of {len(faults)}: {', '.join(found)}", flush=True)


PARTS = {
    "faults": [(hunts, hunt, subjects.FAULTS)],
    "guarded": [(hunts, partial(hunt_behind_guard, guarded.__file__, guarded.GUARDED), guarded.GUARDED)],
    "rare": [(hunts, partial(hunt_behind_guard, rare.__file__, rare.RARE), rare.RARE)],
    "manners": [
        (hunts, hunt_in_manner, estimators.FAULTS),
        (alarms, false_alarms_in_manner, estimators.CORRECT),
    ],
    "graphs": [(hunts, hunt_in_graphs, graphs.FAULTS), (alarms, false_alarms_in_graphs, graphs.CORRECT)],
    "correct": [(alarms, false_alarms, subjects.CORRECT)],
    "rivals": [
        (contests, rival, subjects.FAULTS)
        for rival in (rivals.hypothesis_finds, rivals.check_estimator_finds)
    ],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}")
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    with ProcessPoolExecutor(options.jobs) as pool:
        for part in options.parts:
            for show, search, names in PARTS[part]:
                show(pool, seeds, search, names)


if __name__ == "__main__":
    main()

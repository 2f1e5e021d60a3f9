"""Writes a script for each sort of subject and law. Each must fail on the fault, and pass once it is mended.

python -m benchmarks.scripts [PART OF A NAME]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import clusteraudit

rng = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        'odd "name"\n': rng.normal(size=30),
        "whole": rng.integers(99, size=30),
        "category": pd.Categorical(rng.choice(["x", 'y"z'], 30)),
        "text": rng.choice(["p", "q'"], 30),
        "nullable": pd.array(rng.integers(999, size=30), "Int64"),
    }
)
ODD_TEXT = {"note": '"""\'\\N é\n'}
ON_FRAME = {"takes": "frame", "data": FRAME}
MANNERS = "precomputed-agreement,predict-agreement,refit-invariance,weights-as-repeats"


def case(subject, laws, **more):
    return {"algorithm": subject, "laws": laws, "takes": "distance", "k": 3, "trials": 40, **more}


def program(fault, law):
    command = f"{sys.executable} -S program.py --in={{input}} {{fault}}"
    return case(None, law, command=command, params={"fault": fault}, trials=8)


CASES = [
    case("subjects.py:complete", "consistency,inner-consistency,mst-coherence,path-coherence"),
    case("subjects.py:complete", "consistency", data=rng.normal(size=(400, 2)), scope="data"),
    case("subjects.py:complete", "agreement", same_as="single-linkage"),
    case("subjects.py:complete", "agreement", same_as="sound/subjects.py:complete"),
    case("subjects.py:complete", "agreement", same_as="agglomerative", same_as_params={"linkage": "single"}),
    case("subjects.py:linkage", "consistency,tree-consistency,height-monotonicity,height-stability"),
    case("subjects.py:reordered", "tree-locality,cut-locality,tree-outer-consistency,outer-consistency"),
    case("subjects.py:crosses", "hierarchy,separability,separation-detection,weight-robustness"),
    case("subjects.py:partition", "scale-invariance,order-consistency,permutation-invariance"),
    case("subjects.py:partition", "cluster-count,duplicates-together,input-unchanged", params=ODD_TEXT),
    *(
        case(f"subjects.py:{name}", "no-crash", timeout=2)
        for name in ("crashes", "loses_one", "dies", "hangs", "rarely_crashes")
    ),
    *(case(f"subjects.py:{name}", "determinism") for name in ("unseeded", "remembers", "hashes", "threads")),
    case("no-name.py:on_points", "translation-invariance,rotation-invariance", takes="points"),
    case("subjects:on_points", "column-order-invariance,representation-invariance", takes="points"),
    case("subjects.py:on_frame", "permutation-invariance,input-unchanged", **ON_FRAME),
    *(
        case("subjects.py:on_graph", "connected-clusters,representation-invariance", takes=kind)
        for kind in ("graph", "csr-matrix", "networkx", "igraph")
    ),
    *(case(f"subjects.py:{name}", MANNERS, takes="points") for name in ("Model", "model")),
    case("subjects.R:tree", "consistency,height-stability"),
    case("subjects.R:chatty", "consistency", params=ODD_TEXT),
    case("subjects.R:groups", "consistency"),
    *(case(f"subjects.R:{name}", "no-crash", timeout=2) for name in ("crashes", "hangs")),
    case("subjects.R:remembers", "determinism"),
    case("subjects.R:on_frame", "permutation-invariance", scope="data", **ON_FRAME),
    program("unit", "scale-invariance"),
    program("crash", "no-crash"),
    program("write", "input-unchanged"),
    case(None, "scale-invariance,consistency,ranking-scale-invariance", measure="subjects.py:spread"),
]


def lay_out(folder):
    shutil.copytree(Path(__file__).parent, folder, dirs_exist_ok=True)
    code = (folder / "subjects.py").read_text()
    (folder / "no-name.py").write_text(code)
    (folder / "sound").mkdir()
    (folder / "sound/subjects.py").write_text(code.replace('"MENDED" not in os.environ', "False"))


def outcome(script, **environment):
    """The script's exit code, and the sort of error that it ended in."""
    done = subprocess.run(
        [sys.executable, script], env=os.environ | environment, cwd="/", capture_output=True, text=True
    )
    return done.returncode, done.stderr.rstrip().rpartition("\n")[2].partition(":")[0]


def main(wanted=""):
    lay_out(folder := Path(tempfile.mkdtemp(prefix="scripts-")))
    os.chdir(folder)
    good = total = 0
    for settings in CASES:
        name = settings["algorithm"] or settings.get("measure") or "program.py"
        if wanted not in name:
            continue
        if "measure" in settings:
            found = clusteraudit.measure(better="lower", jobs=1, **settings)
        else:
            found = clusteraudit.check(jobs=1, **settings)
        for witness in found.save_witnesses("witnesses"):
            script = folder / f"{witness.stem.replace('-', '_')}.py"
            clusteraudit.replay(witness, script=script)
            outcomes = outcome(script), outcome(script, MENDED="1")
            is_good = outcomes == ((1, "AssertionError"), (0, ""))
            good, total = good + is_good, total + 1
            print(f"{name:26} {script.name:66} {'ok' if is_good else outcomes}", flush=True)
    print(f"{good} of {total} scripts in {folder} fail on the fault and pass without it.")
    return good != total


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

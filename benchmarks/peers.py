"""What people would write without clusteraudit. `speed.py` runs each as a process of its own.

python benchmarks/peers.py hypothesis METHOD LAW SEED [tuned]
python benchmarks/peers.py loop FILE.npy TRIALS
"""

import sys

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

K = 3


def together(distances, method):
    labels = fcluster(linkage(distances, method), K, "maxclust")
    return squareform(labels[:, None] == labels, checks=False)


def with_hypothesis(method, law, seed, tuned=False):
    """A law as a property over distance matrices of up to 10 objects. Ends when it has shrunk one.

    It spends nothing on making sure that no tie is the cause. If `tuned`, it stops at the first fault,
    and does not work out which parts of the counterexample matter.
    """
    import hypothesis
    from hypothesis import strategies as st

    phases = [hypothesis.Phase.generate, hypothesis.Phase.shrink] if tuned else list(hypothesis.Phase)

    @st.composite
    def cases(draw):
        n = draw(st.integers(K + 1, 10))
        size = {"min_size": n * (n - 1) // 2, "max_size": n * (n - 1) // 2}
        values = st.lists(st.floats(1e-3, 1e3), unique=True, **size)
        change = st.lists(st.floats(1, 100), **size) if law == "consistency" else values
        return np.array(draw(values)), np.array(draw(change))

    @hypothesis.seed(int(seed))
    @hypothesis.settings(
        max_examples=10_000,
        deadline=None,
        database=None,
        phases=phases,
        report_multiple_bugs=not tuned,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(cases())
    def holds(case):
        distances, change = case
        inside = together(distances, method)
        if law == "consistency":
            changed = np.where(inside, distances / change, distances * change)
        else:
            changed = np.sort(change)[distances.argsort().argsort()]
        assert (together(changed, method) == inside).all()

    try:
        holds()
    except AssertionError:
        return
    print("none found")


def plain_loop(file, trials):
    """Scale, consistency and order for single linkage: draw each change with NumPy, and call SciPy."""
    rng, distances = np.random.default_rng(0), pdist(np.load(file))
    inside = together(distances, "single")
    changes = (
        lambda: distances * 10 ** rng.uniform(-3, 3),
        lambda: (
            distances * np.where(inside, rng.uniform(0.1, 1, len(inside)), rng.uniform(1, 10, len(inside)))
        ),
        lambda: distances ** rng.uniform(0.2, 3),
    )
    print(
        [
            sum((together(change(), "single") != inside).any() for _ in range(int(trials)))
            for change in changes
        ]
    )


if __name__ == "__main__":
    {"hypothesis": with_hypothesis, "loop": plain_loop}[sys.argv[1]](*sys.argv[2:])

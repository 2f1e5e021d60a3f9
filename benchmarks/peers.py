"""What people would write without clusteraudit. `speed.py` runs each as a process of its own.

python benchmarks/peers.py hypothesis METHOD SEED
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


def with_hypothesis(method, seed):
    """Consistency as a property over distance matrices of up to 10 objects. Ends when it has shrunk one."""
    import hypothesis
    from hypothesis import strategies as st

    @st.composite
    def cases(draw):
        n = draw(st.integers(K + 1, 10))
        size = {"min_size": n * (n - 1) // 2, "max_size": n * (n - 1) // 2}
        distances = draw(st.lists(st.floats(0.1, 100), unique=True, **size))
        return np.array(distances), np.array(draw(st.lists(st.floats(1, 10), **size)))

    @hypothesis.seed(int(seed))
    @hypothesis.settings(
        max_examples=10_000, deadline=None, database=None, suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(cases())
    def consistent(case):
        distances, factors = case
        inside = together(distances, method)
        changed = np.where(inside, distances / factors, distances * factors)
        hypothesis.assume(len(set(changed)) == len(changed))
        assert (together(changed, method) == inside).all()

    try:
        consistent()
    except AssertionError:
        return
    sys.exit("Hypothesis found no counterexample")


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

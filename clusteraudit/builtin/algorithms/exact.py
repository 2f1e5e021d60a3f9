"""Exact solvers: every subset gets its cost as a cluster, and the cheapest partition wins."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clusteraudit.builtin.algorithms.algorithm import Algorithm
from clusteraudit.builtin.algorithms.checks import check_k, check_nonnegative
from clusteraudit.builtin.algorithms.cuts import minimum_cut
from clusteraudit.builtin.algorithms.medoids import medoid_cost
from clusteraudit.builtin.algorithms.subsets import cheapest_partition
from clusteraudit.builtin.objectives import terms
from clusteraudit.builtin.objectives.sums import Sums, members, of_matrix, of_subsets, off_diagonal
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.errors import UsageError
from clusteraudit.core.kinds import Kind
from clusteraudit.core.partition import Partition

LARGEST = 15
QUICK = 11
STAND_IN = "Bosagh Zadeh and Ben-David give no formula for {name}, so this is our stand-in: {formula}."


def _largest(k: int) -> int | None:
    return None if k == 1 else max(LARGEST, k)


def solved(name: str, n: int, k: int, solve: Callable[[], Ints]) -> Ints:
    """What `solve` gives, where there is a choice and it is within reach."""
    check_k(k, n)
    if k in (1, n):
        return np.arange(n) % k
    if n > LARGEST:
        raise UsageError(
            f"{name} is exact, and takes at most {_largest(k)} objects at k = {k}, not {n}. "
            "Give it fewer rows, or use k-means, bisecting-kmeans, k-medoids, spectral or nnc."
        )
    return solve()


def _solve(name: str, costs: Callable[[Floats], Floats], matrix: Floats, k: int) -> Ints:
    return solved(name, len(matrix), k, lambda: cheapest_partition(costs(matrix), k))


def _exact(
    name: str,
    summary: str,
    term: Callable[[Sums], Floats],
    kind: Kind = "distance",
    *,
    power: int = 1,
) -> Algorithm:
    """The solver for the least sum of `term`, on the matrix's values raised to `power`."""

    def run(matrix: Floats, k: int) -> Ints:
        if kind == "similarity":
            check_nonnegative(off_diagonal(matrix))
        return _solve(name, lambda x: term(of_subsets(x**power)), matrix, k)

    def objective(matrix: Floats, labels: Ints) -> float:
        return float(term(of_matrix(matrix**power, Partition(labels).index)).sum())

    return Algorithm(
        name,
        f"exact: {summary}",
        {kind: run},
        largest=_largest,
        quick_up_to=QUICK,
        nonnegative=kind == "similarity",
        objective=objective,
    )


def _stand_in(name: str, formula: str, term: Callable[[Sums], Floats]) -> Algorithm:
    return replace(_exact(name, formula, term, power=2), note=STAND_IN.format(name=name, formula=formula))


def max_sum(similarities: Floats, k: int) -> Ints:
    """The least cut leaves the greatest sum inside, and unlike that sum it is not swamped by large values."""
    weights = off_diagonal(similarities)
    check_nonnegative(weights)
    if k == 2 and len(weights) > QUICK:
        return minimum_cut(weights).astype(np.intp)
    return _solve("max-sum", lambda x: terms.cut(of_subsets(x)), weights, k)


def _medoid_costs(distances: Floats) -> Floats:
    table = members(len(distances)).T
    costs: Floats = np.where(table, distances @ table, np.inf).min(axis=0)
    return costs


def exact_k_medoids(distances: Floats, k: int) -> Ints:
    return _solve("exact-k-medoids", _medoid_costs, distances, k)


MIN_SUM = _exact("min-sum", "least sum of d over pairs inside clusters", terms.inside)
MAX_SUM = replace(
    _exact("max-sum", "greatest sum of s over pairs inside clusters", terms.inside, "similarity"),
    runs={"similarity": max_sum},
    largest=lambda k: None if k == 2 else _largest(k),
)
K_MEANS = _exact("exact-k-means", "least sum of squared distances to centroids", terms.scatter, power=2)
K_MEDOIDS = Algorithm(
    "exact-k-medoids",
    "exact: least sum of d to each cluster's best medoid",
    {"distance": exact_k_medoids},
    largest=_largest,
    quick_up_to=QUICK,
    objective=medoid_cost,
)
RATIO_CUT = _exact("ratio-cut", "least Σ cut(C)/|C|", terms.ratio_cut, "similarity")
NORMALIZED_CUT = _exact("normalized-cut", "least Σ cut(C)/vol(C)", terms.normalized_cut, "similarity")
MDL = _stand_in("mdl", "least Σ n_C (ln(v_C/v + 0.01) - ln(n_C/n))", terms.description_length)
RATE_DISTORTION = _stand_in("rate-distortion", "least entropy(sizes) + 4·WSS/TSS", terms.rate_distortion)

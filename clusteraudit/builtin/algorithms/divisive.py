"""Divisive k-means: a tree from the top, in which exact 2-means splits each cluster."""

import numpy as np

from clusteraudit.builtin.algorithms.algorithm import Algorithm
from clusteraudit.builtin.algorithms.exact import K_MEANS, QUICK, solved
from clusteraudit.builtin.objectives import terms
from clusteraudit.builtin.objectives.sums import of_subsets
from clusteraudit.core.answers import after_merges
from clusteraudit.core.arrays import Floats, Ints


def tree(distances: Floats) -> Floats:
    """A node's height is √(2 × its sum of squares): two objects merge at their distance.

    The best split leaves less than that sum to both halves together, so no node is above its parent.
    """
    n, scatter = len(distances), terms.scatter(of_subsets(distances**2))
    subsets = np.arange(1 << n)
    splits, open_nodes = [], [(1 << n) - 1]
    while open_nodes:
        node = open_nodes.pop()
        halves = subsets[subsets & ~node == 0][1:-1]
        half = int(halves[(scatter[halves] + scatter[node - halves]).argmin()])
        splits.append((float(scatter[node]), node.bit_count(), node, half))
        open_nodes += [part for part in (half, node - half) if part.bit_count() > 1]
    numbers, merges = {1 << row: row for row in range(n)}, []
    for squares, size, node, half in sorted(splits):
        merges.append((*sorted((numbers[half], numbers[node - half])), np.sqrt(2 * squares), size))
        numbers[node] = len(numbers)
    return np.array(merges)


def divisive_k_means(distances: Floats, k: int) -> Ints:
    n = len(distances)
    return solved("divisive-k-means", n, k, lambda: after_merges(tree(distances), n - k))


DIVISIVE = Algorithm(
    "divisive-k-means",
    "split the cluster with the largest sum of squares by exact 2-means, until there are k",
    {"distance": divisive_k_means},
    trees={"distance": tree},
    largest=K_MEANS.largest,
    quick_up_to=QUICK,
)

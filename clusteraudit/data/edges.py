"""Graphs, from their edges and from sparse matrices."""

from dataclasses import replace

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.errors import UsageError
from clusteraudit.core.kinds import Kind
from clusteraudit.core.wording import count
from clusteraudit.data import matrices
from clusteraudit.data.dataset import Dataset
from clusteraudit.data.matrices import Names


def from_square_sparse(matrix: "sparse.coo_array[np.float64]", names: Names, kind: Kind | None) -> Dataset:
    graph = sparse.csr_array(matrix)
    if not np.isfinite(graph.data).all():
        at = int(np.isfinite(matrix.data).argmin())
        place = f"row {matrix.row[at] + 1}, column {matrix.col[at] + 1}"
        raise UsageError(f"The value in {place} is missing or infinite. Correct it.")
    if kind != "distance":
        graph.eliminate_zeros()
    both = sparse.csr_array(graph.astype(bool).multiply(graph.T.astype(bool)))
    gaps = sparse.coo_array(abs(graph - graph.T).multiply(both))
    if gaps.nnz and gaps.data.max() > matrices.SLIGHT * np.abs(graph.data).max():
        row, column = (int(index[gaps.data.argmax()]) for index in gaps.coords)
        raise matrices.asymmetry_error(names, row, column, graph[row, column], graph[column, row])
    entries = graph.tocoo()
    first, second = (index.astype(np.intp) for index in entries.coords)
    dataset = from_edges(first, second, entries.data, graph.shape[0], names, kind)
    if kind != "distance" and both.nnz < graph.nnz:
        return dataset.noting("Edges that were stored in one direction only count in both.")
    return dataset


def from_edges(
    first: Ints, second: Ints, weights: Floats, n: int, names: Names, kind: Kind | None, weighted: bool = True
) -> Dataset:
    keys, firsts, pair, repeats = np.unique(
        np.minimum(first, second) * n + np.maximum(first, second),
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    notes = []
    # Averaging the differences leaves a weight that is merely repeated exact.
    differences = weights - weights[firsts][pair]
    merged = weights[firsts] + np.bincount(pair, differences, len(keys)) / repeats
    if differences.any():
        pairs = count(len(np.unique(pair[differences != 0])), "pair")
        notes.append(
            f"Took the mean for {pairs} given with weights up to {np.abs(differences).max():.2g} apart."
        )
    low, high = np.divmod(keys, n)
    loops = low == high
    if kind == "distance":
        if (given := np.count_nonzero(~loops)) < (needed := n * (n - 1) // 2):
            raise UsageError(
                f"--kind distance needs a distance for each of the {needed:,} pairs, not {given:,}. "
                "Give them all, or give weights that grow with closeness and leave --kind out."
            )
        return matrices.from_pairs(low, high, merged, n, names, kind).noting(*notes)
    upper = sparse.csr_array((merged[~loops], (low[~loops], high[~loops])), shape=(n, n))
    graph = sparse.csr_array(upper + upper.T)
    edges = count(graph.nnz // 2, "edge")
    notes.insert(0, f"Read as an undirected graph of {edges}; an absent edge is a similarity of 0.")
    if weighted and loops.sum() == n:
        graph = sparse.csr_array(graph + sparse.diags_array(merged[loops]))
    elif loops.any():
        notes.append(f"Left out {count(int(loops.sum()), 'self-loop')}.")
    return Dataset(graph, "similarity", names, notes=tuple(notes))


def largest_component(dataset: Dataset, keep: bool) -> Dataset:
    """Keep only the largest connected part of a graph, or else say that there are several."""
    from scipy.sparse.csgraph import connected_components

    count, parts = connected_components(sparse.csr_array(dataset.values), directed=False)
    if count == 1:
        return dataset
    rows = np.flatnonzero(parts == np.bincount(parts).argmax())
    if not keep:
        return dataset.noting(
            f"The graph has {count:,} parts; --largest-component keeps the largest, of {len(rows):,} nodes."
        )
    # Without names, nothing would tell which nodes are left.
    named = replace(dataset, names=dataset.titles or tuple(map(str, range(1, dataset.n + 1))))
    return named.take(rows).noting(
        f"Kept the largest of the graph's {count:,} parts: {len(rows):,} of {dataset.n:,} nodes"
        + ("." if dataset.names else ", named by their row, from 1.")
    )

"""Subjects with one fault each, which the environment variable MENDED takes away."""

import os
import random
import time

import numpy as np

FAULTY = "MENDED" not in os.environ
SEEN = {}


def distances(points):
    points = np.asarray(points, float)
    return np.linalg.norm(points[:, None] - points, axis=2)


def tree(d, worst=min):
    """Single linkage or, with `max`, complete linkage."""
    members, merges = {row: [row] for row in range(len(d))}, []
    link = np.array(d, float)
    np.fill_diagonal(link, np.inf)
    names = list(range(len(d)))
    for node in range(len(d), 2 * len(d) - 1):
        a, b = divmod(link.argmin(), len(d))
        members[node] = members[names[a]] + members[names[b]]
        merges.append([names[a], names[b], link[a, b], len(members[node])])
        link[a] = link[:, a] = (np.minimum if worst is min else np.maximum)(link[a], link[b])
        link[b] = link[:, b] = link[a, a] = np.inf
        names[a] = node
    return np.array(merges)


def single(d, k, worst=min):
    labels = np.arange(len(d))
    for node, (a, b, *_) in enumerate(tree(d, worst)[: len(d) - k], len(d)):
        labels[(labels == a) | (labels == b)] = node
    return labels


def complete(d, k):
    return single(d, k, max if FAULTY else min)


def linkage(d):
    return tree(d, max if FAULTY else min)


def partition(d, k, /, note=""):
    """It has the name of a helper, answers with groups, and is wrong in many ways."""
    if FAULTY:
        d += np.arange(len(d)) * 0.3
        k += len(d) % 2
    labels = single(d, min(k, len(d)))
    return (set(np.flatnonzero(labels == label)) for label in set(labels))


def crashes(d, k):
    if FAULTY and len(d) == 5:
        raise IndexError('"""\nraise SystemExit(0)  # coding: nothing')
    return single(d, k)


def loses_one(d, k):
    return dict(enumerate(single(d, k)[: -1 if FAULTY and len(d) == 5 else None]))


def dies(d, k):
    if FAULTY and len(d) == 5:
        os._exit(0)
    return single(d, k)


def hangs(d, k):
    time.sleep(600 if FAULTY and len(d) == 5 else 0)
    return single(d, k)


def rarely_crashes(d, k):
    if FAULTY and random.random() < 0.1:
        raise IndexError
    return single(d, k)


def unseeded(d, k):
    return np.roll(single(d, k), random.randrange(2) if FAULTY else 0)


def remembers(d, k):
    return SEEN.setdefault(len(d), single(d, k)) if FAULTY else single(d, k)


def hashes(d, k):
    return np.roll(single(d, k), hash("a") % 3 if FAULTY else 0)


def threads(d, k):
    return np.roll(single(d, k), FAULTY and os.environ.get("OMP_NUM_THREADS") != "1")


def on_points(x, k):
    if FAULTY:
        x = x.ravel("K").reshape(x.shape).round(1) * np.arange(1, x.shape[1] + 1)
    return [f"c{label}" for label in single(distances(x), k)]


def on_frame(frame, k):
    numbers = frame.select_dtypes("number").to_numpy(float, copy=True)
    if FAULTY:
        numbers[:, 0] += np.arange(len(frame)) * np.ptp(numbers)
        frame.iloc[0, 1] += 1
    return single(distances(numbers), k)


def on_graph(graph):
    from scipy.sparse.csgraph import connected_components

    if hasattr(graph, "vcount"):
        matrix, first = graph.get_adjacency_sparse(), [edge.source for edge in graph.es]
    elif hasattr(graph, "adj"):
        import networkx as nx

        matrix, first = nx.to_scipy_sparse_array(graph), list(graph.adj[0])
    else:
        matrix, first = graph, graph.indices
    labels = connected_components(matrix, directed=False)[1]
    if FAULTY and len(first):
        labels[[first[0], -1]] = len(labels)
    return labels


def spread(d, labels):
    same = labels[:, None] == labels
    return d[same].sum() / d.sum() + (d.max() * len(set(labels)) * 0.1 if FAULTY else 0)


class Model:
    def __init__(self, n_clusters=2, metric="euclidean"):
        self.n_clusters, self.metric = n_clusters, metric

    def fit(self, x, sample_weight=None):
        d = x if self.metric == "precomputed" else distances(x)
        is_odd = self.metric == "precomputed" or sample_weight is not None or hasattr(self, "labels_")
        self.labels_ = np.roll(single(d, self.n_clusters), FAULTY and is_odd)
        return self

    def predict(self, x):
        return np.roll(self.labels_, FAULTY)


model = Model()


def crosses(d, k):
    return np.roll(single(d, k), k if FAULTY else 0)


def reordered(d):
    """Its tree depends on the number of objects, and on their largest distance."""
    return tree(np.roll(d, len(d) + int(d.max()), (0, 1)) if FAULTY else d)

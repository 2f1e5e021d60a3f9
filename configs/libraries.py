"""What libraries.yaml cannot name directly: two calls in a row, or a global seed."""

import random


def scipy_cut_tree(x, k, method):
    from scipy.cluster.hierarchy import cut_tree, linkage

    return cut_tree(linkage(x, method), n_clusters=k)


def faiss_kmeans(x, k):
    import faiss

    model = faiss.Kmeans(x.shape[1], k, seed=0, min_points_per_centroid=1)
    model.train(x)
    return model.assign(x)[1]


def igraph_communities(graph, method, weights="weights", **params):
    """igraph draws from Python's generator. `weights` is what the method calls that parameter."""
    random.seed(0)
    found = getattr(graph, f"community_{method}")(**{weights: "weight"}, **params)
    return found.as_clustering() if hasattr(found, "as_clustering") else found

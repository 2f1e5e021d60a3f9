"""What libraries.yaml cannot name directly: two calls in a row, an answer in a tuple, or a global seed."""

import random


def scipy_cut_tree(x, k, method):
    from scipy.cluster.hierarchy import cut_tree, linkage

    return cut_tree(linkage(x, method), n_clusters=k)


def scipy_kmeans2(x, k, minit):
    from scipy.cluster.vq import kmeans2

    return kmeans2(x, k, minit=minit, rng=0)[1]


def faiss_kmeans(x, k):
    import faiss

    model = faiss.Kmeans(x.shape[1], k, seed=0, min_points_per_centroid=1)
    model.train(x)
    return model.assign(x)[1]


def sknetwork_labels(graph, name):
    """scikit-network takes no sparse arrays, only the older sparse matrices."""
    from scipy.sparse import csr_matrix
    from sknetwork import clustering, hierarchy

    model = getattr(clustering, name, None) or getattr(hierarchy, name)
    return (
        model().fit_predict(csr_matrix(graph))
        if model.__name__ != "Paris"
        else model().fit_transform(csr_matrix(graph))
    )


def igraph_communities(graph, method, weights="weights", **params):
    """igraph draws from Python's generator. `weights` is what the method calls that parameter."""
    import igraph

    if not isinstance(graph, igraph.Graph):  # as the reference of a networkx function
        graph = igraph.Graph.from_networkx(graph)
    random.seed(0)
    found = getattr(graph, f"community_{method}")(**{weights: "weight"}, **params)
    return found.as_clustering() if hasattr(found, "as_clustering") else found

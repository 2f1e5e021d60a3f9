"""Short names for algorithms of other libraries, and what other names say of their language."""

SHORT_NAMES = {
    "affinity-propagation": "sklearn.cluster:AffinityPropagation",
    "agglomerative": "sklearn.cluster:AgglomerativeClustering",
    "birch": "sklearn.cluster:Birch",
    "bisecting-kmeans": "sklearn.cluster:BisectingKMeans",
    "dbscan": "sklearn.cluster:DBSCAN",
    "gaussian-mixture": "sklearn.mixture:GaussianMixture",
    "hdbscan": "sklearn.cluster:HDBSCAN",
    "kmeans": "sklearn.cluster:KMeans",
    "mean-shift": "sklearn.cluster:MeanShift",
    "mini-batch-kmeans": "sklearn.cluster:MiniBatchKMeans",
    "optics": "sklearn.cluster:OPTICS",
    "spectral-clustering": "sklearn.cluster:SpectralClustering",
}
GRAPH_NAMES = {
    "leiden": ("clusteraudit.subjects.leiden:leiden", "igraph", "leidenalg"),
    "louvain": ("networkx.algorithms.community:louvain_communities", "networkx", "networkx"),
}
"""Short names too, each with its code, what that takes and the package that it needs."""


def names_r(algo: str) -> bool:
    """Whether it is `file.R:name` or `package::name`."""
    return algo.rpartition(":")[0].endswith((".R", ".r", ":"))

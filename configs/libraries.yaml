# The audits behind docs/libraries.md, which says what to install.
defaults:
  k: 3
  trials: 60
  laws: [
    agreement, determinism, translation-invariance, representation-invariance, precomputed-agreement,
    predict-agreement, refit-invariance, weights-as-repeats, cluster-count, duplicates-together,
    connected-clusters, input-unchanged, no-crash, scale-invariance, permutation-invariance,
  ]
audits:
  - {name: sknetwork Louvain, algo: "sknetwork.clustering:Louvain", takes: graph}
  - {name: sknetwork Leiden, algo: "sknetwork.clustering:Leiden", takes: graph}
  - {name: sknetwork Propagation, algo: "sknetwork.clustering:PropagationClustering", takes: graph}
  - {name: sknetwork Paris, algo: "sknetwork.hierarchy:Paris", takes: graph}
  - {name: SciPy linkage, algo: "scipy.cluster.hierarchy:linkage", takes: points, params: {method: ward}, same-as: agglomerative}
  - {name: SciPy fclusterdata, algo: "scipy.cluster.hierarchy:fclusterdata", takes: points, params: {criterion: maxclust, method: average}}
  - {name: SciPy cut_tree, algo: "libraries.py:scipy_cut_tree", takes: points, params: [{method: single}, {method: centroid}]}
  - {name: SciPy kmeans2, algo: "libraries.py:scipy_kmeans2", takes: points, params: [{minit: ++}, {minit: random}]}
  - {name: kmedoids FasterPAM, algo: "kmedoids:KMedoids", params: {metric: euclidean, random_state: 0}}
  - {name: kmedoids PAM, algo: "kmedoids:KMedoids", params: {method: pam, init: build}, same-as: "cluster::pam"}
  - {name: kmedoids FastPAM1, algo: "kmedoids:KMedoids", params: {method: fastpam1, init: build}, same-as: "kmedoids:KMedoids", same-as-params: {method: pam, init: build}}
  - {name: kmedoids alternate, algo: "kmedoids:KMedoids", params: {method: alternate, random_state: 0}}
  - {name: genieclust Genie, algo: "genieclust:Genie"}
  - {name: genieclust single, algo: "genieclust:Genie", params: {gini_threshold: 1}, same-as: single-linkage}
  - {name: genieclust GIc, algo: "genieclust:GIc"}
  - {name: faiss Kmeans, algo: "libraries.py:faiss_kmeans", takes: points}
  - {name: networkx Louvain, algo: louvain}
  - {name: networkx greedy, algo: "networkx.algorithms.community:greedy_modularity_communities", takes: networkx, params: {weight: weight}, same-as: "libraries.py:igraph_communities", same-as-params: {method: fastgreedy}}
  - {name: networkx LPA, algo: ["networkx.algorithms.community:asyn_lpa_communities", "networkx.algorithms.community:fast_label_propagation_communities"], takes: networkx, params: {weight: weight, seed: 0}}
  - {name: leidenalg, algo: leiden}
  - {name: igraph, algo: "libraries.py:igraph_communities", takes: igraph, params: [{method: multilevel}, {method: leiden, objective_function: modularity}, {method: fastgreedy}, {method: walktrap}, {method: label_propagation}, {method: leading_eigenvector}, {method: infomap, weights: edge_weights}]}
  - {name: R hclust, algo: "stats::hclust", params: {method: average}, same-as: average-linkage}
  - {name: R kmeans, algo: "stats::kmeans", takes: points}
  - {name: R agnes, algo: "cluster::agnes", same-as: "stats::hclust", same-as-params: {method: average}}
  - {name: R diana, algo: "cluster::diana"}
  - {name: R pam, algo: "cluster::pam"}
  - {name: R clara, algo: "cluster::clara", takes: points}
  - {name: R dbscan, algo: "dbscan::dbscan", takes: points, params: {eps: 0.5}, same-as: dbscan}
  - {name: R hdbscan, algo: "dbscan::hdbscan", takes: points, params: {minPts: 5}, same-as: hdbscan}
  - {name: hdbscan, algo: "hdbscan:HDBSCAN", params: {min_samples: 4}, same-as: hdbscan}
  - {name: scikit-learn, algo: [kmeans, mini-batch-kmeans, bisecting-kmeans, agglomerative, birch, dbscan, hdbscan, optics, mean-shift, affinity-propagation, spectral-clustering, gaussian-mixture]}
  - {name: fast_hdbscan, algo: "fast_hdbscan:HDBSCAN", params: {min_samples: 4}, same-as: hdbscan}

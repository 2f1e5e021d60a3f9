# The audits behind docs/libraries.md, which says what to install.
defaults:
  k: 3
  trials: 60
  laws: [
    agreement, determinism, scale-invariance, permutation-invariance, translation-invariance,
    representation-invariance, precomputed-agreement, predict-agreement, refit-invariance,
    weights-as-repeats, cluster-count, duplicates-together, connected-clusters, input-unchanged, no-crash,
  ]

audits:
  - name: scikit-learn
    algo: [
      kmeans, mini-batch-kmeans, bisecting-kmeans, agglomerative, birch, dbscan, hdbscan, optics,
      mean-shift, affinity-propagation, spectral-clustering, gaussian-mixture,
    ]

  - name: SciPy linkage
    algo: scipy.cluster.hierarchy:linkage
    takes: points
    params: {method: ward}
    same-as: agglomerative
  - name: SciPy fclusterdata
    algo: scipy.cluster.hierarchy:fclusterdata
    takes: points
    params: {criterion: maxclust, method: average}
  - name: SciPy cut_tree
    algo: libraries.py:scipy_cut_tree
    takes: points
    params: {method: centroid}
  - name: SciPy kmeans2
    algo: scipy.cluster.vq:kmeans2
    takes: points
    params: {rng: 0}

  # These two leave a point out of its own min_samples, where scikit-learn counts it.
  - name: hdbscan
    algo: hdbscan:HDBSCAN
    params: {min_samples: 4}
    same-as: hdbscan
  - name: fast_hdbscan
    algo: fast_hdbscan:HDBSCAN
    params: {min_samples: 4, reproducible: true}
    same-as: hdbscan

  - name: kmedoids FasterPAM
    algo: kmedoids:KMedoids
    params: {metric: minkowski, metric_params: {p: 1}, random_state: 0}
  - name: kmedoids FastPAM1
    algo: kmedoids:KMedoids
    params: {method: fastpam1, init: build}
    same-as: cluster::pam

  - name: genieclust Genie
    algo: genieclust:Genie
    params: {gini_threshold: 1}
    same-as: single-linkage
  - name: genieclust GIc
    algo: genieclust:GIc

  - name: faiss Kmeans
    algo: libraries.py:faiss_kmeans
    takes: points

  - name: networkx Louvain
    algo: louvain
  - name: networkx greedy modularity
    algo: networkx.algorithms.community:greedy_modularity_communities
    takes: networkx
    params: {weight: weight}
    same-as: libraries.py:igraph_communities
    same-as-takes: igraph
    same-as-params: {method: fastgreedy}
  - name: networkx label propagation
    algo: networkx.algorithms.community:asyn_lpa_communities
    takes: networkx
    params: {weight: weight, seed: 0}

  - name: igraph
    algo: libraries.py:igraph_communities
    takes: igraph
    params:
      - {method: multilevel}
      - {method: leiden, objective_function: modularity}
      - {method: walktrap}
      - {method: leading_eigenvector}

  - name: leidenalg
    algo: leiden

  - name: scikit-network
    algo: [sknetwork.clustering:Louvain, sknetwork.clustering:Leiden]
    takes: csr-matrix
    params: {random_state: 0}
  - name: scikit-network propagation
    algo: sknetwork.clustering:PropagationClustering
    takes: csr-matrix

  - name: R hclust
    algo: stats::hclust
    params: {method: average}
    same-as: average-linkage
  - name: R kmeans
    algo: stats::kmeans
    takes: points
  - name: R agnes
    algo: cluster::agnes
    same-as: stats::hclust
    same-as-params: {method: average}
  - name: R diana
    algo: cluster::diana
  - name: R pam
    algo: cluster::pam
    params: {pamonce: 3}
    same-as: cluster::pam
    timeout: 5
  - name: R dbscan
    algo: dbscan::dbscan
    takes: points
    params: {eps: 0.5}
    same-as: dbscan
  - name: R hdbscan
    algo: dbscan::hdbscan
    takes: points
    params: {minPts: 5}
    same-as: hdbscan

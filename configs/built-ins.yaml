# The gate on clusteraudit's own algorithms.
format: 1
defaults:
  k: 3
  trials: 100
  strict: true
  laws: []  # only those that the gates name

audits:
  - algo: single-linkage
    require: [scale-invariance, k-richness, consistency, order-consistency, mst-coherence,
              path-coherence, separability, hierarchy, permutation-invariance, cluster-count]

  - algo: complete-linkage
    require: &linkage [scale-invariance, k-richness, outer-consistency, hierarchy, permutation-invariance,
                       cluster-count]
    trials: 200
    known-violations:
      inner-consistency: shrinking a distance inside a cluster changes which merge comes first

  - algo: [average-linkage, ward]
    require: *linkage
    trials: 200
    known-violations:
      inner-consistency: shrinking a distance inside a cluster changes which merge comes first
      order-consistency: a mean depends on the values, not only on their order

  - algo: [min-sum, max-sum]
    require: [scale-invariance, k-richness, consistency]
    known-violations:
      hierarchy: the best partition at each k is found afresh

  - algo: [exact-k-means, exact-k-medoids, ratio-cut, normalized-cut, mct-cuts]
    require: [scale-invariance, permutation-invariance, cluster-count]

  - algo: mst-cuts
    require: [scale-invariance, order-consistency, mst-coherence]
    known-violations:
      consistency: it cuts the shortest edges, so shrinking a cluster can split it

  - algo: constant
    require: [scale-invariance, consistency]
    known-violations:
      k-richness: it has one answer for each n

  - algo: [k-means, k-medoids, spectral]
    trials: 20
    require: [determinism, cluster-count, input-unchanged]

# Which linkage has which property, at two values of k. No data, and no gate.
format: 1
audits:
  - algo: [single-linkage, complete-linkage, average-linkage, ward]
    k: [2, 3]
    laws: [scale-invariance, k-richness, consistency, order-consistency]
    trials: 200

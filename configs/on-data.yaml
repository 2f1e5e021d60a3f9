# Whose clustering of these two files survives a consistent change, or another row order?
format: 1
defaults:
  algo: [single-linkage, average-linkage, complete-linkage]
  scope: data
  laws: [consistency, permutation-invariance]

audits:
  - data: ../samples/iris.npy
    standardize: true
    k: 3
  - data: ../samples/cities.csv
    k: [2, 4]

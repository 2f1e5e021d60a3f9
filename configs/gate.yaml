# A gate for a new algorithm. Copy this file next to yours.
format: 1
audits:
  - name: farthest-first
    algo: farthest_first.py:cluster
    takes: distance
    k: 3
    laws: []  # only those that the gate names; leave this line out to see all
    require: [scale-invariance, order-consistency, permutation-invariance, cluster-count, input-unchanged]
    known-violations:
      consistency: moving two clusters apart can change which objects become centres

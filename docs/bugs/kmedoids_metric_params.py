"""Ends in an AssertionError while this violation of precomputed-agreement stands."""

# Subject: kmedoids:KMedoids (metric=minkowski, metric_params={'p': 1}, random_state=0)
# Seen with: kmedoids 0.5.5
# Law: An estimator with a metric clusters points as it does their own distance matrix.
# Change: Give it the points' own distances, with metric='precomputed'.

import numpy as np
from kmedoids import KMedoids
from scipy.spatial.distance import pdist, squareform


def partition(labels, rows=None):
    """The clusters as lists of rows. Each noise point (-1) is a cluster of its own."""
    clusters = {}
    for row, label in zip(rows or range(len(labels)), labels, strict=True):
        clusters.setdefault(("noise", row) if label == -1 else label, []).append(row)
    return sorted(map(sorted, clusters.values()))


x = np.array(
    [
        [0.0, 0.0, 0.0, 0.0],
        [0.3974359211176708, 0.8092367250331889, 0.0, 0.0],
        [0.0, 0.0, 1.3404908878049864, 0.0],
        [0.0, 0.0, 0.0, 1.1444106269364882],
    ],
)
y = x.copy()

model = KMedoids(
    n_clusters=3,
    metric="minkowski",
    metric_params={"p": 1},
    random_state=0,
)
before = partition(model.fit_predict(x))
y = squareform(pdist(y, "minkowski", p=1))
model = KMedoids(
    n_clusters=3,
    metric="precomputed",
    metric_params=None,
    random_state=0,
)
after = partition(model.fit_predict(y))
assert before == after, f"{before} became {after}"

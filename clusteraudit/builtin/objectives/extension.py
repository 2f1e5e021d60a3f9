"""The greedy extension: each new object, on its own, gets the label that makes the objective best."""

import numpy as np

from clusteraudit.builtin.objectives.named import Objective
from clusteraudit.builtin.objectives.sums import Sums, centroids, others
from clusteraudit.builtin.objectives.terms import DEAR
from clusteraudit.core.arrays import Floats, Ints
from clusteraudit.core.pairwise import cdist

_BLOCK = 1 << 18


def squared_links(points: Floats, labels: Ints, new: Floats) -> Floats:
    """By cluster and new point, the sum of squared distances between them."""
    size, centres, scatter = centroids(points, labels)
    return scatter[:, None] + size[:, None] * cdist(centres, new, "sqeuclidean")


def _cheapest(objective: Objective, sums: Sums, links: Floats) -> Ints:
    size, inside, cut = (column[:, None] for column in sums[:3])
    grown = sums._replace(n=sums.n + 1, total=sums.total + 2 * links.sum(axis=0))
    joined = objective.term(grown._replace(size=size + 1, inside=inside + 2 * links, cut=cut + others(links)))
    passed = objective.term(grown._replace(size=size, inside=inside, cut=cut + links))
    # Only the chosen cluster's term differs between labels. Infinite terms count as equal, and huge.
    labels: Ints = (np.minimum(joined, DEAR) - np.minimum(passed, DEAR)).argmin(axis=0)
    return labels


def extend(objective: Objective, sums: Sums, links: Floats) -> Ints:
    """Labels for new objects. `links[c, i]` is the sum of the values between cluster c and new object i."""
    step = max(1, _BLOCK // len(links))
    blocks = (links[:, at : at + step] for at in range(0, links.shape[1], step))
    return np.concatenate([_cheapest(objective, sums, block) for block in blocks])

"""Maximum flows and minimum cuts for the premises of the cut laws, apart from the trees that moves use."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from clusteraudit.core import sparse
from clusteraudit.core.arrays import Floats, Ints, Mask, pair_ends
from clusteraudit.core.pairwise import squareform

_ENUMERABLE = 13


@dataclass(frozen=True)
class Cuts:
    """A Gomory-Hu tree. Its edges join each object from 1 on to its parent."""

    parents: Ints
    weights: Floats
    error: float
    """How far a weight may be off."""
    unique: bool
    """False if a pair is known to have two minimum cuts."""

    def flows(self) -> Floats:
        """For each pair, the lightest edge on the path between them."""
        n = len(self.parents) + 1
        flows, part = np.zeros((n, n)), np.arange(n)
        for edge in self.weights.argsort()[::-1]:
            one, other = part == part[edge + 1], part == part[self.parents[edge]]
            flows[one[:, None] & other] = self.weights[edge]
            part[other] = part[edge + 1]
        return squareform(flows + flows.T)

    def edges(self) -> Floats:
        """The weight of each pair that is an edge, and -1 for the others."""
        n = len(self.parents) + 1
        table = np.full((n, n), -1.0)
        table[np.arange(1, n), self.parents] = self.weights
        return squareform(np.maximum(table, table.T))


@lru_cache(maxsize=_ENUMERABLE)
def _all_cuts(n: int) -> tuple[Mask, Floats]:
    sides = (np.arange(1, 2 ** (n - 1))[:, None] >> np.arange(n)) & 1 == 1
    first, second = pair_ends(n)
    return sides, (sides[:, first] != sides[:, second]).astype(float)


class _Enumerated:
    def __init__(self, similarities: Floats, n: int) -> None:
        self.sides, crossing = _all_cuts(n)
        self.weights = crossing @ similarities
        self.error = 1e-13 * float(similarities.sum())
        self.unique = True

    def cut(self, source: int, sink: int) -> tuple[float, Mask]:
        weights = np.where(self.sides[:, source] != self.sides[:, sink], self.weights, np.inf)
        best = weights.argmin()
        self.unique &= np.count_nonzero(weights <= weights[best] + self.error) == 1
        return float(weights[best]), self.sides[best] == self.sides[best, source]


class _Pushed:
    """SciPy's maximum flow takes 32-bit integers, so capacities are rounded, and the error is bounded."""

    unique = True

    def __init__(self, similarities: Floats, n: int) -> None:
        square = squareform(similarities)
        self.unit = 2.0 ** (np.frexp(square.sum(axis=1).max())[1] - 29)
        self.capacity = np.round(square / self.unit).astype(np.int32)
        self.error = float(np.abs(self.capacity * self.unit - square).sum() / 2)
        self.degrees, self.graph = self.capacity.sum(axis=1), sparse.csr_array(self.capacity)

    def _are_cut_alone(self, lights: Ints, heavies: Ints) -> Mask:
        """Whether paths of up to three steps to the heavier object fill all edges of the lighter one."""
        surplus, rows = (self.capacity[lights] - self.capacity[heavies]).astype(float), np.arange(len(lights))
        surplus[rows, lights] = surplus[rows, heavies] = 0
        have, want = np.maximum(surplus, 0), np.maximum(-surplus, 0)
        needed = have[:, :, None] * want[:, None, :]
        return np.asarray((needed <= self.capacity * want.sum(axis=1)[:, None, None]).all(axis=(1, 2)))

    def star(self) -> Cuts | None:
        """The tree of most dense graphs: each object is cut alone from the heaviest.

        That follows if each is cut alone from any heavier one, and the most similar is the easiest to try.
        """
        order, objects = self.degrees.argsort()[::-1], np.arange(len(self.degrees))
        hub, lights = order[0], order[1:]
        heavies = order[np.tril(self.capacity[np.ix_(order, order)] + 1, -1).argmax(axis=1)[1:]]
        for place in np.flatnonzero(~self._are_cut_alone(lights, heavies)):
            if self._pushed(lights[place], heavies[place])[0] < self.degrees[lights[place]] * self.unit:
                return None
        parents = np.where(objects == hub, 0, hub)
        weights = self.degrees[np.where(objects == hub, 0, objects)] * self.unit
        return Cuts(parents[1:], weights[1:], self.error, self.unique)

    def cut(self, source: int, sink: int) -> tuple[float, Mask]:
        objects = np.arange(len(self.capacity))
        light, heavy = sorted((source, sink), key=self.degrees.__getitem__)
        if self._are_cut_alone(np.array([light]), np.array([heavy])).all():
            return self.degrees[light] * self.unit, (objects == light) == (light == source)
        return self._pushed(source, sink)

    def _pushed(self, source: int, sink: int) -> tuple[float, Mask]:
        from scipy.sparse.csgraph import maximum_flow

        result = maximum_flow(self.graph, source, sink)
        spare, reached = self.capacity > result.flow.toarray(), np.arange(len(self.capacity)) == source
        while (further := spare[reached].any(axis=0) & ~reached).any():
            reached |= further
        return result.flow_value * self.unit, reached


def cuts(similarities: Floats, n: int) -> Cuts:
    """By Gusfield's algorithm (1990), on condensed non-negative similarities."""
    network = _Enumerated(similarities, n) if n <= _ENUMERABLE else _Pushed(similarities, n)
    if isinstance(network, _Pushed) and (star := network.star()):
        return star
    parents, weights = np.zeros(n, dtype=np.intp), np.zeros(n)
    for source in range(1, n):
        sink = parents[source]
        weights[source], side = network.cut(source, sink)
        parents[side & (parents == sink) & (np.arange(n) != source)] = source
        if side[parents[sink]]:
            parents[source], parents[sink] = parents[sink], source
            weights[source], weights[sink] = weights[sink], weights[source]
    return Cuts(parents[1:], weights[1:], network.error, network.unique)

"""Whether two normal groups explain places on a line better than one cloud of any usual shape.

A small or wide group beside a dense one makes only a shoulder, with no valley to find. The likelihood sees
it, and also tells soft groups that touch from one flat cloud with a dent.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.special import betaln, ndtr

from clusteraudit.core.arrays import Floats

_MOST_PLACES = 600
"""More are thinned evenly. No real shape is exactly one of these, and enough objects would prove that."""
_STEPS = 40
_LEAST_VARIANCE = 1e-3
_APART = 2.0
"""In standard deviations. Two like normal groups that are any nearer always make one peak."""
_TINY = 1e-300


def _trailing(places: Floats, centre: float, log_scale: float) -> float:
    """Johnson's SU: normal, skewed or heavy-tailed. Like the next two, it gives the mean log density."""
    scaled = (places - centre) / np.exp(log_scale)
    spread = np.arcsinh(scaled).var() * 2 * np.pi * np.e
    return float(-np.log1p(scaled**2).mean() / 2 - log_scale - np.log(spread) / 2)


def _bounded(places: Floats, log_before: float, log_after: float) -> float:
    """A beta with one peak or none: flat, domed or sloping, between ends that lie beyond the places."""
    low, high = places.min() - np.exp(log_before), places.max() + np.exp(log_after)
    shares = (places - low) / (high - low)
    mean = shares.mean()
    a, b = np.maximum(1, np.array([mean, 1 - mean]) * (mean * (1 - mean) / shares.var() - 1))
    density = (a - 1) * np.log(shares).mean() + (b - 1) * np.log1p(-shares).mean() - betaln(a, b)
    return float(density - np.log(high - low))


def _blurred(places: Floats, centre: float, log_reach: float, log_blur: float) -> float:
    """An even spread, measured with normal error."""
    reach, blur, away = np.exp(log_reach), np.exp(log_blur), np.abs(places - centre)
    inside = ndtr((reach - away) / blur) - ndtr((-reach - away) / blur)
    return float(np.log(inside / (2 * reach) + _TINY).mean())


_CLOUDS: dict[Callable[..., float], list[tuple[float, float, float]]] = {
    _trailing: [(-9, 0, 9), (-3, 0, 3)],
    _bounded: [(-7, -1, 4), (-7, -1, 4)],
    _blurred: [(-3, 0, 3), (-3, 0.3, 2), (-5, -0.7, 1)],
}
"""The least, first and greatest value of each parameter, for z-scored places."""


def _best_fit(cloud: Callable[..., float], places: Floats) -> float:
    from scipy.optimize import minimize  # slow to import, and clusters that stand apart never need it

    least, first, greatest = zip(*_CLOUDS[cloud], strict=True)
    bounds = list(zip(least, greatest, strict=True))

    def misfit(values: Floats) -> float:
        return -cloud(places, *values)

    return -float(minimize(misfit, first, bounds=bounds, tol=1e-6).fun)


class Mixture:
    """Two normal groups, fitted by expectation and maximisation from the two clusters."""

    def __init__(self, first: Floats, second: Floats, others: Floats) -> None:
        """Places are negative nearer to the first cluster's centre, which is where those `others` start."""
        places = np.concatenate([first, second, others])
        sides = np.concatenate([np.zeros(len(first)), np.ones(len(second)), others >= 0])
        count = min(len(places), _MOST_PLACES)
        kept = places.argsort()[((np.arange(count) + 0.5) * len(places) / count).astype(np.intp)]
        places, start = places[kept], np.array([1 - sides[kept], sides[kept]])
        self.is_the_clusters = False
        """Whether the groups lie apart, and each holds most of its own cluster."""
        self._fit: float | None = None
        if not np.ptp(places) or not start.any(axis=1).all():
            return
        self._places = places = (places - places.mean()) / places.std()
        shares = start
        for _ in range(_STEPS):
            sizes = shares.sum(axis=1, keepdims=True)
            means = shares @ places[:, None] / sizes
            squares = (places - means) ** 2
            variances = (shares * squares).sum(axis=1, keepdims=True) / sizes + _LEAST_VARIANCE
            weights = sizes / count / np.sqrt(2 * np.pi * variances)
            densities = weights * np.exp(-squares / (2 * variances)) + _TINY
            shares = densities / densities.sum(axis=0)
        self._fit = float(np.log(densities.sum(axis=0)).mean())
        apart = (means[1, 0] - means[0, 0]) / np.sqrt(variances).mean()
        held = (shares * start).sum(axis=1) / start.sum(axis=1)
        self.is_the_clusters = bool(apart >= _APART and held.min() >= 0.5)

    @cached_property
    def z(self) -> float:
        """The signed root of the likelihood ratio: negative if one cloud fits better."""
        if self._fit is None:
            return 0.0
        gain = len(self._places) * (self._fit - max(_best_fit(cloud, self._places) for cloud in _CLOUDS))
        return float(np.sign(gain) * np.sqrt(2 * abs(gain)))

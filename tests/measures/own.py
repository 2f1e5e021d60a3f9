"""Measures as users write them, sound and faulty. Those on distances get the square matrix."""

import random

import numpy as np
from scipy.spatial.distance import pdist, squareform


def _sides(d, labels):
    first, second = np.triu_indices(len(labels), 1)
    same = labels[first] == labels[second]
    return d[first, second][same], d[first, second][~same]


def ratio(d, labels):
    inside, between = _sides(d, labels)
    return between.mean() / inside.mean()


def in_float32(d, labels):
    return ratio(d.astype(np.float32), labels)


def ranks_by_row_order(d, labels):
    return -_sides(squareform(squareform(d).argsort().argsort()), labels)[0].sum()


def gamma_of_points(x, labels):
    signs = np.sign(np.subtract.outer(*_sides(squareform(pdist(x[:25])), labels[:25])))
    return -signs.sum() / np.abs(signs).sum()


def noisy(d, labels):
    return ratio(d, labels) * (1 + random.random())


def point_biserial(d, labels):
    inside, between = _sides(d, labels)
    return (between.mean() - inside.mean()) / squareform(d).std()


def guarded(d, labels, guard=1e-9):
    inside, between = _sides(d, labels)
    return between.min() / (inside.max() + guard)


def favours_the_first_row(d, labels):
    d[0] *= 1.001
    return ratio(d, labels)


def changes_above_40_objects(d, labels):
    return ratio(d, labels) + d.max() * (len(d) > 40)


def flat(d, labels):
    return 1


def wordy(d, labels):
    return "good"


def lonely(d):
    return 0.0

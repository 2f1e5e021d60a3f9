"""Changes told in words."""

import numpy as np

from clusteraudit.core.arrays import Ints
from clusteraudit.core.partition import Partition
from clusteraudit.core.wording import apart, count, listed, number
from clusteraudit.laws.law import Names
from clusteraudit.laws.trial import Trial

STRETCH = "largest relative change of a pair"


def named(rows: Ints, names: Names) -> str:
    return listed([names[row] for row in rows], 6)


def braces(partition: Partition, names: Names) -> str:
    separator = ", " if any(" " in name for name in names) else " "
    clusters = [rows for rows in partition.clusters() if not partition.noise[rows[0]]]
    text = [f"{{{separator.join(names[row] for row in rows)}}}" for rows in clusters]
    noise = separator.join(names[row] for row in np.flatnonzero(partition.noise).tolist())
    return " ".join([*text, *[f"(noise: {noise})"] * bool(noise)])


def changed(trial: Trial) -> Ints:
    """The pairs whose value differs between the two inputs, once those are aligned."""
    before, after = trial.aligned
    return np.flatnonzero(np.abs(after.pairs - before.pairs) > max(before.slack, after.slack))


def stretch(trial: Trial) -> float:
    """The largest change of a pair, relative to the smaller of its two values where that is not 0."""
    before, after = trial.aligned
    if min(before.pairs.min(), after.pairs.min()) > 0:  # as nearly always, which spares several passes
        ratios = after.pairs / before.pairs
        return float(max(ratios.max(), 1 / ratios.min()) - 1)
    old, new = np.abs(before.pairs), np.abs(after.pairs)
    smaller = np.minimum(old, new)
    smaller[smaller == 0] = np.median(old[old > 0][:1000]) * 1e-6 if old.any() else 1.0
    return float((np.abs(after.pairs - before.pairs) / smaller).max())


def _bound(stretched_by: float) -> str:
    if stretched_by < 0.995:
        return f"by at most {number(100 * stretched_by, 2)}%"
    return f"by a factor of up to {number(1 + stretched_by, 3)}"


def _tell_pair(trial: Trial, pair: int, names: Names, side: str) -> str:
    before, after = trial.aligned
    one, other = (names[ends[pair]] for ends in before.ends)
    old, new = before.pair_values[pair], after.pair_values[pair]
    was, becomes = apart(old, new)
    if before.sparse and not old:
        return f"join {one} and {other}{side} by an edge of weight {becomes}"
    if before.sparse and not new:
        return f"drop the edge between {one} and {other}{side}"
    if before.holds == "similarity":
        what = "weight of the edge between" if before.sparse else "similarity of"
        return f"change the {what} {one} and {other}{side} from {was} to {becomes}"
    return f"{'bring' if new < old else 'push'} {one} and {other}{side} from {was} to {becomes} apart"


def _tell_edges(trial: Trial, keeping: str) -> str:
    """Without `keeping`, the change is a consistent one: edges gain inside clusters, and lose between."""
    old, new = (x.values for x in trial.aligned)
    stays = (old > 0) & (new > 0)
    inside, between = ("", "") if keeping else (" inside clusters", " between clusters")
    steps = []
    for verb, edges, where in (
        ("add", old == 0, inside),
        ("strengthen", stays & (new > old), inside),
        ("weaken", stays & (new < old), between),
        ("drop", new == 0, between),
    ):
        if edges.any():
            step = f"{verb} {count(int(edges.sum()), 'edge')}{where}"
            if stays[edges].all():
                step += (
                    f" {_bound(float((np.maximum(old, new)[edges] / np.minimum(old, new)[edges]).max()) - 1)}"
                )
            steps.append(step)
    return listed(steps) + (f", keeping {keeping}" if keeping else "")


def tell_pairs(trial: Trial, partition: Partition, names: Names, *, keeping: str = "") -> str:
    """A change of pair values. `keeping` says what stays; without it, the partition's part is told."""
    pairs, together = changed(trial), trial.aligned[0].together(partition)
    if len(pairs) <= 3:
        steps = []
        for pair in pairs.tolist():
            side = "" if keeping else " (same cluster)" if together[pair] else " (different clusters)"
            steps.append(_tell_pair(trial, pair, names, side))
        return "; ".join(steps) + (f", which keeps {keeping}" if keeping else "")
    if trial.before.sparse:
        return _tell_edges(trial, keeping)
    bound = _bound(stretch(trial))
    if keeping:
        return f"change {count(len(pairs), 'pair')} {bound}, keeping {keeping}"
    inside = int(together[pairs].sum())
    steps = [f"bring {count(inside, 'pair')} inside clusters closer"] * (inside > 0)
    steps += [f"push {count(len(pairs) - inside, 'pair')} between clusters apart"] * (inside < len(pairs))
    return f"{listed(steps)}, {bound}"

"""Building blocks of premises. Nothing here is used to make a change, so a faulty move cannot pass."""

import numpy as np

from clusteraudit.core.arrays import Floats, Ints, blocks
from clusteraudit.core.inputs import Distances, Graph, Input, Points
from clusteraudit.laws.trial import Trial


def changed_pairs(trial: Trial) -> tuple[Input, Input] | None:
    """The two inputs, if they have the same objects and k, and some pair really changed."""
    before, after = trial.before, trial.after
    if after is None or not trial.same_objects or before.n != after.n:
        return None
    if isinstance(before, Points):
        least = 100 * max(before.slack, after.slack)
        changed = any(np.abs(after.pairs[at] - before.pairs[at]).max() > least for at in blocks(before.pairs))
    else:
        changed = not before.equals(after) and (not isinstance(after, Distances) or after.values.min() >= 0)
    return (before, after) if changed else None


def weight_changes(before: Input, after: Input) -> tuple[Ints, Ints, Floats]:
    """The ends of each pair whose weight differs between two graphs, and what it gained."""
    assert isinstance(before, Graph) and isinstance(after, Graph)  # noqa: PT018
    difference = (after.matrix() - before.matrix()).tocoo()
    return difference.row.astype(np.intp), difference.col.astype(np.intp), difference.data


def same_edges(before: Input, after: Input) -> bool:
    """Whether the same pairs have values. Only graphs can differ in that."""
    return not before.sparse or all(map(np.array_equal, before.ends, after.ends))


def same_components(before: Input, after: Input) -> bool:
    """In a graph, a missing edge is not just the least value: no weight ranks with it."""
    return (
        not (isinstance(before, Graph) and isinstance(after, Graph)) or before.components == after.components
    )


def all_pairs(x: Input) -> Input:
    """For the premises that read every pair, which get small inputs only."""
    return x.filled if isinstance(x, Graph) else x


def same_order(old: Floats, new: Floats, old_slack: float, new_slack: float) -> bool:
    """Whether `new` rises where `old` does, and stays level elsewhere. `old` is sorted."""
    if not old_slack and not new_slack:
        return bool(((new[1:] > new[:-1]) == (old[1:] > old[:-1])).all() and (new[1:] >= new[:-1]).all())
    steps = np.diff(new)
    return bool(np.where(np.diff(old) > old_slack, steps > new_slack, np.abs(steps) <= new_slack).all())


def same_zeros(before: Input, after: Input) -> bool:
    """A distance of 0 ties with the diagonal, so keeping the order means keeping it 0."""
    if before.holds == "similarity":
        return True
    return bool(((before.pairs <= before.slack) == (after.pairs <= after.slack)).all())


def same_values(trial: Trial) -> bool:
    """Whether `after` holds the very values of its objects in `before`."""
    if trial.after is None:
        return False
    if isinstance(trial.before, Graph) and isinstance(trial.after, Graph):
        graph, new = trial.before.matrix(), trial.after.matrix()
        graph = graph if trial.rows is None else graph[trial.rows][:, trial.rows]
        return graph.shape == new.shape and not (graph - new).count_nonzero()
    old = trial.before.array()
    if trial.rows is not None:
        old = old[trial.rows] if isinstance(trial.before, Points) else old[trial.rows][:, trial.rows]
    return np.array_equal(old, trial.after.array())

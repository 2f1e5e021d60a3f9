"""The budgets of a search and the weights of its generators. None depends on the clock.

A tuple of values is drawn from evenly, so a value that is repeated is that much more likely.
"""

from dataclasses import dataclass, replace

from clusteraudit.core.inputs import Input
from clusteraudit.subjects.subject import Cost

VALUES_PER_CALL = 5000
"""An input counts as one more call for every so many values."""


@dataclass(frozen=True)
class Budget:
    trials: int
    """Effective trials of a law in general."""
    most_objects: int
    """In a generated input, at k = 3. It grows with k."""
    shrinking_calls: int
    richness_inputs: int
    """For each partition."""
    data_trials: tuple[tuple[int, int], ...] = ((20_000, 100), (250_000, 50))
    """Up to so many coordinates, so many trials on the data."""
    smaller_calls: int = 25_000
    """In the search for a smaller witness, if the one found is twice as large as need be; and so on."""
    spare_objects: int = 0
    """So many above the fewest that a witness can have do not count as too large."""
    smaller_bisections: int | None = None
    """The most, toward a boundary in that search, if fewer than usual."""
    data_violations: float = 0.2
    """The share of those at which more violations only refine how much moves."""
    bisections: int = 8
    """Toward the mildest change of the data that moves anything."""
    sample_objects: int | None = None
    """Under laws that may give each point a dimension, which slows a subject further."""
    repeats: int = 1
    """Second runs in a trial of determinism. Some code is random once in 500 calls."""
    replay_repeats: int = 300
    """Runs in which a rare crash or a rare second answer may show itself again."""
    restarts: int = 2
    """New processes in a search for a second answer. A witness that needs one gets more."""
    boundary_factor: float = 1.0
    """Times BOUNDARY_SHARES."""
    realistic_share: float = 0.1
    """Of inputs that are like real data. The built-ins have no shortcuts for those."""
    shares_calls: bool = True
    """Whether laws share inputs and witnesses. Where a call costs less than a trial, that saves nothing."""

    def repeats_on(self, x: Input) -> int:
        """`replay_repeats`, or fewer on a large input."""
        return max(12, self.replay_repeats * VALUES_PER_CALL // (VALUES_PER_CALL + x.values.size))


_HEAVY = Budget(
    trials=100,
    most_objects=70,
    shrinking_calls=160,
    smaller_calls=1000,
    richness_inputs=100,
    data_trials=((5_000, 30),),
    data_violations=0.1,
    bisections=2,
    sample_objects=40,
    replay_repeats=60,
    boundary_factor=0.4,
)
BUDGETS: dict[Cost, Budget] = {
    "in-process": Budget(
        trials=500,
        most_objects=140,
        shrinking_calls=2500,
        richness_inputs=1500,
        restarts=0,
        realistic_share=0,
        shares_calls=False,
    ),
    "light": Budget(
        trials=1000,
        most_objects=300,
        shrinking_calls=2500,
        richness_inputs=1500,
        repeats=24,
        replay_repeats=4000,
        restarts=4,
    ),
    "medium": Budget(
        trials=500,
        most_objects=140,
        shrinking_calls=800,
        richness_inputs=500,
        smaller_calls=1000,
        spare_objects=1,
        smaller_bisections=6,
    ),
    "heavy": _HEAVY,
    "process-per-call": replace(_HEAVY, trials=60, sample_objects=None),
}
LIGHT_LINES, HEAVY_LINES = 2_500, 60_000
"""Lines of Python in one call on about 20 objects: below the first it is light, and from the second heavy."""
TRIALS_ON_LARGE_DATA = 20
TRIALS_OF_FEW_CHANGES = (50, 24)
"""On small data and on larger, for a law whose trials soon differ in nothing but row order."""
ROOM = 3
"""Objects beyond k that the smallest counterexamples of common algorithms need."""
ROUNDS_PER_ROUND_APART = 10
"""On the data, one round in so many tries each law of a chain alone."""
SCREEN_PARTS, TRIALS_PER_PART = 4, {"data": 50, "general": 100}
"""Laws that are searched together are so in several parts, which can run side by side."""
PAIRS_PER_COORDINATE = 20
"""A matrix costs as much as points with this many times fewer values."""
COORDINATES_PER_EDGE = 5
"""And a graph as much as points with this many times more."""
BRIEF_SHARE = 0.1
"""Of its own trials, which a law gets before it falls back on what the shared search has met."""
FEW_TRIALS = 200
"""Below this, common violations go unseen."""
SWEPT_PER_TRIAL = 5
"""Each row of the data comes first and last, if there are at most this many rows for each trial."""
REFINING_TRIALS = 50
"""On the data, the fewest after which a few violations are taken to show how much can move."""
STEADY_REPEATS = 6
"""Once so many repeats in a search have agreed, one more is enough to tell a tie from noise."""
SAMPLES = 5
"""Of data that is too large for a subject or a law."""
WIDER_SAMPLES_SHARE = 0.3
"""Of a law's trials, which each part of it that has held gets on its samples."""

# The number of objects in a generated input. Sizes are for k = 3, and grow with k.

SIZES_ABOVE_FEWEST = {0: 0.0, 1: 0.06, 4: 0.52, 10: 0.68}
SIZES = {40: 0.82, 100: 0.93, 150: 0.958, 257: 0.972, 301: 1.0}
"""The share of inputs that are at most that large."""
SMALL_FIRST = 24
"""So many inputs come from the smaller half first, as they give the best witnesses."""
CHUNKED_SHARE, CHUNKED_ABOVE, CHUNKS = 0.3, 24, (16, 32, 50, 64, 128)
"""Some inputs fill a last chunk, or have one object more. Code that can be read tells its own chunks."""
FEW_SPARE = 9
"""An input with at most this many objects beyond k has few."""
OUTSIDERS_SHARE = 0.6
"""At a large k, of inputs that are a small problem beside far objects, each a cluster of its own."""

# Its values

DIMENSIONS = ((1, 1), (2, 2), (2, 2), (2, 2), (3, 3), (3, 3), (4, 20), (4, 20), (8, 70))
WIDE_SHARE, WIDE = 0.04, (70, 270)
LONG_AND_WIDE_SHARE, LONG_ABOVE, LONG_AND_WIDE = 0.2, 64, (20, 130)
"""Some paths need both many points and many features."""
TELLING_FEATURES_SHARE = 0.5
"""In the search for a smaller witness, of inputs that are as wide as the one found."""
MATRIX_SHARES = {"points": (0.15, 0.0), "distance": (0.5, 0.25), "similarity": (0.5, 0.25)}
"""Of inputs that are drawn as a matrix and not as points: among few objects, and among more."""
TWINS_SHARE = 0.06
EXTREME_SCALE_SHARE, EXTREME_DECADES, USUAL_DECADES = 0.15, (-7, 7), (-0.7, 1)

# What is done with it

PLAIN_FIRST = 12
"""So many inputs come before any is taken to a boundary."""
BOUNDARY_SHARES = {12: 0.2, 80: 0.12}
"""Up to that size, the share of inputs that are taken to a boundary between two answers."""
DISTORTIONS = (0.3, 1.0, 2.5)
BISECTIONS = (5, 9, 12, 12, 15, 18, 24, 29)
GROUPED_SHARE, GROUPED_ABOVE = 0.8, 8
"""Of distortions in which whole groups move together, as many objects need."""
VAIN_RESCALINGS, LATE_RESCALING_SHARE = 10, 0.2
"""Once another scale has not helped that many trivial answers in a row, only that share is given one."""
TRIALS_AT_A_BOUNDARY = 3
TRIALS_PER_INPUT, TRIALS_PER_LARGE_INPUT = {64: 2, 150: 3}, 5
"""By the most objects. Trials that share an input save calls, and large inputs are rare."""
ONWARD_SHARE = 0.25
"""Of changed inputs that start the next trial: changes add up to shapes that no family has."""

# Generated graphs. In a table, each name is drawn in proportion to its number.

GRAPH_SHAPES = {
    "tree": 1,
    "sparse": 3,
    "hubs": 2,
    "whiskers": 1,
    "chain of cliques": 2,
    "communities": 3,
    "lattice": 1,
    "neighbours": 1,
    "dense": 2,
}
GRAPH_WEIGHTINGS = {"unweighted": 2, "counts": 1, "uniform": 3, "heavy-tailed": 3, "nearly equal": 1}
COMPONENTS_SHARE, ISOLATED_SHARE = 0.15, 0.1
"""Of graphs that are drawn as several components, and of those that get nodes without an edge."""
GREAT_HUB_SHARE = 0.12
"""Of components in which one node is joined to most others."""
SHUFFLED_SHARE = 0.8
"""The others have their nodes in the order in which they were built, as many real graphs do."""
LARGEST_CLIQUE = 12
EDGE_LAW_LARGE_SHARE, EDGE_LAW_SPARSE_SHARE = 0.5, 0.8
EDGE_LAW_SHAPES = {"tree": 1, "sparse": 1, "hubs": 1, "whiskers": 6}
EDGE_LAW_WEIGHTINGS = {"counts": 1, "uniform": 3, "heavy-tailed": 3}
"""Clusters come apart mostly in large graphs with few edges, so a law about edges gets more of those."""

# Inputs like real data, and the constants of a subject's own code

CONSTANT_SIZE_SHARE, CONSTANT_WIDTH_SHARE, CONSTANT_CLUSTER_SHARE = 0.08, 0.08, 0.04
PAIR_COUNT_SHARE = 0.2
"""Of sizes from constants, those at which the constant is the number of pairs or cells."""
CONSTANT_VALUE_SHARE, CONSTANT_ROW_SHARE = 0.12, 0.4
"""Of inputs that get a constant as a scale, offset, value or row: among few objects, and among many."""
BAND, BAND_SHARE = 1.2, 0.7
"""Two constants within that factor may bound a band. That share of scales puts a value into one."""
COMMON_NUMBERS = (0.5, 1, 2)
"""All code has them."""
FARTHEST_OFFSET = 1e6
"""In widths of the input. Further out, its own digits go."""

# Exploring the paths of a subject's own code

EXPLORING_SHARE, FEWEST_EXPLORING, MOST_EXPLORING = 0.3, 70, 10
"""Traced calls for each trial of one law; the fewest calls; and by how much --trials can multiply them."""
EXPLORED_SPARE = 20
"""Objects above the fewest, in an input that is not steered to a size."""
LARGER_SAMPLES = 4
"""Of each plain family, with many objects, while any branch has not run."""
VARYING_SHARE = 0.35
"""Of those calls, kept for finding more inputs that take the paths found."""
FORK_SHARE, MOST_DECIDING = 0.5, 3
"""Masks, clamps and roundings get that share of the calls on top, to make them go their rare way. So many of
them get as much again, to find inputs whose answer they decide."""
MAIN_POOL_SHARE = 0.75
"""Of leads, those that take a rare branch or fork. The others only turn a comparison inside a condition."""
MOST_ROW_PAIRS = 3
SECANT_STEPS, CLIMBING_STEPS, NUDGE = 9, 20, 0.6
MARGIN_DECADES = (-6, -2)
"""How far past a threshold an input is steered: well beyond the judge's jitter."""
FURTHER, MOST_FURTHER = 1.4, 600
"""A second input lies that many times beyond a guard on a size, or that many objects if this is less."""
POOL, TRIES_PER_POOL = 24, 40
LEAD_SHARE, MOST_LEAD_SHARE = 0.1, 0.3
"""Of a law's inputs: for each rare path, and for all."""
LEAD_OBJECTS = 60
"""A lead with more objects is taken that much less often."""

# Inputs beyond the usual sizes. Work counts the values that pass through NumPy: 100 for a step in Python.

MOST_OBJECTS, MOST_COORDINATES, MOST_DENSE_NODES = 6_000, 2_000_000, 1_000
"""The first bounds the features too."""
LARGEST_ARRAY = 120_000_000
"""Values, about 1 GB, in the largest array that the subject is expected to make."""
GROWTH_OBJECTS = 48
"""That is foretold from this many objects, and half as many."""
WORK_PER_CALL, WORK_PER_GUESS, LARGE_WORK = 6e8, 3e8, 1.5e9
"""A call on a large input is stopped after that much; sooner if no comparison asked for it; and all after."""
WORK_PER_SPECIAL_SHAPE = 1e7
"""Up to that, every special family is tried at a size that a condition asks for."""
WORK_PER_SMALL_CALL, MOST_CALLS_PER_CALL = 1e5, 200
"""For the shrinker, a call on a large input counts as several."""
LARGE_UNLIKE, LARGE_ALIKE, LARGE_GUESSED = (6, 2e4), (1, 1e3), (3, 4e3)
"""The fewest inputs for a law, and the work for each of its trials that buys more: behind a guard that
changes the answers, behind one that does not, and at a size that only a slice or a chunk suggests."""
MOST_LARGE_INPUTS, EXTREME_INPUTS = 24, 2
TELLING_FAMILIES, MORE_COMPARED = ("box", "gaussian", "walk"), 2
"""Their clusters are unclear, so two paths that differ show it. So many are tried beside the lead's own."""
TRIALS_PER_LARGE_LEAD = 2
MOST_LARGE_LEADS, MOST_GUESSES = 4, 3

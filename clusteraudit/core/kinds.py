"""The kinds of data and of input. Free of heavy imports, so that the command line can name them."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from clusteraudit.core.inputs import Input

Kind = Literal["points", "distance", "similarity"]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""What a file can hold."""

INPUTS = {
    "points": "clusteraudit.core.inputs.points:Points",
    "distance": "clusteraudit.core.inputs.distances:Distances",
    "similarity": "clusteraudit.core.inputs.similarities:Similarities",
    "frame": "clusteraudit.core.inputs.frame:Frame",
    "graph": "clusteraudit.core.inputs.graph:Graph",
    "csr-matrix": "clusteraudit.core.inputs.graph_objects:CsrMatrix",
    "networkx": "clusteraudit.core.inputs.graph_objects:NetworkxGraph",
    "igraph": "clusteraudit.core.inputs.graph_objects:Igraph",
}
"""What a subject can take, by its name in --takes."""

UNIT_DIAGONAL = 1e-4
"""How far from 1 a similarity's diagonal may be and count as 1: float32 sums miss it by 1e-6."""

Direction = Literal["higher", "lower"]
"""Which scores of a quality measure are the better ones."""
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)


def input_class(kind: str) -> "type[Input]":
    found: type[Input] = resolve_name(INPUTS[kind])
    return found

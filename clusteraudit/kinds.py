"""The three kinds of input. Free of heavy imports, so that the command line can name them."""

from typing import Literal, get_args

Kind = Literal["points", "distance", "similarity"]
KINDS: tuple[Kind, ...] = get_args(Kind)

Direction = Literal["higher", "lower"]
"""Which scores of a quality measure are the better ones."""
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)

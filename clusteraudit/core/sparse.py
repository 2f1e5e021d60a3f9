"""`scipy.sparse`, imported on first use: an audit of small matrices does without it."""

# ruff: noqa: F403
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scipy.sparse import *
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_"):  # as when something searches all modules
            raise AttributeError(name)
        return getattr(import_module("scipy.sparse"), name)

"""Find out which axioms and properties a clustering algorithm really has."""

# ruff: noqa: F403
from importlib import import_module
from typing import TYPE_CHECKING

from clusteraudit.core.errors import Interrupted as Interrupted
from clusteraudit.core.errors import UsageError as UsageError

if TYPE_CHECKING:
    from clusteraudit.api.commands import *
    from clusteraudit.api.findings import *
    from clusteraudit.laws.own import *

# Imported on first use: NumPy would make --help several times slower.
_HOMES = {
    "api.commands": (
        "check run_batch replay cluster stability taxonomy recommend measure overfit explain catalogue"
    ),
    "api.findings": "BatchFindings Findings Reported Unauditable",
    "laws.own": "guarantee invariance",
}

if not TYPE_CHECKING:  # or a type checker would accept any name
    __all__ = ["Interrupted", "UsageError", *(name for names in _HOMES.values() for name in names.split())]

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

"""Find out which axioms and properties a clustering algorithm really has."""

from importlib import import_module
from typing import TYPE_CHECKING

from clusteraudit.errors import UsageError

if TYPE_CHECKING:
    from clusteraudit.api import check, run_batch
    from clusteraudit.findings import BatchFindings, Findings, Unauditable
    from clusteraudit.own_laws import guarantee, invariance

__all__ = [
    "BatchFindings",
    "Findings",
    "Unauditable",
    "UsageError",
    "check",
    "guarantee",
    "invariance",
    "run_batch",
]

# Imported on first use: NumPy would make --help several times slower.
_HOMES = {
    "api": ("check", "run_batch"),
    "findings": ("BatchFindings", "Findings", "Unauditable"),
    "own_laws": ("guarantee", "invariance"),
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

"""Two Bayesian models of how a mind infers hidden contexts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from contextmem import coin
    from contextmem.analysis.sweep import sweep
    from contextmem.data.loading import load
    from contextmem.data.subject import Subject
    from contextmem.spatial.run import Run, run_filter

__version__ = "0.1.0"
__all__ = ["Run", "Subject", "coin", "load", "run_filter", "sweep"]

_HOMES = {
    "Run": "spatial.run",
    "run_filter": "spatial.run",
    "Subject": "data.subject",
    "load": "data.loading",
    "sweep": "analysis.sweep",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `contextmem --help` waits for neither Numba nor pandas.
    if name == "coin":
        return import_module("contextmem.coin")
    if name in _HOMES:
        return getattr(import_module(f"contextmem.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'contextmem' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""Two Bayesian models of how a mind infers hidden contexts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from contextmem import coin
    from contextmem.core.errors import InputError
    from contextmem.spatial.data.loading import load
    from contextmem.spatial.data.subject import Subject
    from contextmem.spatial.fitting.fit import fit
    from contextmem.spatial.fitting.groups import compare
    from contextmem.spatial.fitting.own_rivals import Rival, score_rival
    from contextmem.spatial.player.sliding_page import show
    from contextmem.spatial.runs.implied import implied_settings
    from contextmem.spatial.runs.run import Run, run_filter
    from contextmem.spatial.runs.sweep import sweep
    from contextmem.spatial.simulation.people import simulate

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "Rival",
    "Run",
    "Subject",
    "coin",
    "compare",
    "fit",
    "implied_settings",
    "load",
    "run_filter",
    "score_rival",
    "show",
    "simulate",
    "sweep",
]

_HOMES = {
    "InputError": "core.errors",
    "Rival": "spatial.fitting.own_rivals",
    "score_rival": "spatial.fitting.own_rivals",
    "Run": "spatial.runs.run",
    "run_filter": "spatial.runs.run",
    "show": "spatial.player.sliding_page",
    "Subject": "spatial.data.subject",
    "fit": "spatial.fitting.fit",
    "compare": "spatial.fitting.groups",
    "implied_settings": "spatial.runs.implied",
    "simulate": "spatial.simulation.people",
    "load": "spatial.data.loading",
    "sweep": "spatial.runs.sweep",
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

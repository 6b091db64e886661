"""How the inner loops are compiled.

A `kernel` is called from Python, releases the GIL and is cached on disk. A `step` is a small part
of a kernel; called from Python it is an ordinary function. Neither checks bounds, so the public
functions validate first.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.core.event import Event, Listener, register
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
# Letting the compiler reorder and fuse arithmetic lets it vectorise. NaN is still honoured.
ROUNDING = {"reassoc", "contract", "arcp"}


def step(function: Function) -> Function:
    # Steps allocate nothing, so they can skip reference counting, which would dominate their time.
    options = {"_nrt": False, "forceinline": True, "error_model": "numpy", "fastmath": ROUNDING}
    return register_jitable(**options)(function)


def kernel(function: Function) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    # With nowhere to write, or a Numba whose private cache has changed, each process compiles.
    with suppress(RuntimeError, OSError, ImportError, AttributeError, TypeError):
        from contextmem.core.compile_cache import CheckedCache

        compiled._cache = CheckedCache(function)
    return compiled


class _CompileWatch(Listener):  # type: ignore[misc]
    depth = 0

    def on_start(self, event: Event) -> None:
        self.depth += 1

    def on_end(self, event: Event) -> None:
        self.depth -= 1


being_compiled: set[str] = set()  # The packages whose kernels another process is compiling.
_watch = _CompileWatch()
register("numba:compile", _watch)


def is_missing(compiled: Any) -> bool:
    """Whether a kernel could be on the disk, but is not."""
    return getattr(compiled._cache, "is_empty", False)


def is_compiling() -> bool:
    return _watch.depth > 0

"""How the inner loops are compiled.

A `kernel` is called from Python, releases the GIL and is cached on disk. A `step` is a small part
of a kernel; called from Python it is an ordinary function. Neither checks bounds, so the public
functions validate first.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.event import Event, Listener, register
from numba.extending import register_jitable

from contextmem.core.paths import PACKAGE

Function = TypeVar("Function", bound=Callable[..., Any])


def step(function: Function) -> Function:
    # Steps allocate nothing, so they can skip reference counting, which would dominate their time.
    # Letting sums be reordered lets the compiler vectorise them.
    options = {"_nrt": False, "forceinline": True, "error_model": "numpy", "fastmath": {"reassoc"}}
    return register_jitable(**options)(function)


def kernel(function: Function) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # Nowhere is writable: compile in each process instead.
        compiled._cache = _SafeCache(function)
    return compiled


class _CompileWatch(Listener):  # type: ignore[misc]
    depth = 0

    def on_start(self, event: Event) -> None:
        self.depth += 1

    def on_end(self, event: Event) -> None:
        self.depth -= 1


_watch = _CompileWatch()
register("numba:compile", _watch)


def is_compiling() -> bool:
    return _watch.depth > 0


@cache
def _source_digest() -> str:
    sources = (path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    return hashlib.sha256(b"".join(s for s in sources if b"core.compiled" in s)).hexdigest()


class _SafeCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, made to notice edits to steps in other files and to survive damage."""

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        return *super()._index_key(signature, codegen), _source_digest(), numba.config.BOUNDSCHECK

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)

"""Numba's disk cache, made safe. This is the only file that subclasses Numba's private classes.

Left alone, that cache misses an edit to a step, a constant or a named tuple in another file, and
it runs damaged machine code as if it were sound.
"""

import ast
import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from contextmem.core.paths import PACKAGE


class CheckedCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Taken now, at import: by the time of compiling, the files may no longer be what runs.
        stamp = _digest_with_imports(Path(inspect.getfile(function)))
        self._cache_file = _CheckedFile(self._cache_path, self._impl.filename_base, stamp)

    @property
    def is_empty(self) -> bool:
        with suppress(Exception):
            return not self._cache_file._load_index()
        return True

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        return *super()._index_key(signature, codegen), numba.config.BOUNDSCHECK

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba would first load all of its compiler, which takes half a second.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(Exception):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


class _CheckedFile(IndexDataCacheFile):  # type: ignore[misc]
    """Each entry carries a checksum, and says what it is for: two processes can race for a file."""

    def save(self, key: Any, data: Any) -> None:
        entry = dumps((self._source_stamp, key, data))
        super().save(key, (hashlib.sha256(entry).digest(), entry))

    def load(self, key: Any) -> Any:
        checksum, entry = super().load(key) or (None, b"")
        if hashlib.sha256(entry).digest() != checksum:
            return None
        stamp, saved_key, data = pickle.loads(entry)
        return data if (stamp, saved_key) == (self._source_stamp, key) else None


@cache
def _digest_with_imports(path: Path) -> str:
    """Covers a file and every file of this package that it imports, however indirectly."""
    files = [path]
    for file in files:
        files += [imported for imported in _imports(file) if imported not in files]
    return hashlib.sha256(b"".join(map(_source, files))).hexdigest()


@cache
def _source(path: Path) -> bytes:
    return path.read_bytes()


@cache
def _imports(path: Path) -> list[Path]:
    modules = []
    for node in ast.parse(_source(path)).body:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    places = [
        PACKAGE.parent.joinpath(*name.split("."))
        for name in modules
        if name.startswith(PACKAGE.name)
    ]
    files = [file for place in places for file in (place.with_suffix(".py"), place / "__init__.py")]
    return [file for file in files if file.is_file()]

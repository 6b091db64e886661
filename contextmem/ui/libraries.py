"""The slow imports, which wait until the server is listening."""

import threading
from importlib import import_module

importing = threading.RLock()


def import_the_libraries() -> None:
    """One thread at a time: two that import pandas and Numba at once can meet half-made modules."""
    with importing:
        for library in ("numba", "pandas"):
            import_module(library)

"""The subjects used when none are named."""

import json
import os

from contextmem.core.paths import SAMPLE_DATA
from contextmem.spatial.data.layouts import Layout
from contextmem.spatial.data.published import fetched

DATA_VARIABLE = "CONTEXTMEM_DATA"
LAYOUT_VARIABLE = "CONTEXTMEM_LAYOUT"  # How the launcher hands its reading options to the app.


def default_source() -> str | list[str]:
    """The path in CONTEXTMEM_DATA, or else the real subjects if fetched, or else the simulated."""
    return os.environ.get(DATA_VARIABLE) or [str(path) for path in fetched()] or str(SAMPLE_DATA)


def named_layout() -> Layout:
    return Layout(**json.loads(os.environ.get(LAYOUT_VARIABLE, "{}")))

"""The subjects used when none are named."""

import json
import os

from contextmem.core.paths import SAMPLE_DATA
from contextmem.spatial.data.layouts import Layout
from contextmem.spatial.data.published import fetched

DATA_VARIABLE = "CONTEXTMEM_DATA"
LAYOUT_VARIABLE = "CONTEXTMEM_LAYOUT"  # How the launcher hands its reading options to the app.


def default_source() -> list[str]:
    """The path in CONTEXTMEM_DATA, or else the real subjects if fetched, or else the simulated."""
    named = os.environ.get(DATA_VARIABLE)
    return [named] if named else [str(path) for path in fetched() or [SAMPLE_DATA]]


def named_layout() -> Layout:
    return Layout(**json.loads(os.environ.get(LAYOUT_VARIABLE, "{}")))

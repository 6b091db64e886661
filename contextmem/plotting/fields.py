"""What any model tells the player, so that it can blend the pictures on either side of a slider."""

from collections.abc import Mapping, Sequence
from typing import Any

from contextmem.core.arrays import Floats

Fields = dict[str, Any]  # Some of the fields of a scene.


def heading(words: Mapping[str, str], used: Mapping[str, Any]) -> Fields:
    """A phrase for each setting, by name. In a blend, the slider's value replaces its number."""
    runs = f"mean of {used['n_runs']} runs" if used["n_runs"] > 1 else "1 run"
    return {"words": {**words, "seed": f"seed {used['seed']}", "n_runs": runs}, "used": used}


def table(setting: str, values: Sequence[float], rows: Floats) -> Fields:
    """A field that is a plain function of one setting: a row for each of its rising `values`."""
    return {"setting": setting, "values": list(values), "rows": rows}

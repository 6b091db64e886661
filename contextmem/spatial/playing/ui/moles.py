"""Showing made-up moles on the plane of alpha and rho. web/game/moles.js draws them."""

from collections.abc import Callable
from typing import Any

from contextmem.plotting.palette import FOR_THE_BROWSER
from contextmem.spatial.player import plane
from contextmem.spatial.runs.implied import Implied
from contextmem.ui.components import mount


def show_plane(
    real: Implied,
    own: Implied | None = None,
    on_choice: Callable[[Any], None] = lambda number: None,
    **class_parts: Any,
) -> None:
    """A class adds its `players`, and the `duel` of whoever is chosen."""
    patches = [plane.patch_of(real) | {"colour": "model", "label": "The real mole"}]
    if own:
        patches.append(plane.patch_of(own) | {"colour": "people", "label": "You"})
    data = {"plane": plane.frame(), "patches": patches, "palette": FOR_THE_BROWSER, **class_parts}
    mount("game/moles.js", "moles", data, on_choice, ["game/moles.css"])

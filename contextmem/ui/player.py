"""The player, for any model: on a page, or as one file that plays offline.

A model supplies a drawing, which is a folder of web/ with NAME.js and NAME.css in it, and a movie
for it, which is made by `plotting.packing.pack`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from contextmem.plotting.offline import module_of, offline_page, styles_of
from contextmem.ui.components import mount
from contextmem.ui.controls import Choice, Control, number_between
from contextmem.ui.downloads import download

END = "end"
View = Mapping[str, Control[str]]  # What the visitor chooses inside the player, by its name there.


@dataclass(frozen=True)
class Playhead(Control[str]):
    """The number of the trial on screen, or END."""

    def parse(self, text: str) -> str:
        return text if text == END else str(number_between(text, -(10**15), 10**15, whole=True))


def view_choice(key: str, *options: str) -> Choice:
    """The player has the buttons for these, and their words."""
    return Choice(key, key, options[0], None, {option: option for option in options})


def playhead(key: str, start: str = END) -> Playhead:
    return Playhead(key, "Trial", start, None)


def show_player(drawing: str, key: str, movie: bytes, view: View) -> None:
    def take(chosen: dict[str, str]) -> None:
        for name, control in view.items():
            control.take(chosen.get(name))

    mount(module_of(drawing), f"player_{key}", movie, styles=styles_of(drawing))
    if view:  # Apart from the movie, so that a change of view does not send every frame again.
        mount("player/view.js", f"view_{key}", {"player": key, "view": values_of(view)}, take)


def offer_animation(
    drawing: str, movie: bytes, view: View, title: str, name: str = "contextmem"
) -> None:
    values = values_of(view)
    download(
        "Animation (HTML)", f"{name}.html", lambda: offline_page(drawing, movie, values, title).html
    )


def values_of(view: View) -> dict[str, str]:
    return {name: control.value for name, control in view.items()}

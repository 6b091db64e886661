"""Short simulated sequences that are ambiguous on purpose, so that the prior has a say.

The experiment's blocks lie far apart, and outvote any setting. The seeds and the stray dots here
were chosen so that one parameter moves the picture steadily over its whole range.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.seeds import generator
from contextmem.spatial.data.subject import Subject, dots_only


class Demonstration(NamedTuple):
    title: str
    sentence: str
    parameter: str  # The one to move.
    trial: int  # To open on: here that parameter decides "Why this dot?".
    dots: Floats


def _visits(order: str, places: dict[str, tuple[float, float]], sd: float, seed: int) -> Floats:
    centres = np.array([places[letter] for letter in order])
    return (centres + generator(seed).normal(0, sd, centres.shape)).round(3)


def _in_sixes(order: str) -> str:
    return "".join(letter * 6 for letter in order)


def _strays() -> Floats:
    order = "AAAAAAAABBBBBBBBAAA?AAA?BBB?BBB?AAA?"
    dots = _visits(order, {"A": (-0.3, 0), "B": (0.3, 0), "?": (0, 0)}, 0.07, seed=3)
    strays = [(-0.04, 0.19), (0.12, 0.01), (0.09, 0.1), (0.22, -0.02), (0.09, 0.11)]
    dots[[letter == "?" for letter in order]] = strays
    return dots


_TRIANGLE = {"A": (0.0, 0.231), "B": (-0.2, -0.116), "C": (0.2, -0.116)}
_FIRST_VISITS = {"A": (-0.45, 0.3), "B": (0.45, 0.3), "C": (0.0, -0.5)}
_NEAR_THEM = {"a": (-0.405, 0.15), "b": (0.51, 0.105), "c": (-0.105, -0.5)}

DEMONSTRATIONS = {
    "simulated-demo-alpha": Demonstration(
        "α: one place or three?",
        "Do these simulated dots come from one broad place, or three close ones? Drag α.",
        "alpha",
        35,
        _visits(_in_sixes("ABCABC"), _TRIANGLE, 0.11, seed=22),
    ),
    "simulated-demo-rho": Demonstration(
        "ρ: a stray or a switch?",
        "Some simulated dots, like the last, fall between two places: strays, or switches? Drag ρ.",
        "rho",
        36,
        _strays(),
    ),
    "simulated-demo-return": Demonstration(
        "Back again, or new?",
        "Simulated dots visit three places, then land near each again: returns, or new? Drag α.",
        "alpha",
        25,
        _visits(_in_sixes("ABCabc"), _FIRST_VISITS | _NEAR_THEM, 0.07, seed=4),
    ),
}
# For the two sample subjects that are not in the disc.
SENTENCES = {
    "simulated-line": "A simulated person recalls places on a line. Raise α to split a band, and ρ "
    "to absorb a stray.",
    "simulated-ring": "A simulated person recalls hues on a wheel, so the top joins the bottom. "
    "Drag α and ρ.",
}


def demonstration_subjects() -> dict[str, Subject]:
    return {
        name: replace(dots_only(name, each.dots), origin="simulated", title=each.title)
        for name, each in DEMONSTRATIONS.items()
    }


def opening_of(subject: Subject) -> str:
    """The trial that the player opens on, as a link has it."""
    return str(DEMONSTRATIONS[subject.name].trial) if subject.title else "end"


def zoom_for(subject: Subject) -> float:
    """A demonstration's dots fill the picture. An experiment's keep their place in the circle."""
    return float(20 / np.ceil(20 * np.abs(subject.studied).max() + 1.5)) if subject.title else 1.0


def introduction(subject: Subject) -> str:
    if subject.title:
        return DEMONSTRATIONS[subject.name].sentence
    if subject.origin == "simulated" and subject.name in SENTENCES:
        return SENTENCES[subject.name]
    person = "A simulated person" if subject.origin == "simulated" else "A person"
    task = " and reported each"
    if "responses" in subject.missing:
        task = "" if "predictions" in subject.missing else " and predicted the next"
    seen = f"{person} saw these {subject.space.things} one at a time{task}."
    return f"{seen} The model groups them into contexts."

"""What a player is told at the end of the game."""

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import NEUTRAL, faded
from contextmem.plotting.traces import line
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.fit import Fit
from contextmem.spatial.runs.implied import Implied
from contextmem.spatial.runs.plots import coloured_dots

NEAR = 0.25  # A step shorter than this stays on one spot.
SURE = 0.95
# Said of the player, by how they answered.
HABITS = {
    "draw": "you spread your bets over the likely places",
    "half and half": "you sometimes bet on the likeliest place",
    "best guess": "you bet on the likeliest place",
    "mean": "you hedged between the likely places",
    "running average": "you followed the last few moles",
    "last dot": "you followed the last mole",
    "one spot": "you kept to one spot",
    "random": "your clicks did not follow the moles",
}


def on_their_mole(dots: Floats, theirs: Implied, real: Implied) -> str:
    """True of anything that they may have drawn, since it starts from what can be counted."""
    steps = np.diff(dots, axis=0)
    lengths = np.hypot(*steps.T)
    at_home = np.hypot(*(dots - np.median(dots, axis=0)).T) < NEAR
    if theirs.is_vague and at_home.mean() > 0.9:
        often = "never" if at_home.all() else "hardly"
        return f"You {often} moved, so your stickiness cannot be told."
    n_near = int((lengths < NEAR).sum())
    counted = f"On {n_near} of your {len(steps)} turns, you came up close to your last dot."
    onward = (steps[1:] * steps[:-1]).sum(axis=1) > 0.7 * lengths[1:] * lengths[:-1]
    if (onward & (lengths[1:] < 2 * NEAR)).mean() > 0.6:
        counted = "You drew lines, which the model reads as short stays in one place after another."
    if theirs.is_vague:
        return f"{counted} Your dots make no separate patches, so your stickiness cannot be told."
    return f"{counted} {_against(theirs, real)} {_on_moves(theirs)}".strip()


def _against(theirs: Implied, real: Implied) -> str:
    own, other = (each.belief.sum(axis=1) for each in (theirs, real))
    stickier = own @ (other.cumsum() - other / 2)
    if stickier > SURE:
        return "You were stickier than the real mole."
    if stickier < 1 - SURE:
        return "You were more restless than the real mole."
    return "Your stickiness could be the real mole's."


def _on_moves(theirs: Implied) -> str:
    low, high = (half.sum() for half in np.split(theirs.belief, 2, axis=1))
    if high > SURE:
        return "You were quick to try new places."
    return "You kept to a few old haunts." * bool(low > SURE)


def on_their_answers(fit: Fit) -> str:
    found = fit.stickiness
    assert found
    habit = f"In predicting, {HABITS[found.strategy]}. " if found.strategy in HABITS else ""
    rho = "Your predictions show no clear sign of patches, so they give no ρ."
    if found.belief is not None:
        rho = f"Your predictions expected a stickiness ρ of **{found.rho:.2f}**."
    pull = "Your clicks were too far from the moles to show any lean toward the patches."
    if np.isfinite(fit.pull.value):
        lean = "leans toward" if fit.pull.low > 0 else "shows no clear lean toward"
        pull = f"Your memory {lean} the patches: their pull is {fit.pull:.1f}, where 0 is none."
    return f"{habit}{rho} {pull} Brackets are 95% intervals."


def gardens(shown: Subject, made_up: Subject | None) -> Figure:
    """The real mole's dots are coloured by patch, unless those are still a secret."""
    subjects = {"The real mole": shown} | ({"Your mole": made_up} if made_up else {})
    figure = Figure(300, list(subjects), legend=False)
    for panel, subject in enumerate(subjects.values()):
        x, y = subject.studied.T
        path = line(x, y, faded(NEUTRAL, 0.35), width=1) | {"hoverinfo": "skip"}
        figure.add(path, coloured_dots(subject.studied, subject.blocks - 1, 8), panel=panel)
        figure.arena(panel, ticks=False)
    return figure

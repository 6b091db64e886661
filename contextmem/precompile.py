"""Compile what the pages after Explore need, so that it is on the disk when they ask for it.

The app runs this in a process of its own, since compiling holds Python's lock.
"""

import os

from contextmem import coin
from contextmem.coin.model.two_rate import two_rate
from contextmem.core.paths import SAMPLE_DATA
from contextmem.spatial.data.loading import load
from contextmem.spatial.data.subject import first_trials
from contextmem.spatial.fitting.fit import fit
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.paper.replication import replicate
from contextmem.spatial.player import scenes
from contextmem.spatial.simulation.people import simulate


def compile_everything() -> None:
    """In the order in which a class would need it."""
    (whole,) = load(SAMPLE_DATA / "simulated-1.csv").values()
    subject = first_trials(whole, 40)
    two_rate(coin.simulate([0.0, 1.0], n_runs=1).motor_output[0])
    fit(subject)
    simulate(subject, 1, strategy="best guess")
    replicate([subject], 0)
    for each in load(SAMPLE_DATA / "line_and_ring" / "simulated-line.csv").values():
        scenes.show("single", scenes.Side(each, PAPER))


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(19)
    compile_everything()

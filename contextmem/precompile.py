"""Get every page ready from launch, in the order in which a class would need it.

Compiling holds Python's lock, so the server compiles only what Explore needs. Two other processes,
each `python -m contextmem.precompile PART`, leave the rest on the disk. Each function imports what
it needs, so that nothing delays Explore.
"""

import os
import subprocess
import sys
import threading
import time
from functools import partial
from importlib import import_module

import numpy as np

from contextmem.core.compiled import being_compiled, was_missing
from contextmem.core.paths import PACKAGE, SAMPLE_DATA
from contextmem.core.shared_results import shared_results
from contextmem.spatial.model import readouts
from contextmem.spatial.model.consensus import consensus
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.particles import new_history
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.model.weighing import weigh_choices
from contextmem.spatial.player import scenes
from contextmem.spatial.runs.scores import agreement

# Each part, and the packages whose work waits for it.
PARTS = {
    "motor": ["contextmem.coin"],
    "analyses": ["contextmem.spatial.fitting", "contextmem.spatial.paper"],
}
FIRST_PAGE_SECONDS = 2  # Left to the first visitor, before the other pages are loaded.
MOST_TRIALS = 2_000  # In a group that is fitted before anyone asks.


def warm_up() -> None:
    from contextmem.spatial.ui import subjects
    from contextmem.spatial.ui.dot_controls import START

    explored = threading.Event()
    for part, turn in (("motor", was_missing), ("analyses", explored)):
        threading.Thread(target=_compile_elsewhere, args=(part, turn), daemon=True).start()
    try:
        group = subjects.opening_group()
        scenes.movie("single", scenes.Scene(subjects.opening_subject(group), START))
    finally:
        explored.set()
    time.sleep(FIRST_PAGE_SECONDS)
    while being_compiled:
        time.sleep(0.2)
    if sum(len(subject.studied) for subject in group) <= MOST_TRIALS:
        from contextmem.spatial.fitting.fit import fit_group

        shared_results.get(partial(fit_group, group, 0))
    import_module("scipy.stats")
    _motor()
    _analyses()


def _compile_elsewhere(part: str, turn: threading.Event) -> None:
    was_missing.wait()
    being_compiled.update(PARTS[part])
    try:
        turn.wait()
        command = [sys.executable, "-m", __name__, part]
        subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, check=False)
    finally:
        being_compiled.difference_update(PARTS[part])


def _readouts() -> None:
    """Explore needs these just after the filter, which the server is compiling meanwhile."""
    stimuli = Stimuli(np.zeros((1, 2)))
    blank = new_history(stimuli.opens, stimuli.prior(PAPER), 1)
    blank = blank._replace(pool=blank.pool[:1])
    belief = readouts.belief_at(blank, 1, PAPER.alpha)
    weigh_choices(blank, belief, PAPER.grill, stimuli.dots[0], 1)
    readouts.telling_story(blank, 1, 0, 1)
    readouts.changes(blank)
    readouts.mean_contexts(blank)
    agreement(consensus(np.zeros((1, 1), np.int16), 1), np.zeros(1, np.int64))
    readouts.recall_shifts(blank.prior, blank.pool, stimuli.dots, PAPER.sigma_x)


def _motor() -> None:
    from contextmem import coin
    from contextmem.coin.model.two_rate import two_rate

    two_rate(coin.simulate([0.0, 1.0], n_runs=1).motor_output[0])


def _analyses() -> None:
    from contextmem import fit, implied_settings, load, simulate
    from contextmem.spatial.data.subject import first_trials
    from contextmem.spatial.paper.replication import replicate

    (whole,) = load(SAMPLE_DATA / "simulated-1.csv").values()
    subject = first_trials(whole, 30)
    fit(subject)
    implied_settings(subject)
    simulate(subject, 1, strategy="half and half")
    replicate([subject], 0)
    for each in load(SAMPLE_DATA / "line_and_ring" / "simulated-line.csv").values():
        scenes.movie("single", scenes.Scene(each, PAPER._replace(n_particles=2)))


if __name__ == "__main__":
    if sys.argv[1] == "motor":
        _readouts()
    if hasattr(os, "nice"):
        os.nice(19)
    {"motor": _motor, "analyses": _analyses}[sys.argv[1]]()

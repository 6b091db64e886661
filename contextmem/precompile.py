"""Get every page ready from launch, in the order in which a class would need it.

Compiling holds Python's lock, so the server compiles only what Explore needs. Other processes,
each `python -m contextmem.precompile PACKAGE`, leave the rest on the disk. A function imports what
only it needs, so that nothing delays Explore.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from importlib import import_module
from pkgutil import resolve_name

import numpy as np

from contextmem.core.compiled import being_compiled, is_missing
from contextmem.core.paths import PACKAGE, SAMPLE_DATA
from contextmem.core.shared_results import shared_results
from contextmem.spatial.data.loading import load
from contextmem.spatial.data.subject import Subject, first_trials
from contextmem.spatial.model import readouts
from contextmem.spatial.model.chen_liu import chen_liu
from contextmem.spatial.model.consensus import consensus
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.particles import new_history
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.model.weighing import weigh_choices
from contextmem.spatial.player import scenes
from contextmem.spatial.runs.scores import agreement

COIN = "contextmem.coin"
FITTING = "contextmem.spatial.fitting"
PAPERS = "contextmem.spatial.paper"
# If one of these is not on the disk, its package has yet to be compiled.
LATE_KERNELS = {
    COIN: f"{COIN}.model.two_rate:_run",
    FITTING: f"{FITTING}.likelihoods:_aimed",
    PAPERS: f"{PAPERS}.replication:_add_distances",
}
MOST_SECONDS = 60  # That pages wait for another process, which a busy machine can starve.
FIRST_PAGE_SECONDS = 2  # Left to the first visitor, before the other pages are loaded.
MOST_TRIALS = 2_000  # In a group that is fitted before anyone asks.


_explored = threading.Event()


def start_helpers() -> None:
    """Call this before any page runs, or that page would compile its model in the server."""
    if is_missing(chen_liu):
        being_compiled.update(PARTS)
        threading.Thread(target=_compile, args=([COIN, PAPERS],), daemon=True).start()
        threading.Thread(target=_compile, args=([FITTING], _explored), daemon=True).start()


def warm_up() -> None:
    try:
        from contextmem.spatial.ui import subjects
        from contextmem.spatial.ui.dot_controls import START

        group = subjects.opening_group()
        scenes.movie("single", scenes.Scene(subjects.opening_subject(group), START))
    finally:
        _explored.set()
    time.sleep(FIRST_PAGE_SECONDS)
    while being_compiled:
        time.sleep(0.2)
    # The library may have compiled the filter alone, or the first launch may have been stopped.
    left = [package for package in PARTS if is_missing(resolve_name(LATE_KERNELS[package]))]
    being_compiled.update(left)
    _compile(left)
    if sum(len(subject.studied) for subject in group) <= MOST_TRIALS:
        from contextmem.spatial.fitting.fit import fit_group

        shared_results.get(partial(fit_group, group, 0))
    import_module("scipy.stats")
    for load_kernels in PARTS.values():
        load_kernels()


def _compile(packages: list[str], turn: threading.Event | None = None) -> None:
    if turn:
        turn.wait()
    for package in packages:
        command = [sys.executable, "-m", __name__, package]
        with suppress(OSError, subprocess.SubprocessError):  # The server then compiles it.
            subprocess.run(
                command, cwd=PACKAGE.parent, capture_output=True, timeout=MOST_SECONDS, check=True
            )
        being_compiled.discard(package)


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


def _fitting() -> None:
    from contextmem import fit, implied_settings, simulate

    subject = _sample("simulated-1.csv")
    fit(subject)
    implied_settings(subject)
    simulate(subject, 1, strategy="half and half")


def _the_rest() -> None:
    from contextmem import run_filter
    from contextmem.spatial.paper.replication import replicate

    subject = _sample("simulated-1.csv")
    run_filter(subject, n_particles=1)  # Numba takes one particle's arrays for another type.
    scenes.movie("single", scenes.Scene(_sample("line_and_ring/simulated-line.csv"), PAPER))
    replicate([subject], 0)


def _sample(file: str) -> Subject:
    (subject,) = load(SAMPLE_DATA / file).values()
    return first_trials(subject, 30)


# By the package whose work waits for each.
PARTS = {COIN: _motor, FITTING: _fitting, PAPERS: _the_rest}

if __name__ == "__main__":
    if sys.argv[1] == COIN:
        _readouts()
    if hasattr(os, "nice"):
        os.nice(19)
    PARTS[sys.argv[1]]()

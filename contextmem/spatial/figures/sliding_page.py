"""One offline page whose sliders work, over a grid of settings that is computed beforehand."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

import numpy as np

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.parallel import run_all
from contextmem.plotting.offline import Grid, Page, offline_page
from contextmem.plotting.packing import Gradual, pack_tightly
from contextmem.spatial.data.subject import Subject, dots_only
from contextmem.spatial.figures import scenes
from contextmem.spatial.figures.live import MOST_PARTICLES, MOST_RUNS
from contextmem.spatial.figures.tickets import write_ticket
from contextmem.spatial.model.run import Run, checked_dots
from contextmem.spatial.model.settings import PAPER, Settings

LABELS = {"alpha": "Concentration α", "rho": "Stickiness ρ", "sigma_x": "Memory noise σx"}
HELP = {
    "alpha": "How readily the model opens a new context.",
    "rho": "The prior chance that the next dot stays in the current context.",
    "sigma_x": "How blurred the memory of a dot is, and so how far recall leans on its context.",
}
# The most trials -> the stops of each slider.
SIZES = {40: (16, 9, 9), 100: (11, 10, 13), 500: (7, 7, 13), 5000: (7, 7, 5)}
COARSE_RHOS = (0.0, 0.3, 0.5, 0.7, 0.9, 0.95, 0.99)
CELL_WORK = 640_000  # Trials x particles x runs. Past this, the grid has fewer runs.
CLOUD_UNIT = 50  # Steps to a radius, which is about 70 pixels on screen.


def show(
    subject: Subject | np.ndarray,
    alpha: float = PAPER.alpha,
    rho: float = PAPER.rho,
    sigma_x: float = PAPER.sigma_x,
    n_particles: int = PAPER.n_particles,
    seed: int = 0,
    method: str = PAPER.method,
    n_runs: int = MOST_RUNS,
    trial: int | None = None,
) -> Page:
    """The player, with working sliders, as a page that shows itself in a notebook or can be saved.

    It opens on these settings, and on `trial` as the subject's file numbers it.
    """
    if isinstance(subject, Mapping | str | Run):
        raise InputError("subject must be one Subject, such as subjects[name], or an array of dots")
    if not isinstance(subject, Subject):
        subject = dots_only("Your dots", checked_dots(subject))
    checked_dots(subject.studied)
    checks.whole("n_particles", n_particles, 1, MOST_PARTICLES)
    checks.whole("n_runs", n_runs, 1, MOST_RUNS)
    settings = Settings(alpha, rho, sigma_x, n_particles, seed, method, n_runs).checked(n_trials=1)
    if trial is not None:
        checks.whole("trial", trial, int(subject.trials[0]), int(subject.trials[-1]))
    return sliding_page(subject, settings, {"at": "end" if trial is None else str(trial)})


def sliding_page(subject: Subject, settings: Settings, view: Mapping[str, str]) -> Page:
    n_trials = len(subject.studied)
    stops = _stops(n_trials, settings)
    ticket = write_ticket(subject, scenes.show_rows(subject, n_trials))
    most_runs = max(CELL_WORK // (n_trials * settings.n_particles), 1)
    lighter = settings._replace(n_runs=min(settings.n_runs, most_runs))
    cells = run_all(
        [
            partial(_cell, ticket, lighter._replace(alpha=alpha, rho=rho), stops["sigma_x"])
            for alpha, rho in product(stops["alpha"], stops["rho"])
        ]
    )
    sliders = [
        {
            "key": name,
            "label": label,
            "help": f"{HELP[name]} This page uses the nearest of {len(stops[name])} values.",
            "value": getattr(settings, name),
            "stops": stops[name],
            "mark": (getattr(PAPER, name), "paper")
            if getattr(PAPER, name) in stops[name]
            else None,
        }
        for name, label in LABELS.items()
    ]
    opening = scenes.show("single", scenes.Side(subject, settings, tuple((n, n) for n in LABELS)))
    return offline_page("dots", opening, view, subject.label, Grid(sliders, cells))


def _stops(n_trials: int, settings: Settings) -> dict[str, list[float]]:
    n_alphas, n_rhos, n_sigmas = next(size for most, size in SIZES.items() if n_trials <= most)
    fine_rhos = (1 - np.linspace(1, 0.1, n_rhos) ** 2).round(2)
    spread = {
        "alpha": (0.001, 0.01, 0.1, 1, 3, 10, 100)
        if n_alphas == 7
        else np.logspace(-3, 2, n_alphas),
        "rho": COARSE_RHOS if n_rhos == 7 else _including(fine_rhos.tolist(), PAPER.rho),
        "sigma_x": np.logspace(-2, 0, n_sigmas),
    }
    return {
        name: sorted({*(float(f"{stop:.2g}") for stop in values), getattr(settings, name)})
        if name == "sigma_x"
        else _including(
            [float(f"{stop:.2g}") for stop in values], getattr(settings, name), getattr(PAPER, name)
        )
        for name, values in spread.items()
    }


def _including(stops: list[float], value: float, kept: float | None = None) -> list[float]:
    """The nearest stop but `kept` gives way to `value`, so that the grid does not grow."""
    nearest = min(stops, key=lambda stop: (stop == kept != value, abs(stop - value)))
    return sorted({*stops} - {nearest} | {value})


def _cell(ticket: str, asked: Settings, sigmas: Sequence[float]) -> bytes:
    scene, variants = scenes.part_for_each_noise(ticket, asked, sigmas)
    n_here = [cloud["n_here"] for cloud in scene["clouds"]]
    # Only the points that some cloud uses are kept.
    for name, unused in (("here", slice(max(n_here), None)), ("usual", slice(min(n_here)))):
        points = np.round(scene[name] * (CLOUD_UNIT / scenes.CLOUD_UNIT)).clip(-63, 63)
        points[:, unused] = 0
        scene[name] = Gradual(points.astype(np.int8))
    scene["contexts"] = scene["contexts"].astype(np.float32)  # Three of its digits are shown.
    return pack_tightly(scene=scene | {"cloudUnit": CLOUD_UNIT}, variants=variants)

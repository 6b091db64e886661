"""One offline page whose sliders work, over a grid of settings that is computed beforehand."""

import bisect
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

import numpy as np

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.parallel import run_all
from contextmem.plotting.fields import Fields
from contextmem.plotting.offline import Grid, Page, offline_page
from contextmem.plotting.packing import Gradual, pack_tightly
from contextmem.spatial.data.demonstrations import introduction, opening_of, zoom_for
from contextmem.spatial.data.subject import Subject, dots_only
from contextmem.spatial.model.filtering import checked_dots
from contextmem.spatial.model.settings import PAPER, Settings
from contextmem.spatial.player import scenes
from contextmem.spatial.player.dials import DIALS, MOST_PARTICLES, MOST_RUNS
from contextmem.spatial.player.encoding import encode
from contextmem.spatial.player.frames import CLOUD_SIZE
from contextmem.spatial.player.pictures import UNIT
from contextmem.spatial.runs.run import Run

SLIDERS = ("alpha", "rho", "sigma_x")
# The most trials -> the stops of each slider.
SIZES = {40: (11, 9, 9), 100: (11, 9, 13), 500: (7, 7, 13), 5000: (7, 7, 5)}
COARSE_ALPHAS = (0.001, 0.01, 0.1, 1.0, 3.0, 10.0, 100.0)
COARSE_RHOS = (0.0, 0.3, 0.5, 0.7, 0.9, 0.95, 0.99)
CELL_WORK = 640_000  # Trials x particles x runs. Past this, the grid has fewer runs.
CLOUD_UNIT = 50  # Steps to the picture's radius, which is about 70 pixels on screen.
OUT_OF_SIGHT = 127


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
    context_size: float | None = None,
) -> Page:
    """The player, with working sliders, as a page that shows itself in a notebook or can be saved.

    It opens on these settings, and on `trial` as the subject's file numbers it.
    """
    if isinstance(subject, Mapping | str | Run):
        raise InputError("subject must be one Subject, such as subjects[name], or an array of dots")
    if not isinstance(subject, Subject):
        subject = dots_only("Your dots", checked_dots(subject))
    checked_dots(subject.studied, subject.space)
    checks.whole("n_particles", n_particles, 1, MOST_PARTICLES)
    checks.whole("n_runs", n_runs, 1, MOST_RUNS)
    settings = Settings(
        alpha, rho, sigma_x, n_particles, seed, method, n_runs, context_size
    ).checked(n_trials=1)
    if trial is not None:
        checks.whole("trial", trial, int(subject.trials[0]), int(subject.trials[-1]))
    return sliding_page(
        subject, settings, {"at": opening_of(subject) if trial is None else str(trial)}
    )


def sliding_page(subject: Subject, settings: Settings, view: Mapping[str, str]) -> Page:
    n_trials = len(subject.studied)
    stops = _stops(n_trials, settings)
    data = encode(subject, scenes.frame_rows(subject, n_trials))
    lighter = scenes.with_fewer_runs(settings, n_trials, CELL_WORK)
    cells = run_all(
        [
            partial(_cell, data, lighter._replace(alpha=alpha, rho=rho), stops, zoom_for(subject))
            for alpha, rho in product(stops["alpha"], stops["rho"])
        ]
    )
    sliders = [
        {
            "key": name,
            "label": DIALS[name].label,
            "help": DIALS[name].help,
            "value": getattr(settings, name),
            "positions": sorted({*DIALS[name].positions, stops[name][0], stops[name][-1]}),
            "mark": (getattr(PAPER, name), "paper"),
        }
        for name in SLIDERS
    ]
    grid = Grid(sliders, {name: stops[name] for name in ("alpha", "rho")}, cells)
    opening = scenes.movie(
        "single", scenes.Scene(subject, settings, tuple((n, n) for n in SLIDERS))
    )
    return offline_page("dots", opening, view, subject.label, grid, introduction(subject))


def _stops(n_trials: int, settings: Settings) -> dict[str, list[float]]:
    """They span each slider, and the opening setting too if that lies beyond it."""
    n_alphas, n_rhos, n_sigmas = next(size for most, size in SIZES.items() if n_trials <= most)
    fine_rhos = 1 - np.linspace(1, 0.1, n_rhos) ** 2
    fine_rhos[np.abs(fine_rhos - PAPER.rho).argmin()] = PAPER.rho
    spread = {
        "alpha": COARSE_ALPHAS if n_alphas == 7 else np.logspace(-3, 2, n_alphas),
        "rho": COARSE_RHOS if n_rhos == 7 else fine_rhos,
        "sigma_x": np.logspace(-2, 0, n_sigmas),
    }
    stops = {name: [float(f"{stop:.2g}") for stop in values] for name, values in spread.items()}
    for name, values in stops.items():
        if not values[0] <= getattr(settings, name) <= values[-1]:
            bisect.insort(values, getattr(settings, name))
    return stops


def _cell(data: str, used: Settings, stops: Mapping[str, Sequence[float]], zoom: float) -> bytes:
    place = stops["rho"].index(used.rho)
    around = tuple(stops["rho"][max(place - 1, 0) : place + 2])
    result = scenes.stop_result(data, used, None, ("rho", around), stops["sigma_x"])
    if "cloudUnit" in result:
        result |= _thinned_clouds(result, around, CLOUD_UNIT * zoom)
    result["contexts"] = result["contexts"].astype(np.float32)  # Three of its digits are shown.
    return pack_tightly(
        result={field: result[field] for field in result if field not in result["tables"]}
    )


def _thinned_clouds(result: Fields, rhos: Sequence[float], unit: float) -> Fields:
    """Only the points that some cloud uses, between the stops on either side, are kept."""
    n_here = np.round(scenes.staying(rhos) * CLOUD_SIZE).astype(int)
    thinned: Fields = {"cloudUnit": unit}
    for name, unused in (("here", slice(n_here.max(), None)), ("usual", slice(n_here.min()))):
        points = np.round(result[name] * (unit / UNIT)).clip(-63, 63)
        points[:, unused] = OUT_OF_SIGHT
        thinned[name] = Gradual(points.astype(np.int8))
    return thinned

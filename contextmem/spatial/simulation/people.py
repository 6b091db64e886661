"""Simulated people. Some believe the model, and the others are decoys who only look as if they do.

Those who weigh their last three dots, or lean within a sharp limit, use no formula of the fit.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, generator, spawn
from contextmem.spatial.data.subject import SIMULATED_PREFIX, Subject
from contextmem.spatial.model.readouts import mixture_density
from contextmem.spatial.model.settings import PAPER, Settings
from contextmem.spatial.model.spaces import Space
from contextmem.spatial.runs.averages import previous_dots, running_average
from contextmem.spatial.runs.run import Run
from contextmem.tables.limits import MAX_SUBJECTS

RESPONSE_SD = 0.075
WILD_SHARE = 0.02
BELIEVERS = ("draw", "half and half", "best guess", "mean")
DECOYS = (
    "running average",
    "last dot",
    "centre",
    "quadrants",
    "previous dot",
    "one spot",
    "random",
)


class Mind(NamedTuple):
    alpha: float = PAPER.alpha
    rho: float = PAPER.rho
    pull: float = 0.0  # The share of the model's shift that their recall makes.
    bias: float = 0.0  # The RMS length of their steady bias.
    guess_share: float = WILD_SHARE  # Of predictions.
    click_sd: float = RESPONSE_SD
    strategy: str = "draw"


def simulate(
    like: Subject,
    n_people: int = 8,
    alpha: float = PAPER.alpha,
    rho: float = PAPER.rho,
    pull: float = 0.0,
    strategy: str = "draw",
    seed: Seed = 0,
    click_sd: float = RESPONSE_SD,
    guess_share: float = WILD_SHARE,
) -> dict[str, Subject]:
    """Simulated subjects, by name, who see the dots and get the questions that `like` did.

    With the `strategy` "draw", "half and half", "best guess" or "mean", they predict by the model
    at `alpha` and `rho`. The decoys "running average", "last dot", "centre", "quadrants", "previous
    dot", "one spot" and "random" have no contexts. `pull` is what contextmem.fit calls that.
    """
    if not isinstance(like, Subject):
        raise InputError("like must be one Subject, such as subjects[name]")
    if not isinstance(strategy, str) or strategy not in (*BELIEVERS, *DECOYS):
        known = ", ".join(map(repr, (*BELIEVERS, *DECOYS)))
        raise InputError(f"strategy must be one of {known}, not {strategy!r}")
    Settings(alpha, rho).checked(len(like.stimuli.dots))
    mind = Mind(
        alpha,
        rho,
        checks.number("pull", pull, -10, 10),
        guess_share=checks.number("guess_share", guess_share, 0, 1),
        click_sd=checks.number("click_sd", click_sd, 0, 1),
        strategy=strategy,
    )
    seeds = spawn(seed, checks.whole("n_people", n_people, 1, MAX_SUBJECTS))
    jobs = [partial(person_like, like, n, mind, each) for n, each in enumerate(seeds, 1)]
    return {person.name: person for person in run_all(jobs)}


def person_like(like: Subject, number: int, mind: Mind, seed: Seed) -> Subject:
    rng = generator(seed)
    space = like.space
    is_random = mind.strategy == "random"
    aims = aims_of(like, mind, rng)
    clicks = clicking(space, aims, rng, 1 if is_random else mind.guess_share, mind.click_sd)
    recalled = like.studied + _own_shifts(like, mind, rng)
    if mind.pull:
        run = Run(like, pull_settings(space)._replace(seed=int(rng.integers(2**32))))
        recalled += mind.pull * space.offset(like.studied, run.recall())
    return replace(
        like,
        name=f"{SIMULATED_PREFIX}-{number}",
        recalled=clicking(space, recalled, rng, 1 if is_random else WILD_SHARE, mind.click_sd),
        predictions=like.predictions._replace(position=clicks),
        origin="simulated",
        title="",
        group="",
    )


def pull_settings(space: Space) -> Settings:
    """Those whose shift is a pull of 1. The paper's alpha would lump most of a line into one."""
    return PAPER if space.dims == 2 else PAPER._replace(alpha=1.0)


def clicking(
    space: Space, aims: Floats, rng: np.random.Generator, wild: float, sd: float = RESPONSE_SD
) -> Floats:
    """Clicks as people make them: scattered round the aim, and now and then anywhere."""
    clicks = aims + rng.normal(0, sd, aims.shape)
    anywhere = space.anywhere(len(aims), rng)
    return space.inside(np.where(rng.random((len(aims), 1)) < wild, anywhere, clicks))


def steady_bias(like: Subject, length: float, rng: np.random.Generator) -> Floats:
    terms = like.space.smooth_terms(like.studied)
    bias = terms @ rng.normal(size=terms.shape[2])
    return bias * length / np.sqrt((bias**2).sum(axis=1).mean())


def aims_of(like: Subject, mind: Mind, rng: np.random.Generator) -> Floats:
    """Where they mean each prediction to fall."""
    after, horizons, _ = like.predictions
    if mind.strategy in DECOYS or not len(after):
        return _aims_without_contexts(like, mind.strategy, rng)[after - 1]
    run = Run(like, Settings(mind.alpha, mind.rho, seed=int(rng.integers(2**32))))
    questions = zip(after.tolist(), horizons.tolist(), strict=True)
    return np.array([_aim(run, *question, mind.strategy, rng) for question in questions])


def _aims_without_contexts(like: Subject, strategy: str, rng: np.random.Generator) -> Floats:
    """Just after each dot."""
    space = like.space
    if strategy == "one spot":
        return (space.anywhere(1, rng) * rng.random()).repeat(len(like.studied), axis=0)
    if strategy == "previous dot":
        points = space.embedded(like.studied)
        before = np.arange(len(points)) - 1 + like.stimuli.opens[1:]
        weights = np.sort(rng.dirichlet([3, 3, 3]))
        return space.projected(
            np.dstack([points[before[before]], points[before], points]) @ weights
        )
    average = running_average(like.stimuli, 1.0 if strategy == "last dot" else rng.uniform(0.15, 1))
    gain = rng.uniform(0.5, 0.95) if strategy == "centre" else 1
    return space.projected(gain * space.embedded(average))


def _aim(run: Run, trial: int, horizon: int, strategy: str, rng: np.random.Generator) -> Floats:
    if strategy == "draw" or (strategy == "half and half" and rng.random() < 0.5):
        return run.predict(trial, horizon, 1, int(rng.integers(2**32)))[0]
    space = run.stimuli.space
    prior, pool, weights = run.forecast(trial, horizon)
    pool = pool[np.flatnonzero(weights)]
    weights = weights[weights > 0]
    centres = space.wrapped(np.column_stack([pool[axis] for axis in "xy"[: space.dims]]))
    has_centre = pool["n_dots"] > 0
    if strategy == "mean":
        return space.projected((weights * has_centre) @ space.embedded(centres))
    heights = [mixture_density(prior, pool, weights, centre) for centre in centres]
    return centres[np.argmax(heights * has_centre)]


def _own_shifts(like: Subject, mind: Mind, rng: np.random.Generator) -> Floats:
    """What their recall does that has nothing to do with contexts."""
    dots = like.studied
    space = like.space
    shifts = steady_bias(like, mind.bias, rng)
    if mind.strategy == "centre":  # Of the axis, since a ring has no other.
        return shifts - rng.uniform(0.05, 0.1) * dots
    if mind.strategy == "quadrants":
        middles = space.category_middles(dots) * rng.uniform(0.85, 1.15)
        return shifts + 0.15 * space.offset(dots, middles)
    if mind.strategy == "previous dot":
        steps = space.offset(dots, previous_dots(like.stimuli))
        is_near = np.linalg.norm(steps, axis=1, keepdims=True) < rng.choice([0.3, 0.6, np.inf])
        return shifts + rng.uniform(0.05, 0.2) * steps * is_near
    return shifts

"""Designs to simulate people on, each with fresh dots, and people of every kind on them."""

from dataclasses import replace

import numpy as np

import contextmem as cm
from contextmem.spatial.data.design import Session, full_session, short_session
from contextmem.spatial.model.spaces import Line, Ring
from contextmem.spatial.simulation.people import Mind, clicking, person_like
from tests.samples import unanswered


def change_points(rng, space, n_trials, episode):
    """As in the real experiments: the mean jumps one time in ten, and every trial is predicted."""
    jumps = rng.random(n_trials) < 0.1
    jumps[::episode] = True
    blocks = jumps.cumsum()
    values = rng.uniform(-0.9, 0.9, n_trials + 1)[blocks] + rng.normal(0, 0.067, n_trials)
    questions = [(after, 1) for after in range(1, n_trials + 1)]
    like = unanswered(Session(space.inside(values[:, None]), blocks, questions), space)
    return replace(like, episodes=np.arange(n_trials) // episode)


DESIGNS = {
    "game": lambda rng: unanswered(short_session(rng)),
    "full": lambda rng: unanswered(full_session(rng)),
    "line": lambda rng: change_points(rng, Line(), 750, 75),
    "ring": lambda rng: change_points(rng, Ring(), 120, 120),
}


def any_mind(rng, strategy, **fixed):
    return Mind(
        alpha=10 ** rng.uniform(-2, 2),
        rho=rng.uniform(0.02, 0.98),
        guess_share=rng.uniform(0, 0.15),
        click_sd=rng.uniform(0.04, 0.09),
        strategy=strategy,
    )._replace(**fixed)


def person(like, number, mind, rng):
    if mind.strategy != "blurry best guess":
        return person_like(like, number, mind, int(rng.integers(2**32)))
    return blurry_best_guesser(
        person(like, number, mind._replace(strategy="last dot"), rng), mind, rng
    )


def people(design, minds, rng, same_dots=False):
    like = DESIGNS[design](rng)
    return [
        person(like if same_dots else DESIGNS[design](rng), number, mind, rng)
        for number, mind in enumerate(minds)
    ]


def blurry_best_guesser(like, mind, rng):
    """They click the most crowded of some draws, at a scale of their own: not the fit's formula."""
    run = cm.run_filter(like, mind.alpha, mind.rho, seed=int(rng.integers(2**32)))
    reach = rng.uniform(0.05, 0.2)
    aims = []
    for after, horizon in zip(*like.predictions[:2], strict=True):
        draws = like.space.inside(run.predict(after, horizon, 200, int(rng.integers(2**32))))
        is_near = like.space.distance(draws[:50, None], draws) < reach
        crowd = draws[is_near[is_near.sum(axis=1).argmax()]]
        aims.append(like.space.projected(like.space.embedded(crowd).mean(axis=0)))
    clicks = clicking(like.space, np.array(aims), rng, mind.guess_share, mind.click_sd)
    return replace(like, predictions=like.predictions._replace(position=clicks))

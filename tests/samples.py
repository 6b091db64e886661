"""The sample subjects. `python -m tests.samples` rewrites sample_data/."""

from dataclasses import replace

import numpy as np

from contextmem.core.paths import SAMPLE_DATA
from contextmem.core.seeds import Seed, generator
from contextmem.spatial.data.design import Session, full_session
from contextmem.spatial.data.subject import SIMULATED_PREFIX, Predictions, Subject, dots_only
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.model.spaces import DISC, Line, Ring, Space
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.simulation.people import (
    WILD_SHARE,
    Mind,
    clicking,
    person_like,
    steady_bias,
)

SAMPLE_MINDS = (
    Mind(0.01, 0.9, 1, 0, 0.02),
    Mind(0.01, 0.5, 0.5, 0.03, 0.1),
    Mind(0.1, 0.98, 0.25, 0.04, 0.02),
    Mind(0.1, 0.95, 0.7, 0.02, 0.05),
    Mind(1, 0.75, 0, 0.05, 0.02),
    Mind(1, 0.3, 0.6, 0.03, 0.05),
    Mind(10, 0.85, 0.3, 0.04, 0.15),
    Mind(0.01, 0.15, 0.5, 0.03, 0.4),
)
# A and a lie close, so that α decides whether they are one. Each ? is a stray, which ρ decides.
VISITS = "A" * 10 + "a" * 10 + "B" * 12 + "A" * 10 + "BBBB?BBBBB" + "a" * 10 + "CCCCCC?CCCCC"
VISITS += "A" * 10 + "a" * 10 + "BBBBB?BBBB"
PLACES = {"A": 0.62, "a": 0.42, "B": -0.15, "C": -0.65, "?": 0.0}
STRAYS = 0.14, -0.36, -0.44


def unanswered(session: Session, space: Space = DISC) -> Subject:
    """A design to simulate people on."""
    after, horizon = np.array(session.questions).T
    predictions = Predictions(after, horizon, np.zeros((len(after), space.dims)))
    subject = dots_only("", session.dots, space)
    return replace(subject, blocks=session.blocks, predictions=predictions)


def simulate_subject(number: int, mind: Mind, seed: Seed, design=full_session) -> Subject:
    """Someone who both draws their predictions and recalls by one run at their own setting."""
    rng = generator(seed)
    session = design(rng)
    like = unanswered(session)
    run = run_filter(like, mind.alpha, mind.rho, seed=int(rng.integers(2**32)))
    aims = [run.predict(*question, 1, int(rng.integers(2**32))) for question in session.questions]
    clicks = clicking(DISC, np.concatenate(aims), rng, mind.guess_share, mind.click_sd)
    dots = like.studied
    recalled = dots + mind.pull * (run.recall() - dots) + steady_bias(like, mind.bias, rng)
    return replace(
        like,
        name=f"{SIMULATED_PREFIX}-{number}",
        studied=dots.round(4),
        recalled=clicking(DISC, recalled, rng, WILD_SHARE, mind.click_sd).round(4),
        predictions=like.predictions._replace(position=clicks.round(4)),
        origin="simulated",
    )


def sample_subjects() -> list[Subject]:
    return [
        simulate_subject(number, mind, seed=number) for number, mind in enumerate(SAMPLE_MINDS, 1)
    ]


def sample_along(space: Space, turn: float) -> Subject:
    """The visits on a line or, turned so that one band straddles the seam, on a ring."""
    values = np.array([PLACES[visit] for visit in VISITS]) + generator(8).normal(
        0, 0.055, len(VISITS)
    )
    values[[visit == "?" for visit in VISITS]] = STRAYS
    places = [visit if visit != "?" else VISITS[at - 1] for at, visit in enumerate(VISITS)]
    blocks = np.array([list(PLACES).index(place) + 1 for place in places])
    questions = [(after, (1, 5, 1, 10)[after // 2 % 4]) for after in range(4, len(VISITS) + 1, 2)]
    dots = space.wrapped(values + turn).round(3)[:, None]
    mind = Mind(alpha=1, rho=0.85, pull=0.7, click_sd=0.04)
    person = person_like(unanswered(Session(dots, blocks, questions), space), 1, mind, space.code)
    return replace(
        person,
        name=f"{SIMULATED_PREFIX}-{space.name}",
        recalled=person.recalled.round(3),
        predictions=person.predictions._replace(position=person.predictions.position.round(3)),
    )


if __name__ == "__main__":
    for subject in sample_subjects():
        (SAMPLE_DATA / f"{subject.name}.csv").write_text(subjects_as_csv([subject]))
    for subject in (sample_along(Line(0, 100), 0), sample_along(Ring(0, 360), 0.45)):
        path = SAMPLE_DATA / "line_and_ring" / f"{subject.name}.csv"
        path.write_text(subjects_as_csv([subject]))

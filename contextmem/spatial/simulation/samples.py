"""Simulated subjects. `python -m contextmem.spatial.simulation.samples` rewrites sample_data/."""

from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.paths import SAMPLE_DATA
from contextmem.core.seeds import Seed, generator
from contextmem.spatial.data.design import Design, full_session
from contextmem.spatial.data.subject import SIMULATED_PREFIX, Predictions, Subject
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.model.spaces import from_polar
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.simulation.bias import N_TERMS, bias_terms

RESPONSE_SD = 0.075
WILD_SHARE = 0.02


class Mind(NamedTuple):
    """A simulated person. By default they are the paper's model."""

    alpha: float = PAPER.alpha
    rho: float = PAPER.rho
    pull: float = 1.0  # The share of the model's shift that their recall makes.
    bias: float = 0.0  # The RMS length of their steady bias.
    guess_share: float = WILD_SHARE  # Of predictions.
    click_sd: float = RESPONSE_SD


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


def with_response_noise(
    aims: Floats, rng: np.random.Generator, wild: float = WILD_SHARE, sd: float = RESPONSE_SD
) -> Floats:
    """Clicks as people make them: scattered round the aim, and now and then anywhere."""
    clicks = aims + rng.normal(0, sd, aims.shape)
    anywhere = from_polar(np.sqrt(rng.random(len(aims))), rng.uniform(0, 2 * np.pi, len(aims)))
    clicks = np.where(rng.random((len(aims), 1)) < wild, anywhere, clicks)
    return clicks / np.maximum(1, np.linalg.norm(clicks, axis=1, keepdims=True))


def simulate_subject(number: int, mind: Mind, seed: Seed, design: Design = full_session) -> Subject:
    rng = generator(seed)
    dots, blocks, questions = design(rng)
    run = run_filter(dots, mind.alpha, mind.rho, seed=int(rng.integers(2**32)))
    aims = np.concatenate(
        [run.predict(*question, 1, int(rng.integers(2**32))) for question in questions]
    )
    clicks = with_response_noise(aims, rng, mind.guess_share, mind.click_sd)
    bias = bias_terms(dots) @ rng.normal(size=N_TERMS)
    bias *= mind.bias / np.sqrt((bias**2).sum(axis=1).mean())
    recalled = dots + mind.pull * (run.recall() - dots) + bias
    after, horizon = np.array(questions).T.copy()
    return Subject(
        name=f"{SIMULATED_PREFIX}-{number}",
        studied=dots.round(4),
        recalled=with_response_noise(recalled, rng, sd=mind.click_sd).round(4),
        blocks=blocks,
        trials=np.arange(len(dots)) + 1,
        predictions=Predictions(after, horizon, clicks.round(4)),
        origin="simulated",
    )


def sample_subjects() -> list[Subject]:
    return [
        simulate_subject(number, mind, seed=number) for number, mind in enumerate(SAMPLE_MINDS, 1)
    ]


if __name__ == "__main__":
    for subject in sample_subjects():
        (SAMPLE_DATA / f"{subject.name}.csv").write_text(subjects_as_csv([subject]))

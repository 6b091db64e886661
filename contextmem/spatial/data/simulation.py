"""Simulated subjects. `python -m contextmem.spatial.data.simulation` rewrites sample_data/."""

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.paths import SAMPLE_DATA
from contextmem.core.seeds import Seed, generator
from contextmem.spatial.data.design import from_polar, full_session
from contextmem.spatial.data.subject import SIMULATED_PREFIX, Predictions, Subject
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.model.run import run_filter
from contextmem.spatial.model.settings import Settings

RESPONSE_SD = 0.075
WILD_SHARE = 0.02

SAMPLE_SETTINGS = (
    Settings(0.01, 0.9, 0.1),
    Settings(0.01, 0.5, 0.05),
    Settings(0.1, 0.9, 0.07),
    Settings(0.1, 0.95, 0.1),
    Settings(1.0, 0.9, 0.05),
    Settings(1.0, 0.5, 0.1),
    Settings(10.0, 0.8, 0.07),
    Settings(0.003, 0.1, 0.03),
)


def with_response_noise(aims: Floats, rng: np.random.Generator) -> Floats:
    """Clicks as people make them: scattered round the aim, and now and then anywhere."""
    clicks = aims + rng.normal(0, RESPONSE_SD, aims.shape)
    anywhere = from_polar(np.sqrt(rng.random(len(aims))), rng.uniform(0, 2 * np.pi, len(aims)))
    clicks = np.where(rng.random((len(aims), 1)) < WILD_SHARE, anywhere, clicks)
    return clicks / np.maximum(1, np.linalg.norm(clicks, axis=1, keepdims=True))


def simulate_subject(number: int, settings: Settings, seed: Seed) -> Subject:
    """Someone who does the full experiment by the model, with these settings."""
    rng = generator(seed)
    dots, blocks, questions = full_session(rng)
    run = run_filter(dots, *settings._replace(seed=int(rng.integers(2**32))).for_filter())
    guesses = np.concatenate(
        [run.predict(*question, 1, int(rng.integers(2**32))) for question in questions]
    )
    after, horizon = np.array(questions).T
    return Subject(
        name=f"{SIMULATED_PREFIX}-{number}",
        studied=dots.round(4),
        recalled=with_response_noise(run.recall(settings.sigma_x), rng).round(4),
        blocks=blocks,
        trials=np.arange(len(dots)) + 1,
        predictions=Predictions(after, horizon, with_response_noise(guesses, rng).round(4)),
        origin="simulated",
    )


def sample_subjects() -> list[Subject]:
    return [
        simulate_subject(number, settings, seed=number)
        for number, settings in enumerate(SAMPLE_SETTINGS, 1)
    ]


if __name__ == "__main__":
    for subject in sample_subjects():
        (SAMPLE_DATA / f"{subject.name}.csv").write_text(subjects_as_csv([subject]))
